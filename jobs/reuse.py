"""A deleted job's id, given to a new job. The new job starts clean, and the old one keeps its events."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from django.db.models import Max
from django.utils import timezone

from accounts.models import random_ref
from core.records import days
from core.records.batch import Record
from core.records.fields import MAX_ID
from jobs.models import Job, ReusedId


def release_ids(refs: Collection[str]) -> list[ReusedId]:
    """Gives other ids to the deleted jobs that have these. Hold the lock of the jobs' revision."""
    deleted = Job.objects.filter(ref__in=refs, status=Job.Status.DELETED).only("ref", "closed_at")
    now = timezone.now()
    released = []
    for job in deleted.annotate(last_event_at=Max("events__at")):
        last_active = max(filter(None, (job.closed_at, job.last_event_at)))
        released.append(ReusedId(job=job, ref=job.ref, until=min(last_active, now)))
        suffix = f"~deleted-{random_ref()}"
        job.ref = job.ref[: MAX_ID - len(suffix)] + suffix
    Job.objects.bulk_update([reused.job for reused in released], ["ref"])
    return ReusedId.objects.bulk_create(released)


def with_former_jobs(events: Sequence[Record]) -> Sequence[Record]:
    """Adds `former_job` to the events that are about a deleted job whose id was reused.

    Otherwise a log that is loaded again, or late, would hand the old job's applications to the new one.
    """
    refs = {event.get("job") for event in events if event.get("at") or event.get("id")}
    if not refs or not ReusedId.objects.exists():
        return events
    reused_ids: dict[str, list[ReusedId]] = defaultdict(list)
    for reused in ReusedId.objects.filter(ref__in=refs).select_related("job").order_by("pk"):
        reused_ids[reused.ref].append(reused)
    return [_with_former_job(event, reused_ids.get(event.get("job", ""), [])) for event in events]


def _with_former_job(event: Record, reused_ids: Sequence[ReusedId]) -> Record:
    for reused in reused_ids:
        if _is_about(event, reused):
            return event | {"former_job": reused.job.ref}
    return event


def _is_about(event: Record, reused: ReusedId) -> bool:
    if at := event.get("at"):
        return days.start_of(at) <= reused.until
    stored = reused.job.events.filter(user__ref=event["user"], kind=event["kind"])
    return bool(event.get("id")) and stored.filter(ref=event["id"]).exists()
