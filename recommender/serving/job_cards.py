"""What a list shows of a job, read from the database at the time of the request."""

from collections.abc import Collection, Container
from datetime import UTC, datetime
from typing import NamedTuple

import orjson

from core.db import sql
from jobs.models import open_at, satisfies
from skills.vocabulary import Vocabulary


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
    ends_at: datetime
    skills: list[int]

    @property
    def is_open(self) -> bool:
        return satisfies(self, open_at())

    def skills_beside(self, held: Container[int | None], words: Vocabulary) -> tuple[list[str], list[str]]:
        """The names of its skills that a person has, and of those that they lack. Hidden skills stay out."""
        shown = [entry for entry in map(words.entries.get, self.skills) if entry]
        matched = [skill.name for skill in shown if skill.id in held]
        return matched, [skill.name for skill in shown if skill.id not in held]


def _time(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def cards_of(job_ids: Collection[int]) -> dict[int, JobCard]:
    query = (
        "SELECT id, ref, title, company, location, salary_min, salary_max, salary_period, "
        f"{sql.document('employment_types')}, {sql.epoch('posted_at')}, {sql.epoch('ends_at')}, "
        f"{sql.spaced('skill_id', 'jobs_jobskill l WHERE l.job_id = j.id ORDER BY l.id')} "
        "FROM jobs_job j WHERE id IN ({})"
    )
    return {
        row[0]: JobCard._make(
            (*row, orjson.loads(types), _time(posted_at), _time(ends_at), list(map(int, skills.split())))
        )
        for *row, types, posted_at, ends_at, skills in sql.rows_in(query, job_ids)
    }
