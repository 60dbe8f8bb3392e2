"""Jobs that come from a whole feed: closed when it lacks them, and reopened when they return."""

from collections.abc import Collection

from django.db import transaction

from core.records.batch import Feed
from jobs.models import Job, JobQuerySet
from jobs.records import save_jobs


def _listed() -> set[str]:
    return set(Job.objects.not_ended().filter(feed=Job.Feed.LISTED).values_list("ref", flat=True))


def _brought(refs: Collection[str]) -> None:
    Job.objects.filter(ref__in=refs, feed=Job.Feed.NONE).update(feed=Job.Feed.LISTED)


@transaction.atomic
def _restore(refs: Collection[str]) -> int:
    returned = Job.objects.filter(ref__in=refs, feed=Job.Feed.WITHDRAWN)
    return _set_status(returned, Job.Status.OPEN)


@transaction.atomic
def _withdraw(refs: Collection[str]) -> int:
    # One may have been deleted since the load began, and a record would make it anew.
    listed = Job.objects.filter(ref__in=refs, feed=Job.Feed.LISTED)
    closed = _set_status(listed, Job.Status.CLOSED)
    listed.update(feed=Job.Feed.WITHDRAWN)
    return closed


def _set_status(jobs: JobQuerySet, status: Job.Status) -> int:
    refs = jobs.values_list("ref", flat=True)
    return save_jobs([{"id": ref, "status": status.value} for ref in refs]).updated


JOB_FEED = Feed(_listed, _brought, _restore, _withdraw)
