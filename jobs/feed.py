"""Jobs that come from a whole feed: closed when it lacks them, and reopened when they return."""

from collections.abc import Collection

from django.db import transaction

from accounts.records.feeds import Feed
from jobs.models import Job
from jobs.records import save_jobs


def _listed() -> set[str]:
    return set(Job.objects.open().filter(feed=Job.Feed.LISTED).values_list("ref", flat=True))


def _brought(refs: Collection[str]) -> None:
    Job.objects.filter(ref__in=refs, feed=Job.Feed.NONE).update(feed=Job.Feed.LISTED)


@transaction.atomic
def _restore(refs: Collection[str]) -> int:
    returned = Job.objects.filter(ref__in=refs, feed=Job.Feed.WITHDRAWN).values_list("ref", flat=True)
    return save_jobs([{"id": ref, "status": Job.Status.OPEN.value} for ref in returned]).updated


@transaction.atomic
def _withdraw(refs: Collection[str]) -> int:
    closed = save_jobs([{"id": ref, "status": Job.Status.CLOSED.value} for ref in refs]).updated
    Job.objects.filter(ref__in=refs).update(feed=Job.Feed.WITHDRAWN)
    return closed


JOB_FEED = Feed(_listed, _brought, _restore, _withdraw)
