"""One rebuild: fit, save, check, and switch. Whatever goes wrong, the live build keeps serving."""

import logging
from collections.abc import Mapping
from typing import Any

from django.db import DatabaseError, transaction
from django.utils import timezone

from core import leases, revisions
from jobs.reextraction import catch_up
from jobs.refresh import refresh_inferred, refresh_pay_levels
from recommender.builds import files, pointer
from recommender.builds.models import Build, Name, Recommender
from recommender.builds.pending import request_rebuild
from recommender.builds.settings import settings_with
from recommender.engine.stored import BrokenBuild
from recommender.training.fitting import fit

logger = logging.getLogger(__name__)

_REVISIONS = {"skills": revisions.VOCABULARY, "jobs": revisions.JOBS, "projects": revisions.PROJECTS}
_LEASE = "rebuild {}"
INTERRUPTED = "The process that was building it stopped before the end."


def rebuild(name: str, *, variant: str = "", overrides: Mapping[str, Any] | None = None) -> Build:
    """The build, ready or failed. Raises `leases.Busy` while another rebuild of this recommender runs.

    A variant is built with `overrides` on top of the recommender's settings, and never goes live.
    """
    with leases.acquire(_LEASE.format(name)) as claim:
        _fail_interrupted(name)
        if not variant:
            Recommender.objects.filter(name=name).update(pending_since=None)
        merged = {**Recommender.named(name).overrides, **(overrides or {})}
        build = Build.objects.create(recommender=name, variant=variant, overrides=merged)
        try:
            _fit_and_store(build)
            _finish(build, claim)
        except Exception as error:
            _fail(build, _cause(error))
        pointer.prune(name, variant)
    return build


def _fit_and_store(build: Build) -> None:
    name = build.recommender
    if name != Name.PROJECTS:
        catch_up()
    if name == Name.JOBS:
        refresh_inferred()
        refresh_pay_levels()
    # Read before the records, so that a change made while they are read counts as newer than the build.
    build.revision = revisions.current()[_REVISIONS[name]]
    files.write(build, fit(name, settings_with(name, build.overrides)))
    # The check is of what a web worker will load, not of what was in memory.
    model = files.read(build)
    model.check()
    build.summary = model.summary()
    files.publish(build)


@transaction.atomic
def _finish(build: Build, claim: leases.Claim) -> None:
    if not claim.renew():
        raise BrokenBuild("It stalled for so long that another rebuild took over.")
    build.status, build.finished_at = Build.Status.READY, timezone.now()
    build.save()
    if not build.variant:
        pointer.promote(build)


def _cause(error: Exception) -> str:
    if isinstance(error, BrokenBuild):
        return str(error)
    if isinstance(error, OSError):
        return f"Its files could not be written: {error.strerror or error}."
    if not isinstance(error, DatabaseError | MemoryError):
        logger.exception("A build failed.")
    return f"{type(error).__name__}: {error}"


def _fail(build: Build, cause: str) -> None:
    # The files go first: on a full disk, the database needs their room.
    try:
        files.delete(build)
    except Exception:  # Each storage has errors of its own.
        logger.exception("The files of %s could not be deleted.", build)
    build.status, build.error = Build.Status.FAILED, cause
    build.finished_at = timezone.now()
    build.save()


def _fail_interrupted(name: str) -> None:
    for build in Build.objects.filter(recommender=name, status=Build.Status.RUNNING):
        _fail(build, INTERRUPTED)


def recover(name: str) -> None:
    """Ends a build whose process died, and requests another, unless the one before it died too."""
    if not Build.objects.filter(recommender=name, status=Build.Status.RUNNING).exists():
        return
    try:
        with leases.acquire(_LEASE.format(name)):
            _fail_interrupted(name)
    except leases.Busy:
        return
    errors = [build.error for build in Recommender.named(name).builds()[:2]]
    if errors[:1] == [INTERRUPTED] and errors[1:] != [INTERRUPTED]:
        request_rebuild(name)
