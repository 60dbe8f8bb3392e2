"""Which build is live: switching, rolling back, and letting old builds go."""

from django.db import transaction
from django.db.models import QuerySet

from core import revisions
from recommender.builds import files
from recommender.builds.models import Build, Recommender

BUILDS_KEPT = 3
ARM_BUILDS_KEPT = 2
HISTORY_LENGTH = 200


def ready_builds(name: str, variant: str = "") -> QuerySet[Build]:
    """Newest first."""
    builds = Build.objects.filter(recommender=name, variant=variant)
    return builds.filter(status=Build.Status.READY).order_by("-pk")


def builds_before_live(recommender: Recommender) -> QuerySet[Build]:
    """The ready builds that are older than the live one, newest first."""
    return ready_builds(recommender.name).filter(pk__lt=recommender.live_id or 0)


def _set_live(name: str, build: Build | None, *, pinned: bool) -> None:
    Recommender.objects.filter(name=name).update(live=build, pinned=pinned)
    revisions.advance(revisions.BUILDS)


@transaction.atomic
def promote(build: Build) -> None:
    """Makes a ready build live, unless a rollback has pinned another."""
    if not Recommender.named(build.recommender, lock=True).pinned:
        _set_live(build.recommender, build, pinned=False)


@transaction.atomic
def roll_back(name: str) -> Build | None:
    """Pins the build before the live one until `release`. None if there is no earlier one."""
    earlier = builds_before_live(Recommender.named(name, lock=True)).first()
    if earlier:
        _set_live(name, earlier, pinned=True)
    return earlier


@transaction.atomic
def release(name: str) -> None:
    Recommender.named(name, lock=True)
    _set_live(name, ready_builds(name).first(), pinned=False)


def discard(build: Build) -> None:
    """Deletes the files of a build that is not live."""
    with transaction.atomic():
        if Recommender.named(build.recommender, lock=True).live_id == build.pk:
            return
        Build.objects.filter(pk=build.pk).update(status=Build.Status.DISCARDED)
    files.delete(build)


def prune(name: str, variant: str = "") -> None:
    kept = ARM_BUILDS_KEPT if variant else BUILDS_KEPT
    for build in ready_builds(name, variant)[kept:]:
        discard(build)
    files.clear_cache()  # of the builds that were made here and discarded on another host
    ended = Build.objects.filter(recommender=name, status__in=[Build.Status.FAILED, Build.Status.DISCARDED])
    ended.filter(pk__in=ended.order_by("-pk")[HISTORY_LENGTH:]).delete()
