"""Events as records: their rules, what makes two the same, and the one function that saves them."""

import hashlib
import secrets
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from accounts.locks import Lock, lock_refs
from accounts.models import User
from accounts.users import create_users
from core import revisions
from core.cache import ProcessCache
from core.db import bulk, sql
from core.records import days, fields
from core.records.batch import BATCH_SIZE, FieldSpec, Record, RecordError, RecordKind, SaveCounts, write
from jobs import dismissals
from jobs.models import MAX_LINE, Event, Job, ReusedId
from jobs.reuse import with_former_jobs

# Clocks differ, and a local time may be sent without its zone.
FUTURE_ALLOWANCE = timedelta(days=1)
_COLUMNS = ("user_id", "job_id", "kind", "query", "at", "list_id", "ref", "reason", "key")
_ONCE_A_DAY = ("view", "search", "hire")
_ONLY_IF_PERSONALISED = ("view", "search")
_TOGGLES = ("save", "unsave", "dismiss", "undismiss")
_CACHE_ABOVE = 20  # jobs in a batch

_job_id_cache: ProcessCache[dict[str, int]] = ProcessCache()


def _job_ref(record: Record) -> str:
    return str(record.get("former_job") or record.get("job") or "")


def ids_by_ref(refs: Collection[str]) -> dict[str, int]:
    """In SQL, since a QuerySet takes several times as long for one event or one list."""
    return dict(sql.rows_in("SELECT ref, id FROM jobs_job WHERE ref IN ({})", refs))


def _job_ids(records: Sequence[Record]) -> dict[str, int]:
    """The database ids of at least those of the records' jobs that exist."""
    refs = {ref for record in records if (ref := _job_ref(record))}
    known: dict[str, int] = {}
    # Large batches name the same jobs again and again.
    if len(refs) > _CACHE_ABOVE:
        known = _job_id_cache.get(revisions.current()[revisions.JOBS], lambda _: {})
    known.update(ids_by_ref(refs.difference(known)))
    return known


def _reason(record: Record) -> str | None:
    return record.get("reason") if record["kind"] == "dismiss" else None


def is_new_each_time(record: Record) -> bool:
    """Whether an event of this kind, with neither an id nor a time, is new each time that it is sent."""
    return str(record.get("kind")).strip().lower() not in ("apply", *_ONCE_A_DAY)


def event_key(record: Record, now: datetime) -> str:
    """Equal for events that are the same."""
    kind = record["kind"]
    if kind == "apply":
        return _digest(f"{record['user']}\0{kind}\0{_job_ref(record)}")
    what = f"{record['user']}\0{kind}\0{record.get('job') or ''}"
    if record.get("id"):
        return _key_with_id(record)
    if reason := _reason(record):
        what += f"\0{reason}"
    if at := record.get("at"):
        return _with_day_prefix(at, _digest(f"{what}\0{record.get('query', '')}\0{at.timestamp()}"))
    if kind in _ONCE_A_DAY:
        return _with_day_prefix(now, _digest(f"{what}\0{record.get('query', '')}\0{now.date()}"))
    # Save, unsave and save again are three events, however quickly they come.
    return _with_day_prefix(now, secrets.token_hex(16))


def _key_with_id(record: Record) -> str:
    """An id alone is not enough: senders number each table, or each day's file, from 1.

    MD5, because both databases can work it out when stored keys have to be made again.
    """
    parts = record["id"], record["user"], record["kind"], record.get("job", ""), record.get("query", "")
    return hashlib.md5("\n".join(parts).encode(), usedforsecurity=False).hexdigest()


def _keys(records: Sequence[Record], now: datetime) -> Iterator[str]:
    """In a log dated by day, save, unsave and save again share a time, and are still three events."""
    toggles: dict[object, tuple[str, int]] = {}  # the latest kind, and the changes so far
    for record in records:
        key, kind = event_key(record, now), record["kind"]
        if kind in _TOGGLES and record.get("at") and not record.get("id"):
            toggle = record["user"], record["job"], record["at"], kind.removeprefix("un")
            latest, changes = toggles.get(toggle, (kind, 0))
            changes += kind != latest
            toggles[toggle] = kind, changes
            if repeat := changes // 2:
                key = _with_day_prefix(record["at"], _digest(f"{key}\0{repeat}"))
        yield key


def rekey_events(reused: ReusedId) -> None:
    """Keys a deleted job's events by its new id, so that none hides an event of its old id's new job."""
    now = timezone.now()
    at_risk = Q(kind="apply") | Q(kind__in=_ONCE_A_DAY, at__gte=now - timedelta(days=1))
    moved = []
    events = reused.job.events.filter(at_risk)
    for pk, user, kind, key in events.values_list("pk", "user__ref", "kind", "key"):
        record = {"user": user, "kind": kind}
        if key.hex == event_key(record | {"job": reused.ref}, now):
            moved.append(Event(pk=pk, key=event_key(record | {"job": reused.job.ref}, now)))
    Event.objects.bulk_update(moved, ["key"], batch_size=BATCH_SIZE)


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()


def _with_day_prefix(at: datetime, key: str) -> str:
    """A day's keys lie together in their index. Scattered, each event would rewrite a page of its own."""
    return f"{(at - fields.EARLIEST).days:04x}{key[4:]}"


def save_events(records: Sequence[Record]) -> SaveCounts:
    refs = {record["user"] for record in records}
    users = lock_refs(refs, Lock.ADD)
    users |= create_users(refs - users.keys(), Lock.ADD)
    of_users = [record for record in with_former_jobs(records) if record["user"] in users]
    kept = [
        record
        for record in of_users
        if users[record["user"]].personalise or record["kind"] not in _ONLY_IF_PERSONALISED
    ]
    jobs = _job_ids(kept)
    now = timezone.now()
    rows = [
        (
            users[record["user"]].id,
            jobs.get(_job_ref(record)),
            record["kind"],
            record.get("query", ""),
            sql.moment(days.start_of(record.get("at") or now)),
            list_id.hex if (list_id := record.get("list")) else None,
            record.get("id", ""),
            _reason(record),
            key,
        )
        for record, key in zip(kept, _keys(kept, now), strict=True)
    ]
    dismissals.hide_employers(
        [
            dismissals.Dismissal(user, job, reason, kind == "undismiss", key)
            for user, job, kind, _, _, _, _, reason, key in rows
            if job and (reason or kind == "undismiss")
        ]
    )
    created = bulk.insert_many("jobs_event", _COLUMNS, rows)
    return SaveCounts(
        created=created,
        unchanged=len(rows) - created,
        dropped=len(records) - len(kept),
        opted_out=len(of_users) - len(kept),
    )


def _conflicts(records: Sequence[Record]) -> Iterator[RecordError]:
    jobs = _job_ids(records)
    latest = timezone.now() + FUTURE_ALLOWANCE
    for index, record in enumerate(records):
        job = record.get("job")
        if job and job not in jobs:
            yield RecordError(index, "job", f"{fields.quoted(job)} is not a known job; send the job first")
        elif not job and record["kind"] != "search":
            yield RecordError(index, "job", "is required, except for a search")
        if (at := record.get("at")) and at > latest:
            yield RecordError(index, "at", "is more than a day in the future")


EVENTS = RecordKind(
    "events",
    {
        "user": FieldSpec(fields.identifier, required=True),
        "kind": FieldSpec(fields.choice(Event.Kind.values), required=True),
        "job": FieldSpec(fields.identifier, empty=""),
        "query": FieldSpec(fields.line(MAX_LINE), empty=""),
        "reason": FieldSpec(fields.choice(Event.Reason.values), lenient=True),
        "at": FieldSpec(fields.moment, "time"),
        "list": FieldSpec(fields.list_id),
        "id": FieldSpec(fields.identifier, empty=""),
    },
    save_events,
    always=("user", "kind"),
    conflicts=_conflicts,
)


def record_event(
    user: User,
    kind: Event.Kind,
    job: Job | None = None,
    *,
    query: str = "",
    reason: str = "",
    list_id: UUID | str | None = None,
) -> bool:
    """Stores what a user has just done on the site, and says whether it was new."""
    record = {"user": user.ref, "kind": kind.value, "job": job.ref if job else "", "query": query, "list": list_id}
    return write(EVENTS, [record | {"reason": reason}])[0].created == 1


def event_records(events: Collection[Event]) -> list[Record]:
    """The events as the API gives them. Select their users and jobs with them."""
    return [
        {
            "user": event.user.ref,
            "kind": event.kind,
            "job": event.job.ref if event.job else None,
            "query": event.query,
            "reason": event.reason,
            "at": event.at,
            "list": event.list_id,
            "id": event.ref or None,
        }
        for event in events
    ]
