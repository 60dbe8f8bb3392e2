"""What `portal/jobs/_filters.html` and `_chosen.html` draw: the options with their counts, and the filters in force.

Options are written here, since a template's loop over a hundred of them would be much of the page's time.
"""

import time
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from html import escape
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.conf import settings
from django.utils.formats import number_format
from django.utils.functional import cached_property
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from core.work import Level, Workplace
from jobs.filters import DEFAULT_RADIUS_KM
from jobs.models import Job
from jobs.places.locating import resolve
from portal.jobs.facets import facets, usual_period
from portal.jobs.filter_form import Chosen, FilterForm, without_strays
from portal.skills.typed import is_known
from portal.templatetags.job_facts import pay_from
from recommender.engine.jobs.data import DAY
from recommender.engine.jobs.search.facets import MAX_VALUES, POSTED_DAYS
from recommender.serving.job_search import RADII_KM
from text.normalise import fold_accents

OPTIONS_IN_VIEW = 5  # of a longer group, whose others are a tap away
_GROUPS = "employment_type", "workplace", "level", "category", "location", "company"
_LABELS: dict[str, dict[str, Any]] = {"workplace": dict(Workplace.choices), "level": dict(Level.choices)}
Counts = Mapping[str, Sequence[tuple[Any, int | None]]]  # by parameter


class Option(NamedTuple):
    value: str
    label: str
    jobs: int | None = None
    is_chosen: bool = False


class Link(NamedTuple):
    label: str
    address: str
    jobs: str = ""


class FilterPanel:
    def __init__(self, form: FilterForm, chosen: Chosen, kept: Mapping[str, str], counts: Counts | None = None) -> None:
        """`kept` are the page's other parameters. Without `counts` it offers the open jobs' commonest values."""
        self.form, self.chosen = form, chosen
        self.kept = {name: value for name, value in kept.items() if value}
        self._counts = _uncounted() if counts is None else counts
        self._is_counted = counts is not None

    def address(self, **changes: Any) -> str:
        """Of the first page, with those parameters changed. An empty list removes one."""
        return f"?{urlencode(list(self._pairs(self.kept | self.chosen | changes)))}"

    @staticmethod
    def _pairs(params: Chosen) -> Iterator[tuple[str, str]]:
        for name, values in without_strays(params).items():
            yield from ((name, _written(value)) for value in (values if isinstance(values, list) else [values]))

    @property
    def chosen_pairs(self) -> list[tuple[str, str]]:
        return list(self._pairs(self.chosen))

    @property
    def cleared(self) -> str:
        return f"?{urlencode(self.kept)}"

    @cached_property
    def chips(self) -> list[Link]:
        """Each leads to the page without that filter."""
        return [Link(label, self.address(**rest)) for label, rest in self._removals()]

    def _removals(self) -> Iterator[tuple[str, Chosen]]:
        chosen = self.chosen
        for name in ("near", *_GROUPS):
            for value in chosen.get(name, ()):
                label = self._around(value) if name == "near" else _label(name, value)
                yield label, {name: [other for other in chosen[name] if other != value]}
        if amount := chosen.get("salary_min"):
            yield pay_from(amount, chosen["salary_period"]), {"salary_min": []}
        if days := chosen.get("posted_within"):
            yield _last_days(days), {"posted_within": []}
        if since := chosen.get("posted_after"):
            yield _("Since %(time)s") % {"time": since}, {"posted_after": []}

    def _around(self, place: str) -> str:
        """It names the town in full, so that the wrong Leeds is noticed."""
        locations = resolve(place)
        names = "; ".join(location.label for location in locations) or place
        if not self._radius or not any(location.point for location in locations):
            return names
        return _("Within %(km)s km of %(place)s") % {"km": _written(self._radius), "place": names}

    @property
    def unknown_places(self) -> list[str]:
        places = dict.fromkeys([*self.chosen.get("near", ()), *self.chosen.get("location", ())])
        return [place for place in places if not is_known(place)]

    @property
    def typed(self) -> dict[str, str]:
        """What the text boxes hold. One whose value was refused keeps it."""
        values = {"near": "; ".join(self.chosen.get("near", ()))}
        values["salary_min"] = _written(self.chosen.get("salary_min", ""))
        return values | {name: self.form.data.get(name, "") for name in values if name in self.form.errors}

    @property
    def _radius(self) -> float:
        return float(self.chosen.get("radius_km", DEFAULT_RADIUS_KM))

    @property
    def places(self) -> SafeString:
        return SafeString("".join(f'<option value="{escape(name)}">' for name, _jobs in self._counts["location"]))

    @property
    def radii(self) -> SafeString:
        counts = dict(self._counts.get("radius_km", ()))
        options = []
        for km in sorted({*RADII_KM, self._radius}):
            jobs = counts.get(km, 0 if counts and km in RADII_KM else None)
            options.append(Option(_written(km), _("Within %s km") % _written(km), jobs, km == self._radius))
        return _select_options(options)

    @property
    def periods(self) -> SafeString:
        period = pay_period(self.chosen)
        return _select_options([Option(key, str(label), None, key == period) for key, label in Job.Period.choices])

    @property
    def currency(self) -> str:
        return str(settings.KINDRED_CURRENCY)

    @property
    def pay_steps(self) -> list[Link]:
        period = pay_period(self.chosen)
        return [
            Link(pay_from(amount, period), self.address(salary_min=amount, salary_period=period), _figure(jobs))
            for amount, jobs in self._counts.get("salary_min", ())
        ]

    @property
    def posted(self) -> SafeString:
        chosen, now = self.chosen.get("posted_within"), time.time()
        counts = dict.fromkeys(POSTED_DAYS, 0 if self._is_counted else None)
        counts |= {round((now - since.timestamp()) / DAY): jobs for since, jobs in self._counts.get("posted_after", ())}
        offered = sorted({*POSTED_DAYS, chosen or POSTED_DAYS[0]})
        options = [Option(str(days), _last_days(days), counts.get(days), days == chosen) for days in offered]
        return _select_options([Option("", _("Any time"), None, not chosen), *options])

    @property
    def groups(self) -> list[tuple[Any, SafeString, SafeString]]:
        """Each one's legend, the checkboxes in view, and the others."""
        groups = []
        for name in _GROUPS:
            options = self._options(name)
            cut = OPTIONS_IN_VIEW if len(options) > OPTIONS_IN_VIEW + 1 else len(options)
            in_view = [*options[:cut], *(option for option in options[cut:] if option.is_chosen)]
            others = [option for option in options[cut:] if not option.is_chosen]
            if options:
                groups.append((self.form.fields[name].label, _checkboxes(name, in_view), _checkboxes(name, others)))
        return groups

    def _options(self, name: str) -> list[Option]:
        chosen = {_key(value): value for value in self.chosen.get(name, ())}
        options = []
        for value, jobs in self._counts[name]:
            is_chosen = bool(chosen and chosen.pop(_key(value), None))
            options.append(Option(value, _label(name, value), jobs, is_chosen))
        return options + [Option(value, _label(name, value), None, True) for value in chosen.values()]


def pay_period(chosen: Chosen) -> str:
    """Until the person chooses, that in which most jobs are paid."""
    return str(chosen.get("salary_period") or usual_period())


def _uncounted() -> Counts:
    site = facets()
    values = {"employment_type": site.types, "category": site.categories}
    values |= {"location": site.places[:MAX_VALUES], "company": site.companies[:MAX_VALUES]}
    values |= {"workplace": Workplace.values, "level": Level.values}
    return {name: [(value, None) for value in names] for name, names in values.items()}


def _key(value: str) -> str:
    return fold_accents(value.replace("-", " "))


def _label(name: str, value: str) -> str:
    return str(_LABELS[name][value]) if name in _LABELS else value


def _last_days(days: int) -> str:
    return _("Last 24 hours") if days == 1 else ngettext("Last %d day", "Last %d days", days) % days


def _written(value: Any) -> str:
    """As an address or a number box has it, in any language."""
    return f"{value:.15g}" if isinstance(value, float) else str(value)


@lru_cache(maxsize=2_000)
def _figure(jobs: int | None) -> str:
    return "" if jobs is None else number_format(jobs, force_grouping=True)


def _checkboxes(name: str, options: Sequence[Option]) -> SafeString:
    rows = (
        f'<label><input type="checkbox" name="{name}" value="{escape(value)}"{" checked" * is_chosen}>'
        f'<span>{escape(label)}</span> <span class="count">{_figure(jobs)}</span></label>'
        for value, label, jobs, is_chosen in options
    )
    return SafeString("".join(rows))


def _select_options(options: Sequence[Option]) -> SafeString:
    rows = []
    for value, label, jobs, is_chosen in options:
        text = label if jobs is None else f"{label} ({_figure(jobs)})"
        rows.append(f'<option value="{escape(value)}"{" selected" * is_chosen}>{escape(text)}</option>')
    return SafeString("".join(rows))
