"""Jobs and events as the engine takes them, for a build and for a request alike."""

from collections.abc import Collection
from datetime import datetime, timedelta
from functools import cache
from itertools import islice
from typing import Any

import numpy as np
import orjson
from django.db.models import Case, FloatField, Q, When
from django.db.models.expressions import RawSQL
from django.utils import timezone
from scipy.sparse import csr_array

from accounts.models import User
from core import revisions
from core.db import sql
from core.db.arrays import read_columns
from core.encoder import site_encoder
from core.records.markup import plain_text
from jobs import filters as job_filters
from jobs.filters import JobFilters
from jobs.models import Job, posted_by
from jobs.pay.comparison import yearly
from jobs.rows import events_since, job_rows, job_skill_rows, searches_since
from recommender.engine.arrays import Ints
from recommender.engine.jobs.data import (
    UNKNOWN,
    EventKind,
    Events,
    Filters,
    JobData,
    JobTable,
    Level,
    Nearby,
    Searches,
    UserSkills,
    Workplace,
)
from skills.models import Skill, UserSkill
from skills.preferences import COLUMNS, StatedPreferences
from text.hashing import fingerprint

KIND_CODES = {kind.name.lower(): kind.value for kind in EventKind}
LEVEL_CODES = {level.name.lower(): level.value for level in Level}
WORKPLACE_CODES = {workplace.name.lower(): workplace.value for workplace in Workplace}
MAX_DESCRIPTION = 10_000  # what an advert is about is said early
_MAX_CLOSED_JOBS = 200_000  # bounds a build's memory; the latest are kept
_BLOCK = 5_000
_NEVER = 2e11


def engine_filters(filters: JobFilters) -> Filters:
    coded: dict[str, Any] = {
        "near": Nearby(*filters.near) if filters.near else None,
        "workplaces": tuple(WORKPLACE_CODES[name] for name in filters.workplaces),
        "levels": tuple(LEVEL_CODES[name] for name in filters.levels),
        "companies": tuple(map(company_code, filters.companies)),
    }
    return Filters(**filters._asdict() | coded)


def company_code(key: str) -> int:
    """What `JobTable.company_codes` has for a `company_key`."""
    return fingerprint(key) if key else 0


def wanted_filters(stated: StatedPreferences, places_revision: int | None = None) -> JobFilters:
    """The filters that a job passes if it states, and meets, all of those preferences but the titles."""
    given = {"employment_type": stated.employment_type, "workplace": stated.workplace, "level": stated.level}
    salary = yearly(stated.salary_min, stated.salary_period) if stated.salary_min else 0.0
    near = job_filters.Nearby.of(stated.location, stated.radius_km, places_revision)
    return JobFilters.of(given)._replace(salary=salary, near=near)


def job_data(days: int) -> JobData:
    """What a build learns from, with the events of the last `days`."""
    now = timezone.now()
    since = now - timedelta(days=days)
    opted_out = list(User.objects.filter(personalise=False).values_list("pk", flat=True))
    skill_names = dict(Skill.objects.not_hidden().values_list("pk", "name"))
    serials, *numbers, times = events_since(since, KIND_CODES)
    users, jobs, kinds = (column.astype(np.int64) for column in numbers)
    job_ids = _job_ids(now, since, named=set(np.unique(jobs).tolist()))
    kept = np.flatnonzero(np.isin(jobs, job_ids) & ~np.isin(users, opted_out))
    order = kept[np.lexsort((serials[kept], times[kept]))]
    times = np.minimum(times[order], now.timestamp())  # a sender's clock may run ahead
    return JobData(
        now=now.timestamp(),
        jobs=job_table(job_ids, now),
        events=Events(users[order], jobs[order], kinds[order].astype(np.int8), times),
        searches=_searches(since, set(opted_out)),
        user_skills=_user_skills(opted_out, list(skill_names)),
        preferences=_preferences(),
        skill_names=skill_names,
        encoder=site_encoder(),
    )


def _job_ids(now: datetime, since: datetime, named: set[int]) -> list[int]:
    ended = Job.objects.ended(now).annotate(is_recent=Q(ends_at__gt=since))
    rows = ended.order_by("-ends_at").values_list("pk", "is_recent").iterator()
    closed = (pk for pk, is_recent in rows if is_recent or pk in named)
    # A scheduled job joins the overlay in its time. One that was put off has a history.
    put_off = named.intersection(Job.objects.scheduled(now).ids())
    return [*Job.objects.open(now).ids(), *put_off, *islice(closed, _MAX_CLOSED_JOBS)]


def _searches(since: datetime, opted_out: set[int]) -> Searches:
    rows = [row for row in searches_since(since) if row[0] not in opted_out]
    users, texts, times = zip(*rows, strict=True) if rows else ((), (), ())
    return Searches(np.array(users, np.int64), list(texts), np.array(times, float))


def _user_skills(opted_out: list[int], not_hidden: list[int]) -> UserSkills:
    # An imported profile is as old as the history that came with it, not as the import.
    added_at = RawSQL(sql.epoch("added_at"), [], FloatField())
    since = Case(When(source=UserSkill.Source.IMPORT, then=0.0), default=added_at)
    table = read_columns(UserSkill.objects.annotate(since=since), "user_id", "skill_id", "since")
    users, skills = table[:2].astype(np.int64)
    kept = np.flatnonzero(~np.isin(users, opted_out) & np.isin(skills, not_hidden))
    order = kept[np.argsort(users[kept] << 32 | skills[kept], kind="stable")]
    return UserSkills(users[order], skills[order], table[2, order])


def _preferences() -> dict[int, Filters]:
    unstated: dict[str, object] = {
        "locations": [],
        "employment_types": [],
        "workplaces": [],
        "level": "",
        "salary_min": None,
    }
    users = User.objects.filter(personalise=True).exclude(**unstated)
    revision = revisions.current()[revisions.PLACES]

    @cache  # most users prefer what others do
    def shared(stated: StatedPreferences) -> Filters:
        return engine_filters(wanted_filters(stated, revision))

    rows = users.values("pk", *COLUMNS.values()).iterator()
    stated = ((row["pk"], StatedPreferences.from_columns(row)) for row in rows)
    return {pk: shared(each._replace(titles=(), hidden_companies=())) for pk, each in stated}


def job_table(job_ids: Collection[int], now: datetime | None = None) -> JobTable:
    """The models know only the past and present, so a scheduled job is given as closed."""
    now = now or timezone.now()
    rows, skills = [], [np.empty((0, 4), np.int64)]
    for block in sql.chunks(sorted(job_ids), _BLOCK):
        rows += [row._replace(description=plain_text(row.description)[:MAX_DESCRIPTION]) for row in job_rows(block)]
        skills.append(job_skill_rows(block))
    ids = np.array([row.pk for row in rows], np.int64)
    posted_at = np.array([row.posted_at for row in rows], float)
    ends_at = np.array([row.ends_at for row in rows], float)
    # SQLite gives times to the nearest millisecond.
    is_scheduled = posted_at > posted_by(now).timestamp() + 0.001
    ends_at[is_scheduled] = np.minimum(ends_at[is_scheduled], now.timestamp())
    owners, skill_ids, tagged, mentions = np.concatenate(skills).T

    def by_job(values: Ints) -> csr_array:
        kept, shape = values > 0, (len(ids), int(skill_ids.max(initial=0)) + 1)
        cells = ids.searchsorted(owners[kept]).astype(np.int32), skill_ids[kept].astype(np.int32)
        return csr_array((values[kept].astype(np.float32), cells), shape)

    @cache
    def kind_names(categories: str, types: str) -> str:
        return "\t".join([*orjson.loads(categories), *orjson.loads(types)])

    return JobTable(
        ids=ids,
        titles=[row.title for row in rows],
        companies=[row.company for row in rows],
        company_codes=np.array([company_code(row.company_key) for row in rows], np.int64),
        descriptions=[row.description for row in rows],
        locations=[row.location for row in rows],
        places=[row.place_key for row in rows],
        areas=[row.area_key for row in rows],
        points=np.array([(row.x, row.y, row.z) for row in rows], float).reshape(-1, 3),
        kind_keys=[row.kind_key for row in rows],
        kind_names=[kind_names(row.categories, row.employment_types) for row in rows],
        levels=np.array([LEVEL_CODES.get(row.level, UNKNOWN) for row in rows], np.int8),
        level_is_guess=np.array([row.level_basis == Job.Basis.USUAL for row in rows], bool),
        workplaces=np.array([WORKPLACE_CODES.get(row.workplace, UNKNOWN) for row in rows], np.int8),
        salaries=np.array([row.salary for row in rows], float),
        lowest_salaries=np.array([row.lowest_salary for row in rows], float),
        adverts=np.array([row.advert for row in rows], np.int64),
        posted_at=np.minimum(posted_at, now.timestamp()),
        ends_at=np.where(ends_at > _NEVER, np.inf, ends_at),
        tags=by_job(tagged),
        mentions=by_job(mentions),
    )
