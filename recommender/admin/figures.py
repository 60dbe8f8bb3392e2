"""Tables and charts for the admin's own pages. The templates under `admin/figures/` draw them."""

import json
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple

from django.utils.formats import date_format, number_format
from django.utils.translation import gettext as _

from recommender.experiments.figures import Funnel

NO_VALUE = "–"
_COLOURS = ("#8b5cf6", "#0d9488", "#ea580c", "#2563eb", "#db2777", "#65a30d", "#ca8a04", "#64748b")
_TICKS = {"color": "#8b8f9a", "maxRotation": 0, "maxTicksLimit": 7, "autoSkipPadding": 12}


class Cell(NamedTuple):
    text: str
    note: str = ""
    bar: float | None = None  # from 0 to 1
    url: str = ""


class Table(NamedTuple):
    headers: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    def labelled(self) -> list[list[tuple[str, Cell]]]:
        """Each cell with its header, which a phone shows beside it."""
        return [list(zip(self.headers, row, strict=True)) for row in self.rows]


class Chart(NamedTuple):
    title: str
    kind: str
    data: str
    options: str


def count(number: float) -> str:
    return number_format(number, 0, force_grouping=True)


def percent(share: float | None, decimals: int = 0) -> str:
    return NO_VALUE if share is None else f"{number_format(round(100 * share, decimals), decimals)}%"


def share_cell(part: int, whole: int) -> Cell:
    share = part / whole if whole else None
    return Cell(percent(share), _("%(part)s of %(whole)s") % {"part": count(part), "whole": count(whole)}, share)


def funnel_table(heading: str, rows: Sequence[tuple[Cell, Funnel]]) -> Table:
    """From shown to hired. Each bar is drawn against the longest in its column."""
    values = [[funnel.shown, *(rate or 0 for rate in funnel.rates)] for _name, funnel in rows]
    longest = [max(column) or 1 for column in zip(*values, strict=True)]
    notes = _("viewed: %s"), _("applied: %s"), _("hired: %s")
    body = []
    for name, funnel in rows:
        cells = [name, Cell(count(funnel.shown), "", funnel.shown / longest[0])]
        for stage, (rate, note) in enumerate(zip(funnel.rates, notes, strict=True), 1):
            bar = (rate or 0) / longest[stage]
            # Each stage is rarer than the last, and gets one more decimal.
            cells.append(Cell(percent(rate, stage), note % count(funnel[stage]), bar))
        body.append(cells)
    return Table([heading, _("Shown"), _("Click-through rate"), _("Application rate"), _("Placement rate")], body)


def lines(title: str, days: Sequence[date], series: Mapping[str, Sequence[float | None]]) -> Chart:
    datasets = [line(name, values, index) for index, (name, values) in enumerate(series.items())]
    return chart(title, "line", day_labels(days), datasets)


def line(name: str, values: Iterable[float | None], index: int) -> dict[str, Any]:
    colour = _COLOURS[index % len(_COLOURS)]
    points = [None if value is None else round(value, 3) for value in values]
    style = {"borderColor": colour, "backgroundColor": colour, "borderWidth": 2, "pointRadius": 1.5}
    return {"label": name, "data": points, **style}


def day_labels(days: Iterable[date]) -> list[str]:
    return [date_format(day, "j M") for day in days]


def chart(title: str, kind: str, labels: Sequence[str], datasets: Sequence[Mapping[str, Any]]) -> Chart:
    legend = {"display": len(datasets) > 1, "position": "bottom", "labels": {"boxWidth": 8, "boxHeight": 8, **_TICKS}}
    options = {
        "animation": False,
        "maintainAspectRatio": False,
        "interaction": {"mode": "index", "intersect": False},
        "plugins": {"legend": legend},
        "scales": {"x": {"ticks": _TICKS, "grid": {"display": False}}, "y": {"ticks": _TICKS, "beginAtZero": True}},
    }
    return Chart(title, kind, json.dumps({"labels": labels, "datasets": datasets}), json.dumps(options))
