"""Reads what the job models learn from."""

import itertools
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

import numpy as np
from django.db.models import Q
from django.utils import timezone

from accounts.models import User
from accounts.records import sql
from jobs.models import Job
from recommender.builds.job_rows import KIND_CODES, job_table, wishes_of
from recommender.engine.arrays import Floats, Ints
from recommender.engine.jobs import evaluation
from recommender.engine.jobs.build import JobBuild, JobSettings
from recommender.engine.jobs.data import Events, Holdings, JobData, Searches
from skills.models import Skill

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
    events = _numbers(_events_query(), [sql.moment(since)], 5)
    ids = _job_ids(now, since, named=set(np.unique(events[:, 2]).astype(np.int64).tolist()))
    return JobData(
        now=now.timestamp(),
        jobs=job_table(ids),
        events=_events(events, ids, opted_out, now),
        searches=_searches(since, opted_out),
        holdings=_holdings(opted_out),
        wishes={
            pk: wishes_of(places, types)
            for pk, places, types in User.objects.filter(personalise=True)
            .exclude(Q(locations=[], employment_types=[]))
            .values_list("pk", "locations", "employment_types")
            .iterator()
        },
        skill_names=dict(Skill.objects.exclude(status=Skill.Status.HIDDEN).values_list("pk", "name")),
    )


def _numbers(query: str, params: Sequence[Any], width: int) -> Floats:
    blocks = [np.fromiter(itertools.chain.from_iterable(block), float) for block in sql.stream(query, params)]
    return np.concatenate([np.empty(0), *blocks]).reshape(-1, width)


def _events_query() -> str:
    code = " ".join(f"WHEN '{kind}' THEN {number}" for kind, number in KIND_CODES.items())
    return (
        f"SELECT id, user_id, job_id, CASE kind {code} END, {sql.epoch('at')} "
        "FROM jobs_event WHERE at >= %s AND kind <> 'search'"
    )


def _job_ids(now: datetime, since: datetime, named: set[int]) -> list[int]:
    closed = Job.objects.filter(ends_at__lte=now).order_by("-ends_at").values_list("pk", Q(ends_at__gt=since))
    wanted = (pk for pk, is_recent in closed.iterator() if is_recent or pk in named)
    return [*Job.objects.open(now).values_list("pk", flat=True), *itertools.islice(wanted, MOST_CLOSED_JOBS)]


def _events(table: Floats, job_ids: list[int], opted_out: Ints, now: datetime) -> Events:
    serial, users, jobs, kinds = (table[:, column].astype(np.int64) for column in range(4))
    kept = np.flatnonzero(np.isin(jobs, job_ids) & ~np.isin(users, opted_out))
    order = kept[np.lexsort((serial[kept], table[kept, 4]))]
    # A sender's clock may run ahead of ours.
    return Events(users[order], jobs[order], kinds[order].astype(np.int8), np.minimum(table[order, 4], now.timestamp()))


def _searches(since: datetime, opted_out: Ints) -> Searches:
    query = (
        f"SELECT user_id, query, {sql.epoch('at')} FROM jobs_event WHERE at >= %s AND kind = 'search' ORDER BY at, id"
    )
    left_out = set(opted_out.tolist())
    rows = [row for block in sql.stream(query, [sql.moment(since)]) for row in block if row[0] not in left_out]
    return Searches(
        np.array([row[0] for row in rows], np.int64),
        [row[1] for row in rows],
        np.array([row[2] for row in rows], float),
    )


def _holdings(opted_out: Ints) -> Holdings:
    # A profile that was imported is as old as the history that came with it, not as the import.
    added_at = f"CASE WHEN source = 'import' THEN 0 ELSE {sql.epoch('added_at')} END"
    table = _numbers(f"SELECT user_id, skill_id, {added_at} FROM skills_userskill", [], 3)
    users, skills = table[:, 0].astype(np.int64), table[:, 1].astype(np.int64)
    shown = Skill.objects.exclude(status=Skill.Status.HIDDEN).values_list("pk", flat=True)
    kept = np.flatnonzero(~np.isin(users, opted_out) & np.isin(skills, list(shown)))
    order = kept[np.lexsort((skills[kept], users[kept]))]
    return Holdings(users[order], skills[order], table[order, 2])
