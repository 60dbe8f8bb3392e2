"""The reads that are written in SQL, because every list makes them or they return millions of rows.

Times are seconds since the epoch, which are far quicker to read than datetimes.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import UTC, datetime
from typing import NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray

from core.db import sql
from core.db.arrays import read_numbers
from jobs.models import open_at, satisfies
from jobs.places.geometry import Point
from skills.vocabulary import Vocabulary

# Most users have fewer events than this, and a plain query reads them all.
_FEW_EVENTS = 120
_CHANGES_STATE = "kind NOT IN ('view', 'search')"
EventRow = tuple[int, str, float, str]  # job id, kind, time, and a search's query or a dismissal's reason


class JobSummary(NamedTuple):
    """What a list shows of a job."""

    pk: int
    ref: str
    title: str
    company: str
    location: str
    salary_min: float | None
    salary_max: float | None
    salary_period: str
    currency: str
    workplace: str  # stated or inferred, as is the level
    level: str
    url: str
    attributes: str  # JSON, which only the API reads
    employment_types: list[str]
    posted_at: datetime
    ends_at: datetime
    skills: list[int]
    point: Point | None

    @property
    def is_open(self) -> bool:
        return satisfies(self, open_at())

    def split_skills(self, user_skills: Iterable[int | None], vocab: Vocabulary) -> tuple[list[str], list[str]]:
        """The matched skills, as the user names them, and the missing ones. Hidden skills stay out."""
        skills = [entry for entry in map(vocab.entries.get, self.skills) if entry]
        own = {vocab.canonical(pk): pk for pk in user_skills if pk}
        names: dict[int, str] = {}
        for skill in skills:
            names.setdefault(vocab.canonical(skill.id), skill.name)
        matched = [vocab.entries[own[pk]].name for pk in names if pk in own]
        missing = [name for pk, name in names.items() if pk not in own]
        return matched, missing


def job_summaries(job_ids: Collection[int]) -> dict[int, JobSummary]:
    skill_ids = sql.spaced("skill_id", "jobs_jobskill WHERE job_id = j.id ORDER BY id")
    query = (
        "SELECT id, ref, title, company, location, salary_min, salary_max, "
        f"salary_period, currency, workplace_key, level_key, url, {sql.document('attributes')}, "
        f"{sql.document('employment_types')}, {sql.epoch('posted_at')}, "
        f"{sql.epoch('ends_at')}, {skill_ids}, x, y, z FROM jobs_job j WHERE id IN ({{}})"
    )
    summaries = {}
    for *row, types, posted_at, ends_at, skills, x, y, z in sql.rows_in(query, job_ids):
        row.append(orjson.loads(types))
        row.append(datetime.fromtimestamp(posted_at, UTC))
        row.append(datetime.fromtimestamp(ends_at, UTC))
        row.append(list(map(int, skills.split())))
        row.append(None if x is None else (x, y, z))
        summaries[row[0]] = JobSummary._make(row)
    return summaries


def job_texts(job_ids: Collection[int], length: int) -> list[tuple[int, list[str], str]]:
    """(id, categories, the description's first characters)."""
    query = f"SELECT id, {sql.document('categories')}, substr(description, 1, %s) FROM jobs_job WHERE id IN ({{}})"
    return [(pk, orjson.loads(categories), start) for pk, categories, start in sql.rows_in(query, job_ids, [length])]


def state_events(user_id: int) -> list[tuple[int, str, str | None]]:
    """(job id, kind, reason) of all of a user's events but views and searches, oldest first."""
    own = f"jobs_event WHERE user_id = %s AND {_CHANGES_STATE}"
    return sql.rows(f"SELECT job_id, kind, reason FROM {own} ORDER BY at, id", [user_id])


def user_events(user_id: int, latest: int) -> list[EventRow]:
    """Oldest first: at least the `latest` views, the `latest` searches, and every other event."""
    own = "FROM jobs_event WHERE user_id = %s"
    newest = "ORDER BY at DESC, id DESC LIMIT %s"
    rows = sql.rows(f"SELECT {_event_columns()} {own} {newest}", [user_id, _FEW_EVENTS])
    if len(rows) < _FEW_EVENTS:
        return rows[::-1]
    every = f"SELECT id, job_id, kind, at, query, reason {own}"
    views = f"SELECT * FROM ({every} AND kind = 'view' {newest}) AS views"
    searches = f"SELECT * FROM ({every} AND kind = 'search' {newest}) AS searches"
    union = f"{views} UNION ALL {searches} UNION ALL {every} AND {_CHANGES_STATE}"
    query = f"SELECT {_event_columns()} FROM ({union}) AS events ORDER BY at, id"
    return sql.rows(query, [user_id, latest, user_id, latest, user_id])


def events_by_user(user_ids: Collection[int]) -> dict[int | None, list[EventRow]]:
    """All of each one's events, oldest first."""
    source = "jobs_event WHERE user_id IN ({}) ORDER BY at, id"
    events = defaultdict(list)
    for row in sql.rows_in(f"SELECT user_id, {_event_columns()} FROM {source}", user_ids):
        events[row[0]].append(row[1:])
    return events


def latest_activity(user_id: int, limit: int) -> list[tuple[str, float, str, str | None, str | None]]:
    """(kind, time, query, job's ref, job's title), newest first, for the home page."""
    query = (
        f"SELECT e.kind, {sql.epoch('e.at')}, e.query, j.ref, j.title "
        "FROM jobs_event e LEFT JOIN jobs_job j ON j.id = e.job_id "
        "WHERE e.user_id = %s AND e.kind IN ('view', 'save', 'apply', 'hire', 'search') "
        "AND coalesce(j.status, '') <> 'deleted' ORDER BY e.at DESC, e.id DESC LIMIT %s"
    )
    return sql.rows(query, [user_id, limit])


def _event_columns() -> str:
    return f"job_id, kind, {sql.epoch('at')}, CASE kind WHEN 'search' THEN query ELSE coalesce(reason, '') END"


def events_since(since: datetime, kind_codes: Mapping[str, int]) -> NDArray[np.float64]:
    """(5, events): id, user id, job id, kind's code and time, in no order. Searches are left out."""
    cases = " ".join(f"WHEN '{kind}' THEN {code}" for kind, code in kind_codes.items())
    columns = "id", "user_id", "job_id", f"CASE kind {cases} END", sql.epoch("at")
    source = "jobs_event WHERE at >= %s AND kind <> 'search'"
    return read_numbers(columns, source, [sql.moment(since)])


def searches_since(since: datetime) -> Iterator[tuple[int, str, float]]:
    """(user id, query, time), oldest first."""
    source = "jobs_event WHERE at >= %s AND kind = 'search' ORDER BY at, id"
    query = f"SELECT user_id, query, {sql.epoch('at')} FROM {source}"
    for block in sql.stream(query, [sql.moment(since)]):
        yield from block


class JobRow(NamedTuple):
    """What the models read of a job."""

    pk: int
    title: str
    company: str
    company_key: str
    location: str
    categories: str  # JSON
    employment_types: str  # JSON
    place_key: str
    area_key: str
    kind_key: str
    level: str
    level_basis: str
    workplace: str
    x: float  # 0, 0, 0 where it has no point
    y: float
    z: float
    lowest_salary: float
    salary: float
    advert: int
    posted_at: float
    ends_at: float
    description: str


def job_rows(job_ids: Collection[int]) -> list[JobRow]:
    """In order of id."""
    lowest_share = "CASE WHEN salary_min > 0 AND salary_max > 0 THEN salary_min / salary_max ELSE 1 END"
    query = (
        f"SELECT id, title, company, company_key, location, {sql.document('categories')}, "
        f"{sql.document('employment_types')}, place_key, area_key, kind_key, "
        "level_key, level_basis, workplace_key, coalesce(x, 0), coalesce(y, 0), coalesce(z, 0), "
        f"yearly_salary * {lowest_share}, yearly_salary, advert, "
        f"{sql.epoch('posted_at')}, {sql.epoch('ends_at')}, description "
        "FROM jobs_job WHERE id IN ({}) ORDER BY id"
    )
    return list(map(JobRow._make, sql.rows_in(query, job_ids)))


def job_skill_rows(job_ids: Collection[int]) -> NDArray[np.int64]:
    """(rows, 4): job id, skill id, 1 if it is tagged, and its mentions."""
    columns = "job_id, skill_id, CAST(tagged AS integer), mentions"
    query = f"SELECT {columns} FROM jobs_jobskill WHERE job_id IN ({{}})"
    return np.array(sql.rows_in(query, job_ids), np.int64).reshape(-1, 4)
