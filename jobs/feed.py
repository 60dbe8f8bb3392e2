"""Jobs that come from a whole feed: closed when it lacks them, and reopened when they return."""

from collections.abc import Collection

from django.db import transaction

from core.records.feeds import Feed
from jobs.models import Job
from jobs.records import save_jobs


def _listed() -> set[str]:
    return set(Job.objects.not_ended().filter(feed=Job.Feed.LISTED).values_list("ref", flat=True))


def _brought(refs: Collection[str]) -> None:
    Job.objects.filter(ref__in=refs, feed=Job.Feed.NONE).update(feed=Job.Feed.LISTED)


@transaction.atomic
def _restore(refs: Collection[str]) -> int:
    returned = Job.objects.filter(ref__in=refs, feed=Job.Feed.WITHDRAWN).values_list("ref", flat=True)
    return save_jobs([{"id": ref, "status": Job.Status.OPEN.value} for ref in returned]).updated


@transaction.atomic
def _withdraw(refs: Collection[str]) -> int:
    # One may have been deleted since the load began, and a record would make it anew.
    listed = Job.objects.filter(ref__in=refs, feed=Job.Feed.LISTED)
    closed = save_jobs([{"id": job.ref, "status": Job.Status.CLOSED.value} for job in listed.only("ref")]).updated
    listed.update(feed=Job.Feed.WITHDRAWN)
    return closed


JOB_FEED = Feed(_listed, _brought, _restore, _withdraw)
