"""Projects as the cards that pages list."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models.functions import Left
from django.utils.safestring import SafeString, mark_safe

from accounts.records.text import plain_text
from projects.models import Project, ProjectQuerySet
from recommender.serving.projects import Similar

EXCERPT_FROM = 600  # characters, markup included


class Card(NamedTuple):
    ref: str
    name: str
    access: str
    stars: int
    views: int
    excerpt: str
    thumbnail: SafeString
    reason: str = ""


def cards_by_id(projects: ProjectQuerySet) -> dict[int, Card]:
    """In the projects' order, from one query."""
    columns = ("pk", "ref", "name", "access", "stars", "views", Left("description", EXCERPT_FROM), "circuit__thumbnail")
    return {
        # A thumbnail is made of numbers alone: no text of the file reaches it.
        pk: Card(ref, name, access, stars, views, plain_text(text), mark_safe(drawing or ""))
        for pk, ref, name, access, stars, views, text, drawing in projects.values_list(*columns)
    }


def cards(ids: Sequence[int], reasons: Sequence[str] = ()) -> list[Card]:
    found, why = cards_by_id(Project.objects.filter(pk__in=ids)), dict(zip(ids, reasons, strict=False))
    return [found[pk]._replace(reason=why.get(pk, "")) for pk in ids if pk in found]


def neighbour_cards(similar: Similar | None, *, fillers: bool) -> list[Card]:
    neighbours = [one for one in similar.neighbours if fillers or one.score] if similar else []
    return cards([one.pk for one in neighbours], [one.reason for one in neighbours])
