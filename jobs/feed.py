"""The jobs of one source: closed when its whole feed lacks them, and reopened when they return."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from core import revisions
from core.records import days
from core.records.batch import Feed, Record, RecordError, SaveCounts
from core.records.fields import LATEST, MAX_ID
from jobs.edits import edited_fields, without_edited
from jobs.models import Job, JobQuerySet
from jobs.records import JOBS, job_records, save_jobs

# A record's key for how long its job stays open, where the feed will not say when it closes.
LIFETIME = "lifetime"
CHANGES_NOTED = 50  # of each kind


class JobFeed:
    """One load's access to a source's jobs. It takes and gives the source's own ids, which are stored as `NAME:ID`.

    Files with no source have the empty name, and their ids are stored as they are.
    """

    def __init__(self, source: str = "") -> None:
        self.source = source
        self._prefix = f"{source}:" if source else ""
        self.kind = replace(JOBS, save=self._save, stored_among=self._stored_among, conflicts=self._conflicts)
        self.feed = Feed(self._listed, self._brought, self._restore, self._withdraw)
        # The stored ids and titles of the first jobs that were created, updated, closed and reopened.
        self.changes: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self.overruled: set[str] = set()  # the jobs of which an admin's edits were kept

    def stored(self, ref: str) -> Record | None:
        """What loads have stored for an id."""
        job = self._jobs([ref]).existing().first()
        if job is None:
            return None
        edited = edited_fields(job)
        return {name: value for name, value in job_records([job])[0].items() if name not in edited}

    def _jobs(self, refs: Iterable[str]) -> JobQuerySet:
        return Job.objects.filter(ref__in=[self._prefix + ref for ref in refs])

    def _own_ids(self, jobs: JobQuerySet) -> set[str]:
        refs = jobs.values_list("ref", flat=True)
        return {ref.removeprefix(self._prefix) for ref in refs}

    def _prefixed(self, records: Sequence[Record]) -> Sequence[Record]:
        if not self.source:
            return records
        return [record | {"id": self._prefix + record["id"], "source": self.source} for record in records]

    def _stored_among(self, refs: Sequence[str]) -> set[str]:
        return self._own_ids(self._jobs(refs).existing())

    def _conflicts(self, records: Sequence[Record]) -> Iterator[RecordError]:
        limit = MAX_ID - len(self._prefix)
        for index, record in enumerate(records):
            if (length := len(record["id"])) > limit:
                cause = f"has {length} characters, and the limit after the source's name is {limit}"
                yield RecordError(index, "id", cause)
        yield from JOBS.conflicts(self._prefixed(records))

    def _save(self, records: Sequence[Record]) -> SaveCounts:
        jobs = self._jobs(record["id"] for record in records)
        if not self.source:
            return save_jobs(records, adapt=self._adapt)
        statuses = dict(jobs.values_list("ref", "status"))
        # A deleted job would otherwise be back within the hour.
        wanted = [record for record in self._prefixed(records) if statuses.get(record["id"]) != Job.Status.DELETED]
        counts = save_jobs(wanted, adapt=self._adapt)
        counts.unchanged += len(records) - len(wanted)
        if counts.created or counts.updated:
            for ref, title in _just_saved(jobs):
                self._note("updated" if ref in statuses else "created", [(ref, title)])
        return counts

    def _adapt(self, record: Record, job: Job) -> Record:
        if job.edited and record.keys() & edited_fields(job):
            self.overruled.add(job.ref)
        return without_edited(_with_expiry(record, job), job)

    def _note(self, change: str, jobs: Sequence[tuple[str, str]]) -> None:
        if jobs:
            noted = self.changes[change]
            noted += jobs[: CHANGES_NOTED - len(noted)]

    def _closable(self, jobs: JobQuerySet) -> JobQuerySet:
        return jobs.of_source(self.source).filter(feed=Job.Feed.LISTED).exclude(edited__contains="status")

    def _listed(self) -> set[str]:
        return self._own_ids(self._closable(Job.objects.not_ended()))

    def _brought(self, refs: Collection[str]) -> None:
        self._jobs(refs).filter(feed=Job.Feed.NONE).update(feed=Job.Feed.LISTED)

    @transaction.atomic
    def _restore(self, refs: Collection[str]) -> int:
        returned = self._jobs(refs).filter(feed=Job.Feed.WITHDRAWN)
        return self._set_status(returned, Job.Status.OPEN, "reopened")

    @transaction.atomic
    def _withdraw(self, refs: Collection[str]) -> int:
        revisions.lock(revisions.JOBS)  # an admin may have closed or deleted one since the load began
        listed = self._closable(self._jobs(refs))
        closed = self._set_status(listed, Job.Status.CLOSED, "closed")
        listed.update(feed=Job.Feed.WITHDRAWN)
        return closed

    def _set_status(self, jobs: JobQuerySet, status: Job.Status, change: str) -> int:
        named = sorted(jobs.values_list("ref", "title"))
        self._note(change, named)
        records = [{"id": ref, "status": status.value} for ref, _ in named]
        return save_jobs(records, adapt=without_edited).updated


def _just_saved(jobs: JobQuerySet) -> list[tuple[str, str]]:
    """The transaction that saved them still holds the counter, so the latest revision is its own."""
    saved = jobs.filter(revision=revisions.current()[revisions.JOBS])
    return list(saved.order_by("pk").values_list("ref", "title"))


def _with_expiry(record: Record, job: Job) -> Record:
    """A lifetime starts when the job is first loaded, and again when the feed gives it a later date."""
    if LIFETIME not in record:
        return record
    record = record.copy()
    lifetime: timedelta = record.pop(LIFETIME)
    if record.get("expires_at"):
        return record
    record.pop("expires_at", None)
    posted_at = days.start_of(record.get("posted_at") or job.posted_at)
    is_reposted = posted_at > job.posted_at and "posted_at" not in job.edited
    if job.expires_at is None or is_reposted:
        start = max(posted_at, timezone.now())
        record["expires_at"] = min(start, LATEST - lifetime) + lifetime
    return record
