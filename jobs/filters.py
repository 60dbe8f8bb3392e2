"""Filters by place, category, type and salary.

A job stores folded keys, and a filter is a set of pieces of text to find in them. The database and
the recommender both look for those same pieces, so they cannot disagree.
"""

from collections.abc import Iterable
from typing import NamedTuple, Self

from django.conf import settings
from django.db.models import Q

from core.records.text import fold, fold_words

PERIODS_IN_A_YEAR = {"hour": 2080, "day": 260, "month": 12, "year": 1}


def place_key(location: str) -> str:
    return f" {fold_words(location)} "


def _kind(mark: str, name: str) -> str:
    # "Full-time" is "Full Time", but "C++" is not "C#".
    return f"|{mark}={' '.join(fold(name).replace('-', ' ').replace('_', ' ').replace('|', ' ').split())}|"


def kind_key(categories: Iterable[str], types: Iterable[str]) -> str:
    return "".join([*(_kind("c", name) for name in categories), *(_kind("t", name) for name in types)])


def yearly(salary: float | None, period: str) -> float:
    return (salary or 0.0) * PERIODS_IN_A_YEAR[period]


class JobFilters(NamedTuple):
    places: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    salary: float = 0.0

    @classmethod
    def of(
        cls,
        location: Iterable[str] = (),
        category: Iterable[str] = (),
        employment_type: Iterable[str] = (),
        salary_min: float | None = None,
    ) -> Self:
        """From the values as a person gives them. A job passes with any one value of each filter."""
        return cls(
            # No place holds a bar, so a filter with no words in it matches nothing.
            tuple(key if key.strip() else "|" for key in map(place_key, location)),
            tuple(_kind("c", name) for name in category),
            tuple(_kind("t", name) for name in employment_type),
            yearly(salary_min, settings.KINDRED_SALARY_PERIOD),
        )

    def condition(self) -> Q:
        """For `Job.objects.filter`."""
        condition = Q(yearly_salary__gte=self.salary) if self.salary else Q()
        for column, pieces in (("place_key", self.places), ("kind_key", self.categories), ("kind_key", self.types)):
            condition &= Q(*((f"{column}__contains", piece) for piece in pieces), _connector=Q.OR)
        return condition
