"""Projects as the cards that pages list."""

from collections.abc import Sequence
from itertools import repeat
from typing import NamedTuple

from django.utils.safestring import SafeString, mark_safe

from core.records.markup import plain_start
from projects.rows import cards_by_id
from recommender.serving.projects import ProjectList


class Card(NamedTuple):
    ref: str
    name: str
    access: str
    stars: int
    views: int
    excerpt: str
    thumbnail: SafeString  # made of numbers alone: no text of the file reaches it
    reason: str


def cards(ids: Sequence[int], reasons: Sequence[str] = ()) -> list[Card]:
    """In that order, from one query."""
    rows, found = cards_by_id(ids), []
    for pk, reason in zip(ids, reasons or repeat(""), strict=False):
        if pk in rows:
            *facts, html, svg = rows[pk]
            found.append(Card._make([*facts, plain_start(html), mark_safe(svg or ""), reason]))
    return found


def similar_cards(similar: ProjectList | None, *, backfill: bool) -> list[Card]:
    projects = [one for one in similar.projects if backfill or one.score] if similar else []
    return cards([one.pk for one in projects], [one.reason for one in projects])
