"""The filters of every list of jobs.

A job stores normalised keys, and most filters are substrings to find in them. `JobFilters.condition`
looks for them in the database, and the job engine in its arrays. tests/jobs/test_eligibility.py holds
the two together.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple, Self

from django.conf import settings
from django.db.models import F, Q
from django.db.models.expressions import Combinable
from django.db.models.lookups import LessThanOrEqual

from core.records import days
from jobs.employment_types import usual_name
from jobs.pay.comparison import yearly
from jobs.places.geometry import Point, chord_km, nearest_km
from jobs.places.locating import EVERYWHERE, resolve
from jobs.places.names import UNSPACED
from text.normalise import fold, fold_words

_SEPARATORS = str.maketrans("-_|", "   ")
DEFAULT_RADIUS_KM = 25.0
_SAME_SPOT_KM = 0.001
# Each letter of a script without spaces is a word. Tokyo stays whole, or 東京都 would hold Kyoto, 京都.
_LETTER = re.compile(f"[東东]京|[{UNSPACED}]")


def place_key(location: str) -> str:
    words = fold_words(location)
    if not words.isascii():
        words = " ".join(_LETTER.sub(r" \g<0> ", words).split())
    return f" {words} "


def company_key(company: str) -> str:
    return fold_words(company) or fold(company)


def _needle(location: str) -> str:
    """No `place_key` holds a bar, so a location with no words in it matches nothing."""
    key = place_key(location)
    return key if key.strip() else "|"


def _token(prefix: str, name: str) -> str:
    # "Full-time" is "Full Time", but "C++" is not "C#".
    words = fold(name).translate(_SEPARATORS).split()
    return f"|{prefix}={' '.join(words)}|"


def _type_tokens(names: Sequence[str]) -> tuple[str, ...]:
    """`fulltime` finds `Full time`, and a job that is stored as `fulltime`."""
    spellings = [*names, *map(usual_name, names)]
    return tuple(dict.fromkeys(_token("t", name) for name in spellings))


def kind_key(categories: Iterable[str], types: Iterable[str]) -> str:
    return "".join([*(_token("c", name) for name in categories), *(_token("t", name) for name in types)])


def reach_of(radius_km: float) -> float:
    """As `Nearby.reach` has it."""
    return chord_km(radius_km) + _SAME_SPOT_KM


class Nearby(NamedTuple):
    """Some places, each with a distance round it. A job need be in only one."""

    points: tuple[Point, ...] = ()
    reach: float = 0.0  # in km from a point, in a straight line
    areas: tuple[str, ...] = ()  # for `area_key`: the towns and regions themselves, and everywhere
    words: tuple[str, ...] = ()  # for the `place_key` of a job that has no point
    unknown: tuple[str, ...] = ()  # for any job's `place_key`

    @classmethod
    def of(cls, names: Sequence[str], radius_km: float | None = None, revision: int | None = None) -> Self | None:
        """From typed places and `LAT,LON`. Give the places' revision, if it has been read, to save a query."""
        if not names:
            return None
        found = {name: resolve(name, revision) for name in names}
        locations = [location for each in found.values() for location in each]
        if any(location.area == EVERYWHERE for location in locations):
            return None
        radius_km = DEFAULT_RADIUS_KM if radius_km is None else radius_km
        return cls(
            tuple(location.point for location in locations if location.point),
            reach_of(radius_km),
            (EVERYWHERE, *(location.area for location in locations if location.area)),
            tuple(_needle(name) for name in names if found[name]),
            tuple(_needle(name) for name in names if not found[name]),
        )

    def condition(self) -> Q:
        condition = _contains_any("area_key", self.areas) | _contains_any("place_key", self.unknown)
        if self.words:
            condition |= Q(x=None) & _contains_any("place_key", self.words)
        for point in self.points:
            condition |= Q(x__isnull=False) & Q(LessThanOrEqual(squared_distance(point), self.reach**2))
        return condition

    def distance_km(self, point: Point | None) -> float | None:
        return nearest_km(point, self.points)


def squared_distance(point: Point) -> Combinable:
    """Of a job from a point, for `filter` and `order_by`. It is null for a job that has no point."""
    x, y, z = (F(axis) - value for axis, value in zip("xyz", point, strict=True))
    return x * x + y * y + z * z


class JobFilters(NamedTuple):
    places: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    salary: float = 0.0
    near: Nearby | None = None
    workplaces: tuple[str, ...] = ()
    levels: tuple[str, ...] = ()
    companies: tuple[str, ...] = ()
    posted_after: float = 0.0  # seconds since the epoch

    @classmethod
    def of(cls, params: Mapping[str, Any]) -> Self:
        """From the API's lists, or a form's single values. A job passes with any one value of each filter."""

        def given(name: str) -> Sequence[str]:
            value = params.get(name) or ()
            return [value] if isinstance(value, str) else value

        return cls(
            places=tuple(map(_needle, given("location"))),
            categories=tuple(_token("c", name) for name in given("category")),
            types=_type_tokens(given("employment_type")),
            salary=yearly(params.get("salary_min"), salary_period(params)),
            near=Nearby.of(given("near"), params.get("radius_km")),
            workplaces=tuple(given("workplace")),
            levels=tuple(given("level")),
            companies=tuple(map(company_key, given("company"))),
            posted_after=seconds(params.get("posted_after")),
        )

    def condition(self) -> Q:
        """For `Job.objects.filter`."""
        condition = Q(yearly_salary__gte=self.salary) if self.salary else Q()
        condition &= _contains_any("place_key", self.places)
        condition &= _contains_any("kind_key", self.categories)
        condition &= _contains_any("kind_key", self.types)
        choices = {"workplace_key": self.workplaces, "level_key": self.levels, "company_key": self.companies}
        condition &= Q(**{f"{column}__in": values for column, values in choices.items() if values})
        if self.posted_after:
            condition &= Q(posted_at__gte=datetime.fromtimestamp(self.posted_after, UTC))
        return condition & self.near.condition() if self.near else condition


def salary_period(params: Mapping[str, Any]) -> str:
    """What `salary_min` is for."""
    return str(params.get("salary_period") or settings.KINDRED_SALARY_PERIOD)


def seconds(moment: datetime | float | None) -> float:
    """Since the epoch, to a millisecond. A cursor can carry that, and SQLite tells no finer times apart."""
    if isinstance(moment, datetime):
        start = days.start_of(moment)
        return start.replace(microsecond=start.microsecond // 1000 * 1000).timestamp()
    return moment or 0.0


def _contains_any(column: str, substrings: Iterable[str]) -> Q:
    return Q(*((f"{column}__contains", text) for text in substrings), _connector=Q.OR)
