"""Reads what the job models learn from."""

import itertools
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import cache
from typing import Any

import numpy as np
import orjson
from django.db.models import BooleanField, Case, ExpressionWrapper, FloatField, Q, When
from django.db.models.expressions import RawSQL
from django.utils import timezone

from accounts.models import User
from core.db import sql
from core.db.arrays import read_columns, read_numbers
from jobs.models import Job
from jobs.rows import events_since, searches_since
from recommender.datasets.jobs import KIND_CODES, job_table, preferences_of
from recommender.engine.arrays import Floats, Ints
from recommender.engine.jobs import evaluation
from recommender.engine.jobs.build import JobBuild, JobSettings
from recommender.engine.jobs.data import Events, Filters, JobData, Searches, UserSkills
from skills.models import Skill, UserSkill

# Bounds a build's memory on a site that has closed millions of jobs. The latest are kept.
MOST_CLOSED_JOBS = 200_000


def fit(settings: JobSettings) -> JobBuild:
    return JobBuild.fit(read_data(settings), settings)


def evaluate(settings: JobSettings, models: Sequence[str]) -> dict[str, dict[str, Any]]:
    return evaluation.evaluate(read_data(settings), settings, models)


def read_data(settings: JobSettings) -> JobData:
    now = timezone.now()
    since = now - timedelta(days=settings.history.days)
    opted_out = np.array(User.objects.filter(personalise=False).values_list("pk", flat=True), np.int64)
    events = events_since(since, KIND_CODES)
    ids = _job_ids(now, since, named=set(np.unique(events[2]).astype(np.int64).tolist()))
    return JobData(
        now=now.timestamp(),
        jobs=job_table(ids, now),
        events=_events(events, ids, opted_out, now),
        searches=_searches(since, opted_out),
        user_skills=_user_skills(opted_out),
        preferences=_preferences(),
        skill_names=dict(Skill.objects.not_hidden().values_list("pk", "name")),
    )


def _preferences() -> dict[int, Filters]:
    # Most users prefer what others do, so each wording is parsed and kept once.
    read = cache(lambda places, types: preferences_of(orjson.loads(places), orjson.loads(types)))
    columns = sql.document("locations"), sql.document("employment_types")
    query = f"SELECT id, {', '.join(columns)} FROM accounts_user WHERE personalise"
    stated = (row for block in sql.stream(query) for row in block if row[1:] != ("[]", "[]"))
    return {pk: read(places, types) for pk, places, types in stated}


def _job_ids(now: datetime, since: datetime, named: set[int]) -> list[int]:
    closed = (
        Job.objects.ended(now)
        .order_by("-ends_at")
        .values_list("pk", ExpressionWrapper(Q(ends_at__gt=since), BooleanField()))
    )
    wanted = (pk for pk, is_recent in closed.iterator() if is_recent or pk in named)
    # A scheduled job is laid over the build when its time comes. One that was put off has a history to learn from.
    put_off = named.intersection(Job.objects.scheduled(now).values_list("pk", flat=True))
    return [*Job.objects.open(now).values_list("pk", flat=True), *put_off, *itertools.islice(wanted, MOST_CLOSED_JOBS)]


def _events(table: Floats, job_ids: list[int], opted_out: Ints, now: datetime) -> Events:
    serial, at = table[0], table[4]
    users, jobs = table[1:3].astype(np.int64)
    kept = np.flatnonzero(np.isin(jobs, job_ids) & ~np.isin(users, opted_out))
    order = kept[np.lexsort((serial[kept], at[kept]))]
    # A sender's clock may run ahead of ours.
    return Events(users[order], jobs[order], table[3, order].astype(np.int8), np.minimum(at[order], now.timestamp()))


def _searches(since: datetime, opted_out: Ints) -> Searches:
    left_out = set(opted_out.tolist())
    rows = [row for row in searches_since(since) if row[0] not in left_out]
    return Searches(
        np.array([row[0] for row in rows], np.int64),
        [row[1] for row in rows],
        np.array([row[2] for row in rows], float),
    )


def _user_skills(opted_out: Ints) -> UserSkills:
    # A profile that was imported is as old as the history that came with it, not as the import.
    added_at = RawSQL(sql.epoch("added_at"), [], FloatField())
    since = Case(When(source=UserSkill.Source.IMPORT, then=0.0), default=added_at)
    table = read_columns(UserSkill.objects.annotate(since=since), "user_id", "skill_id", "since")
    users, skills = table[:2].astype(np.int64)
    shown = Skill.objects.not_hidden().values_list("pk", flat=True)
    kept = np.flatnonzero(~np.isin(users, opted_out) & np.isin(skills, list(shown)))
    order = kept[np.argsort(users[kept] * (skills.max(initial=0) + 1) + skills[kept], kind="stable")]
    return UserSkills(users[order], skills[order], table[2, order])
