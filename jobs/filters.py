"""Filters by place, category, type and salary.

A job stores normalised keys, and a filter is a set of substrings to find in them. `JobFilters.condition`
looks for them in the database, and the job engine in its arrays. tests/jobs/test_eligibility.py holds
the two together.
"""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Self

from django.conf import settings
from django.db.models import Q

from jobs.pay.comparison import yearly
from text.normalise import fold, fold_words

_SEPARATORS = str.maketrans("-_|", "   ")


def place_key(location: str) -> str:
    return f" {fold_words(location)} "


def _token(prefix: str, name: str) -> str:
    # "Full-time" is "Full Time", but "C++" is not "C#".
    words = fold(name).translate(_SEPARATORS).split()
    return f"|{prefix}={' '.join(words)}|"


def kind_key(categories: Iterable[str], types: Iterable[str]) -> str:
    return "".join([*(_token("c", name) for name in categories), *(_token("t", name) for name in types)])


class JobFilters(NamedTuple):
    places: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    salary: float = 0.0

    @classmethod
    def of(cls, params: Mapping[str, Any]) -> Self:
        """From the API's lists, or a form's single values. A job passes with any one value of each filter."""
        given = [params.get(name) or () for name in ("location", "category", "employment_type")]
        places, categories, types = ([value] if isinstance(value, str) else value for value in given)
        return cls(
            # No place holds a bar, so a filter with no words in it matches nothing.
            tuple(key if key.strip() else "|" for key in map(place_key, places)),
            tuple(_token("c", name) for name in categories),
            tuple(_token("t", name) for name in types),
            yearly(params.get("salary_min"), settings.KINDRED_SALARY_PERIOD),
        )

    def condition(self) -> Q:
        """For `Job.objects.filter`."""
        condition = Q(yearly_salary__gte=self.salary) if self.salary else Q()
        condition &= _contains_any("place_key", self.places)
        condition &= _contains_any("kind_key", self.categories)
        return condition & _contains_any("kind_key", self.types)


def _contains_any(column: str, substrings: Iterable[str]) -> Q:
    return Q(*((f"{column}__contains", text) for text in substrings), _connector=Q.OR)
