"""Jobs as records: their rules, and the one function that saves them."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from datetime import datetime
from functools import partial
from operator import attrgetter

from django.db import transaction
from django.utils import timezone

from core import revisions
from core.records import days, fields
from core.records.batch import KEEP, FieldSpec, Record, RecordError, RecordKind, SaveCounts, merged_by_id
from core.records.markup import plain_text
from core.records.periods import period
from core.work import Level, Workplace
from jobs import filters, inference
from jobs.employment_types import employment_types
from jobs.events import rekey_events
from jobs.extraction import count_mentions, skill_names_by_job, skills_by_job, store_skills, tags_among
from jobs.models import MAX_LINE, Job, default_period
from jobs.pay.comparison import comparable_pay
from jobs.pay.currencies import currency
from jobs.pay.records import salary_text, with_pay
from jobs.places import fields as place_fields
from jobs.reuse import release_ids
from skills import vocabulary
from text.hashing import fingerprint
from text.normalise import fold, fold_words

MAX_DESCRIPTION = 100_000
MAX_ATTRIBUTES = 20_000
_RENAMED = {"id": "ref", "category": "categories", "employment_type": "employment_types"}
_ALL_COLUMNS = [field.name for field in Job._meta.fields if field.name not in ("id", "ref")]
# Gives the record to store, given the job as it is stored, or a blank one.
Adapter = Callable[[Record, Job], Record]


def admit_tags(records: Iterable[Record]) -> dict[str, int]:
    return vocabulary.get_or_create((name for record in records for name in record.get("skills", ())), trusted=True)


def save_jobs(records: Sequence[Record], *, create: bool = True, adapt: Adapter | None = None) -> SaveCounts:
    merged = merged_by_id(records)
    skill_ids = admit_tags(merged.values())
    tags = {
        ref: list(dict.fromkeys(skill_ids[name] for name in record["skills"]))
        for ref, record in merged.items()
        if "skills" in record
    }
    if not _changes(merged, tags, create, adapt)[0]:
        return SaveCounts(unchanged=len(merged))
    # The counter's lock puts writers in line, so what is read after it cannot be overwritten unseen.
    revision = revisions.advance(revisions.JOBS)
    jobs, created = _changes(merged, tags, create, adapt)
    for reused in release_ids([job.ref for job in jobs if job.pk is None]):
        rekey_events(reused)
    _store(jobs, tags, revision)
    return SaveCounts(created=created, updated=len(jobs) - created, unchanged=len(merged) - len(jobs))


def _changes(
    records: dict[str, Record], tags: dict[str, list[int]], create: bool, adapt: Adapter | None
) -> tuple[list[Job], int]:
    """The jobs that these records change, as they will be, and how many of them are new."""
    stored = Job.objects.existing().in_bulk(records, field_name="ref")
    skills = skills_by_job([job.pk for job in stored.values()])
    now = timezone.now()
    changed, created = [], 0
    for ref, record in records.items():
        is_new = ref not in stored
        if is_new and not (create and "title" in record):
            continue  # an edit of a job that was deleted after the edit was checked
        job = stored.get(ref) or Job(ref=ref, posted_at=now)
        if adapt:
            record = adapt(record, job)
        if "skills" not in record:
            tags.pop(ref, None)
        retagged = ref in tags and tags[ref] != tags_among(skills[job.pk])
        if _apply(record, job, now) or is_new or retagged:
            changed.append(job)
            created += is_new
    return changed, created


def _apply(record: Record, job: Job, now: datetime) -> bool:
    values = {_RENAMED.get(name, name): value for name, value in record.items() if name != "skills"}
    if "posted_at" in values:
        # "Now" is when the job was first seen, or each night's feed would make it new again.
        values["posted_at"] = days.start_of(values["posted_at"] or min(job.posted_at, now))
    if values.get("expires_at"):
        values["expires_at"] = days.end_of(values["expires_at"])
    if "salary_period" in values:
        values["salary_period"] = values["salary_period"] or default_period()
    if job.salary and values.get("salary") == "":  # its figures go with it
        values = {"salary_min": None, "salary_max": None} | values
    if "status" in values and job.feed == Job.Feed.WITHDRAWN:
        values["feed"] = Job.Feed.LISTED
    changed = any(getattr(job, name) != value for name, value in values.items())
    vars(job).update(values)
    job.closed_at = _closed_at(job, now)
    # The site's currency may have changed since the job was stored.
    return changed or job.yearly_salary != comparable_pay(job)


def _closed_at(job: Job, now: datetime) -> datetime | None:
    """When a record ended the job: by its status, or by moving its expiry into the past."""
    if job.status != Job.Status.OPEN:
        return job.closed_at or now
    if job.expires_at is None or job.expires_at > now:
        return None
    was_open = job.pk is not None and now < job.ends_at
    return now if was_open else job.closed_at


def _derive(job: Job) -> None:
    job.ends_at = min(at for at in (job.closed_at, job.expires_at, fields.LATEST) if at)
    job.place_key = filters.place_key(job.location)
    job.company_key = filters.company_key(job.company)
    job.kind_key = filters.kind_key(job.categories, job.employment_types)
    job.yearly_salary = comparable_pay(job)


def advert_fingerprint(job: Job, tags: Collection[int]) -> int:
    """Equal for the same words from the same employer for the same place."""
    text = fold_words(plain_text(job.description))
    # With no text and no employer to go by, one title says too little to hide a job behind another.
    body = text or (str(sorted(tags)) if job.company else job.ref)
    parts = "\n".join((fold(job.title), fold_words(job.company), job.place_key, body))
    return fingerprint(parts)


def _store(jobs: list[Job], tags: dict[str, list[int]], revision: int) -> None:
    vocab = vocabulary.current()
    skills = skills_by_job([job.pk for job in jobs if job.pk and job.ref not in tags])
    for job in jobs:
        _derive(job)
        job.advert = job.shared_advert or advert_fingerprint(job, tags.get(job.ref, tags_among(skills[job.pk])))
        job.revision, job.vocabulary_revision = revision, vocab.revision
        job.is_refined = False
    inference.infer(jobs)
    Job.objects.bulk_create(jobs, update_conflicts=True, update_fields=_ALL_COLUMNS, unique_fields=["ref"])
    mentions = {job.pk: count_mentions(job, vocab) for job in jobs}
    store_skills(mentions, {job.pk: tags[job.ref] for job in jobs if job.ref in tags})


@transaction.atomic
def delete_job(job: Job) -> None:
    """Blanks the job and keeps its events, so that history can still be replayed."""
    revision = revisions.advance(revisions.JOBS)
    # Read again under the lock: it may have been deleted already, and its id may be another job's by now.
    if stored := Job.objects.existing().filter(pk=job.pk).first():
        blank = Job(pk=stored.pk, ref=stored.ref, posted_at=stored.posted_at)
        blank.status = Job.Status.DELETED
        blank.expires_at, blank.closed_at = stored.ends_at, timezone.now()
        _store([blank], {stored.ref: []}, revision)


def _stored_among(refs: Sequence[str]) -> set[str]:
    return set(Job.objects.existing().filter(ref__in=refs).values_list("ref", flat=True))


def _conflicts(records: Sequence[Record]) -> Iterator[RecordError]:
    one_sided = [record["id"] for record in records if ("salary_min" in record) != ("salary_max" in record)]
    rows = Job.objects.filter(ref__in=one_sided).values("ref", "salary_min", "salary_max")
    stored = {row["ref"]: row for row in rows}
    for index, record in enumerate(records):
        salary = {**stored.get(record["id"], {}), **record}
        # Feeds write 0 for a top that is not stated.
        if salary.get("salary_max") and (salary.get("salary_min") or 0) > salary["salary_max"]:
            yield RecordError(index, "salary_min", "must not be above salary_max")


JOBS = RecordKind(
    "jobs",
    {
        "id": FieldSpec(fields.identifier, required=True),
        "title": FieldSpec(fields.line(MAX_LINE), required=True),
        "company": FieldSpec(fields.line(MAX_LINE), empty=""),
        "location": FieldSpec(fields.line(MAX_LINE), empty=""),
        "country": FieldSpec(place_fields.country, empty="", lenient=True),
        "latitude": FieldSpec(place_fields.latitude, "number", lenient=True),
        "longitude": FieldSpec(place_fields.longitude, "number", lenient=True),
        "workplace": FieldSpec(fields.choice(Workplace.values), empty="", lenient=True),
        "level": FieldSpec(fields.choice(Level.values), empty="", lenient=True),
        "description": FieldSpec(fields.description(MAX_DESCRIPTION), empty=""),
        "skills": FieldSpec(fields.names(500), "list"),
        "category": FieldSpec(fields.names(50), "list"),
        "employment_type": FieldSpec(employment_types, "list"),
        "salary_min": FieldSpec(fields.amount, "number"),
        "salary_max": FieldSpec(fields.amount, "number"),
        "salary_period": FieldSpec(period),
        "currency": FieldSpec(currency, empty="", lenient=True),
        "salary": FieldSpec(salary_text, empty="", lenient=True),
        "url": FieldSpec(fields.web_address, empty=""),
        "apply_email": FieldSpec(fields.email_address, empty=""),
        "posted_at": FieldSpec(fields.moment, "time"),
        "expires_at": FieldSpec(fields.moment, "time"),
        "status": FieldSpec(fields.choice(("open", "closed")), empty=KEEP),
        "attributes": FieldSpec(fields.json_object(MAX_ATTRIBUTES), "json", empty={}, lenient=True),
    },
    save_jobs,
    stored_among=_stored_among,
    conflicts=_conflicts,
    update=partial(save_jobs, create=False),
    derive=with_pay,
)


def job_records(jobs: Sequence[Job]) -> list[Record]:
    """The jobs as the API gives them."""
    skills = skill_names_by_job([job.pk for job in jobs])
    names = [name for name in JOBS.fields if name != "skills"]
    values_of = attrgetter(*(_RENAMED.get(name, name) for name in names))
    records = [dict(zip(names, values_of(job), strict=True)) for job in jobs]
    for job, record in zip(jobs, records, strict=True):
        record["skills"], record["extracted_skills"] = skills[job.pk]
        record["inferred"] = inference.as_record(job)
    return records
