"""Which build is live: switching, rolling back, and letting old builds go."""

from django.db import transaction
from django.db.models import QuerySet

from core import revisions
from recommender.builds import files
from recommender.builds.models import Build, Recommender

KEPT = 3
KEPT_FOR_AN_ARM = 2
LISTED = 200


def ready_builds(name: str, variant: str = "") -> QuerySet[Build]:
    """Newest first."""
    return Build.objects.filter(recommender=name, variant=variant, status=Build.Status.READY).order_by("-pk")


def builds_before_live(recommender: Recommender) -> QuerySet[Build]:
    """The ready builds that are older than the live one, newest first."""
    return ready_builds(recommender.name).filter(pk__lt=recommender.live_id or 0)


def _point(name: str, build: Build | None, *, pinned: bool) -> None:
    Recommender.objects.filter(name=name).update(live=build, pinned=pinned)
    revisions.advance(revisions.BUILDS)


@transaction.atomic
def offer(build: Build) -> None:
    """Makes a ready build live, unless a rollback holds."""
    if not Recommender.named(build.recommender, lock=True).pinned:
        _point(build.recommender, build, pinned=False)


@transaction.atomic
def roll_back(name: str) -> Build | None:
    """Serves the build before the live one until `release`. None if there is no earlier one."""
    earlier = builds_before_live(Recommender.named(name, lock=True)).first()
    if earlier:
        _point(name, earlier, pinned=True)
    return earlier


@transaction.atomic
def release(name: str) -> None:
    Recommender.named(name, lock=True)
    _point(name, ready_builds(name).first(), pinned=False)


def discard(build: Build) -> None:
    """Deletes the files of a build that is not live."""
    with transaction.atomic():
        if Recommender.named(build.recommender, lock=True).live_id == build.pk:
            return
        Build.objects.filter(pk=build.pk).update(status=Build.Status.DISCARDED)
    files.delete(build)


def prune(name: str, variant: str = "") -> None:
    for build in ready_builds(name, variant)[KEPT_FOR_AN_ARM if variant else KEPT :]:
        discard(build)
    files.clear_cache()  # of the builds that were made here and discarded on another host
    ended = Build.objects.filter(recommender=name, status__in=[Build.Status.FAILED, Build.Status.DISCARDED])
    Build.objects.filter(pk__in=list(ended.order_by("-pk").values_list("pk", flat=True)[LISTED:])).delete()
