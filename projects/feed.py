"""Projects that come from a whole feed: hidden when it lacks them, and shown again when they return."""

from collections.abc import Collection

from django.db import transaction

from core.records.feeds import Feed
from projects.models import Project
from projects.records import save_projects


def _listed() -> set[str]:
    return set(Project.objects.filter(feed=Project.Feed.LISTED).values_list("ref", flat=True))


def _move(refs: Collection[str], old: Project.Feed, new: Project.Feed) -> int:
    moving = Project.objects.filter(ref__in=refs, feed=old).values_list("ref", flat=True)
    return save_projects([{"id": ref, "feed": new} for ref in moving]).updated


def _brought(refs: Collection[str]) -> None:
    Project.objects.filter(ref__in=refs, feed=Project.Feed.NONE).update(feed=Project.Feed.LISTED)


@transaction.atomic
def _restore(refs: Collection[str]) -> int:
    return _move(refs, Project.Feed.WITHDRAWN, Project.Feed.LISTED)


@transaction.atomic
def _withdraw(refs: Collection[str]) -> int:
    return _move(refs, Project.Feed.LISTED, Project.Feed.WITHDRAWN)


PROJECT_FEED = Feed(_listed, _brought, _restore, _withdraw)
