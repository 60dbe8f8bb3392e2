"""Projects that come from a whole feed: hidden when it lacks them, and shown again when they return."""

from collections.abc import Collection
from functools import partial

from django.db import transaction

from core.records.batch import Feed
from projects.models import Project
from projects.records import save_projects

LISTED, WITHDRAWN = Project.Feed.LISTED, Project.Feed.WITHDRAWN


def _listed() -> set[str]:
    return set(Project.objects.filter(feed=LISTED).values_list("ref", flat=True))


def _mark_listed(refs: Collection[str]) -> None:
    Project.objects.filter(ref__in=refs, feed=Project.Feed.NONE).update(feed=LISTED)


@transaction.atomic
def _move(old: Project.Feed, new: Project.Feed, refs: Collection[str]) -> int:
    moving = Project.objects.filter(ref__in=refs, feed=old).values_list("ref", flat=True)
    return save_projects([{"id": ref, "feed": new} for ref in moving]).updated


PROJECT_FEED = Feed(_listed, _mark_listed, partial(_move, WITHDRAWN, LISTED), partial(_move, LISTED, WITHDRAWN))
