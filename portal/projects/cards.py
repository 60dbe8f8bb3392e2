"""Projects as the cards that pages list."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from django.utils.safestring import SafeString, mark_safe

from core.db import sql
from core.records.markup import plain_start
from recommender.serving.projects import Similar

EXCERPT_FROM = 600  # characters, markup included
_SELECT = (
    f"SELECT p.id, p.ref, p.name, p.access, p.stars, p.views, substr(p.description, 1, {EXCERPT_FROM}), c.thumbnail "
    "FROM projects_project p LEFT JOIN projects_storedcircuit c ON c.project_id = p.id"
)


class Card(NamedTuple):
    ref: str
    name: str
    access: str
    stars: int
    views: int
    excerpt: str
    thumbnail: SafeString
    reason: str = ""


def _by_id(rows: Iterable[Sequence[Any]]) -> dict[int, Card]:
    return {
        # A thumbnail is made of numbers alone: no text of the file reaches it.
        pk: Card(ref, name, access, stars, views, plain_start(text), mark_safe(drawing or ""))
        for pk, ref, name, access, stars, views, text, drawing in rows
    }


def cards(ids: Sequence[int], reasons: Sequence[str] = ()) -> list[Card]:
    """In that order, from one query."""
    found, why = _by_id(sql.rows_in(f"{_SELECT} WHERE p.id IN ({{}})", ids)), dict(zip(ids, reasons, strict=False))
    return [found[pk]._replace(reason=why.get(pk, "")) for pk in ids if pk in found]


def popular_cards(count: int) -> list[Card]:
    rows = sql.rows(f"{_SELECT} WHERE p.listed ORDER BY p.popularity DESC, p.id DESC LIMIT %s", [count])
    return list(_by_id(rows).values())


def neighbour_cards(similar: Similar | None, *, fillers: bool) -> list[Card]:
    neighbours = [one for one in similar.neighbours if fillers or one.score] if similar else []
    return cards([one.pk for one in neighbours], [one.reason for one in neighbours])
