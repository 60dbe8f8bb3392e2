"""The daily figures: impressions and conversions, added up by day, model and position."""

from collections.abc import Iterator
from datetime import date
from typing import Any, NamedTuple

from django.db.models import QuerySet, Sum
from django.utils import timezone

from core.db import sql
from recommender.engine.jobs.baselines.hybrid import PARTS
from recommender.experiments.models import DailyFigure

# Deeper positions are counted with this one.
MAX_POSITION = 20

# An `Impression`'s fields as a named tuple: model instances slow the roll-up by a third.
ImpressionRow = Any

# With a QuerySet, counting impressions takes several times as long.
_ADD = """
    INSERT INTO experiments_dailyfigure AS f
        (day, kind, model, source, rivals, arm_id, place, shown, views, applications, hires)
    VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s)
    ON CONFLICT (day, kind, model, source, rivals, arm_id, place) DO UPDATE SET
        shown = f.shown + excluded.shown, views = f.views + excluded.views,
        applications = f.applications + excluded.applications, hires = f.hires + excluded.hires
    RETURNING id
"""


class FigureKey(NamedTuple):
    """The unique key of a `DailyFigure`."""

    day: date
    kind: str
    model: str
    source: str
    source_mix: str
    arm_id: int
    position: int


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


_SUMS: list[Sum] = [Sum(name) for name in Funnel._fields]


def keys_of(page: ImpressionRow, first: int = 0) -> Iterator[FigureKey]:
    """One for each job in order, from that index on."""
    # Most visitors cannot apply, so their lists would water down the others' rates.
    is_visitors = page.user_id is None and page.kind == "personal"
    kind = "visitor" if is_visitors else page.kind
    day = timezone.localdate(page.at, timezone.get_default_timezone())
    sources, arm = page.sources.split(), page.arm_id or 0
    parts = PARTS if page.model == "hybrid" else ()
    mix = " ".join(part for part in parts if part in sources)
    for position, source in enumerate(sources[first:], page.first_position + first):
        yield FigureKey(day, kind, page.model, source, mix, arm, min(position, MAX_POSITION))


def add(key: FigureKey, counts: Funnel) -> int:
    """Adds to a row, making it if need be, and gives its id."""
    return int(sql.rows(_ADD, [key.day.isoformat(), *key[1:], *counts])[0][0])


def funnels(figures: QuerySet[DailyFigure], *by: str) -> dict[tuple[Any, ...], Funnel]:
    """The figures added up for each value of those columns, in the columns' order."""
    rows = figures.values_list(*by).annotate(*_SUMS).order_by(*by)
    return {row[: len(by)]: Funnel(*row[len(by) :]) for row in rows}


def total(figures: QuerySet[DailyFigure]) -> Funnel:
    sums = figures.aggregate(*_SUMS)
    return Funnel(*(count or 0 for count in sums.values()))
