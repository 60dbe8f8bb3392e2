"""Projects as the cards that pages list."""

from collections.abc import Sequence
from itertools import repeat
from typing import NamedTuple

from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext_lazy as _

from core.records.markup import plain_start
from projects.rows import cards_by_id
from recommender.engine.projects.search.snippets import Field, Snippet
from recommender.serving.projects import ProjectList

_FIELD_NAMES = {
    Field.PART: _("Part"),
    Field.SHEET: _("Sheet"),
    Field.TAG: _("Tag"),
    Field.LABEL: _("On the drawing"),
    Field.DESCRIPTION: "",
}


class Card(NamedTuple):
    pk: int
    ref: str
    name: str
    access: str
    stars: int
    views: int
    excerpt: str
    thumbnail: SafeString  # made of numbers alone: no text of the file reaches it
    reason: str
    snippets: Sequence[tuple[str, str]] = ()  # in a search: where it matches, and the text there


def cards(ids: Sequence[int], reasons: Sequence[str] = ()) -> list[Card]:
    """In that order, from one query."""
    rows, found = cards_by_id(ids), []
    for pk, reason in zip(ids, reasons or repeat(""), strict=False):
        if pk in rows:
            *facts, html, svg = rows[pk]
            found.append(Card._make([pk, *facts, plain_start(html), mark_safe(svg or ""), reason, ()]))
    return found


def matching_card(card: Card, snippets: Sequence[Snippet]) -> Card:
    """A passage of the description takes the place of its start."""
    has_passage = any(field == Field.DESCRIPTION for field, _text in snippets)
    labelled = [(str(_FIELD_NAMES[field]), text) for field, text in snippets]
    return card._replace(snippets=labelled, excerpt="" if has_passage else card.excerpt)


def similar_cards(similar: ProjectList | None, *, backfill: bool) -> list[Card]:
    projects = [one for one in similar.projects if backfill or one.score] if similar else []
    return cards([one.pk for one in projects], [one.reason for one in projects])
