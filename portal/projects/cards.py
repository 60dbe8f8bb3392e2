"""Projects as the cards that pages list."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models.functions import Left
from django.utils.safestring import SafeString, mark_safe

from core.records.markup import plain_start
from projects.models import Project, ProjectQuerySet
from recommender.serving.projects import ProjectList

EXCERPT_LENGTH = 600  # characters, markup included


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


def cards(projects: ProjectQuerySet) -> list[Card]:
    columns = "pk", "ref", "name", "access", "stars", "views"
    rows = projects.values_list(*columns, Left("description", EXCERPT_LENGTH), "circuit__thumbnail")
    return [Card._make([*row, plain_start(text), mark_safe(svg or ""), ""]) for *row, text, svg in rows]


def cards_in_order(ids: Sequence[int]) -> list[Card]:
    found = cards(Project.objects.filter(pk__in=ids))
    return sorted(found, key=lambda card: ids.index(card.pk))


def similar_cards(similar: ProjectList | None, *, backfill: bool) -> list[Card]:
    projects = similar.projects if similar else []
    reasons = {one.pk: one.reason for one in projects if backfill or one.score}
    return [card._replace(reason=reasons[card.pk]) for card in cards_in_order(list(reasons))]
