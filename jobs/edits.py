"""An admin's edits of a job that came from a file or a feed, which later loads leave alone."""

from collections.abc import Collection, Sequence

from django.db import transaction

from core.records.batch import Record, SaveCounts
from jobs.models import Job
from jobs.records import JOBS, save_jobs

# Fields that make sense only together, so an edit of one keeps them all.
_GROUPS = (
    {"salary", "salary_min", "salary_max", "salary_period", "currency"},
    {"location", "country", "latitude", "longitude"},
)


def edited_fields(job: Job) -> set[str]:
    """Those that a load must leave alone."""
    edited = set(job.edited.split())
    return edited.union(*(group for group in _GROUPS if group & edited))


def save_edits(records: Sequence[Record]) -> SaveCounts:
    return save_jobs(records, create=False, adapt=_marked)


def _marked(record: Record, job: Job) -> Record:
    if job.feed == Job.Feed.NONE:
        return record
    before = set(job.edited.split())
    edited = before | (record.keys() & JOBS.fields.keys()) - {"id"}
    if "status" in before and record.get("status") == Job.Status.OPEN:
        edited.remove("status")  # the admin undid their own closing
    return record | {"edited": " ".join(sorted(edited))}


def without_edited(record: Record, job: Job) -> Record:
    """What a load may store of its record."""
    if not job.edited:
        return record
    edited = edited_fields(job)
    kept = {name: value for name, value in record.items() if name not in edited}
    # A job that an admin reopened is the feed's to close again, once the feed has it as open too.
    if "status" in edited and job.status == record.get("status", Job.Status.OPEN) == Job.Status.OPEN:
        kept["edited"] = " ".join(name for name in job.edited.split() if name != "status")
    return kept


@transaction.atomic
def forget_edits(refs: Collection[str]) -> int:
    """The next load then gives these jobs its own values, and reopens those that an admin closed."""
    return save_jobs([{"id": ref} for ref in refs], create=False, adapt=_unmarked).updated


def _unmarked(record: Record, job: Job) -> Record:
    was_closed = "status" in job.edited.split() and job.status == Job.Status.CLOSED
    return record | {"edited": "", "feed": Job.Feed.WITHDRAWN if was_closed else job.feed}
