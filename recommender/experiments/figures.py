"""The daily figures: which row a recommendation belongs to, adding to rows, and reading rates from them."""

from collections.abc import Collection, Iterator
from datetime import date, datetime
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import QuerySet, Sum
from django.utils import timezone

from core.db import sql
from recommender.engine.jobs.baselines.hybrid import PARTS
from recommender.experiments.models import DailyFigure, Impression

# Deeper places are counted with this one.
LAST_PLACE = 20


class Slot(NamedTuple):
    """What tells one row of the figures from another."""

    day: date
    kind: str
    model: str
    source: str
    source_mix: str
    arm_id: int
    position: int


class Page(NamedTuple):
    """A row of `Impression`, without the cost of a model instance."""

    id: int
    list_id: UUID
    user_id: int | None
    kind: str
    model: str
    arm_id: int | None
    first_position: int
    at: datetime
    jobs: str
    sources: str

    def job_ids(self) -> list[int]:
        return list(map(int, self.jobs.split()))

    def slots(self, first: int = 0) -> Iterator[Slot]:
        """One for each job in order, from that index on."""
        # Most visitors cannot apply, so their lists would water down the others' rates.
        kind = "visitor" if self.user_id is None and self.kind == "personal" else self.kind
        day, sources = timezone.localdate(self.at, timezone.get_default_timezone()), self.sources.split()
        source_mix = " ".join(part for part in PARTS if part in sources) if self.model == "hybrid" else ""
        for place, source in enumerate(sources[first:], self.first_position + first):
            yield Slot(day, kind, self.model, source, source_mix, self.arm_id or 0, min(place, LAST_PLACE))


class Funnel(NamedTuple):
    """Recommendations shown, and what they led to."""

    shown: int = 0
    views: int = 0
    applications: int = 0
    hires: int = 0

    @property
    def rates(self) -> list[float | None]:
        """Click-through, application and placement rate: each divided by the recommendations shown."""
        return [count / self.shown if self.shown else None for count in self[1:]]


def pages(lists: QuerySet[Impression]) -> list[Page]:
    return [Page(*row) for row in lists.values_list(*Page._fields)]


def add(slot: Slot, more: Funnel) -> int:
    """Adds to a row, making it if need be, and gives its id."""
    key = ("day", "kind", "model", "source", "rivals", "arm_id", "place")
    columns = (*key, *Funnel._fields)
    sums = ", ".join(f"{name} = figure.{name} + excluded.{name}" for name in Funnel._fields)
    query = (
        f"INSERT INTO experiments_dailyfigure AS figure ({', '.join(columns)}) "
        f"VALUES ({', '.join(['%s'] * len(columns))}) "
        f"ON CONFLICT ({', '.join(key)}) DO UPDATE SET {sums} RETURNING id"
    )
    return int(sql.rows(query, [slot.day.isoformat(), *slot[1:], *more])[0][0])


def funnels(figures: QuerySet[DailyFigure], *by: str) -> dict[tuple[Any, ...], Funnel]:
    """The figures added up for each value of those columns, in the columns' order."""
    rows = figures.values_list(*by).annotate(*[Sum(name) for name in Funnel._fields]).order_by(*by)
    return {row[: len(by)]: Funnel(*row[len(by) :]) for row in rows}


def total(parts: Collection[Funnel]) -> Funnel:
    return Funnel(*map(sum, zip(*parts, strict=True)))
