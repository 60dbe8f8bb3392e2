"""What a list shows of a job, read from the database at the time of the request."""

from collections.abc import Collection
from datetime import UTC, datetime
from typing import NamedTuple

import orjson

from accounts.records import sql
from jobs.reading import links_of


class JobCard(NamedTuple):
    pk: int
    ref: str
    title: str
    company: str
    location: str
    salary_min: float | None
    salary_max: float | None
    salary_period: str
    employment_types: list[str]
    posted_at: datetime
    ends_at: float  # seconds since the epoch
    skills: list[int]


def cards_of(job_ids: Collection[int]) -> dict[int, JobCard]:
    query = (
        "SELECT id, ref, title, company, location, salary_min, salary_max, salary_period, "
        f"{sql.document('employment_types')}, {sql.epoch('posted_at')}, {sql.epoch('ends_at')} "
        "FROM jobs_job WHERE id IN ({})"
    )
    links = links_of(job_ids)
    return {
        row[0]: JobCard._make(
            (
                *row,
                orjson.loads(types),
                datetime.fromtimestamp(posted_at, UTC),
                ends_at,
                [link.skill for link in links[row[0]]],
            )
        )
        for *row, types, posted_at, ends_at in sql.rows_in(query, job_ids)
    }
