"""The places, categories, types and companies of the open jobs, for filters to offer."""

import time
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from django.conf import settings
from django.db.models import Count

from core.cache import ProcessCache
from jobs.models import Job
from text.normalise import fold_words

CACHE_SECONDS = 60
SAMPLE_SIZE = 20_000  # The newest open jobs that are counted, so that the cost does not grow with the site.
MAX_VALUES = 150
_PAY_SAMPLE = 200


class Facets(NamedTuple):
    """Each list is commonest first."""

    places: list[str]
    categories: list[str]
    types: list[str]
    companies: list[str]


_cache: ProcessCache[Facets] = ProcessCache()
_period: ProcessCache[str] = ProcessCache()


def facets() -> Facets:
    columns = ("location", "categories", "employment_types", "company")
    return _cache.get(time.monotonic() // CACHE_SECONDS, lambda _: Facets(*map(_most_common, columns)))


def usual_period() -> str:
    """That in which most of the newest jobs state their pay."""
    return _period.get(time.monotonic() // CACHE_SECONDS, lambda _: _usual_period())


def _most_common(column: str) -> list[str]:
    newest = Job.objects.open().newest_first().values("pk")[:SAMPLE_SIZE]
    counts: Counter[str] = Counter()
    values = Job.objects.filter(pk__in=newest).values_list(column)
    for value, jobs in values.annotate(Count("pk")).order_by():
        counts.update(dict.fromkeys(value if isinstance(value, list) else [value], jobs))
    spellings: dict[str, str] = {}
    for name in sorted(counts, key=lambda name: (-counts[name], name)):
        spellings.setdefault(fold_words(name), name)
    return [name for key, name in spellings.items() if key][:MAX_VALUES]


def _usual_period() -> str:
    newest = Job.objects.open().newest_first().values_list("salary_period", "yearly_salary")[:_PAY_SAMPLE]
    periods = Counter(period for period, pay in newest if pay)
    return max(periods, key=periods.__getitem__, default=str(settings.KINDRED_SALARY_PERIOD))


def choices(*lists: Iterable[str]) -> list[tuple[str, str]]:
    """A field's choices: every name in the lists, once."""
    return [(name, name) for name in dict.fromkeys(name for names in lists for name in names) if name]
