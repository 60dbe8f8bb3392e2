"""Scores the job models on a site's own history: fitted on what came before a cut, judged on what came after."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import Any, TypeVar

import numpy as np

from recommender.engine.arrays import Mask, rows_of
from recommender.engine.jobs.build import JobBuild, JobRecommender, JobSettings
from recommender.engine.jobs.catalogue import first_seen
from recommender.engine.jobs.data import DAY, JobData
from recommender.engine.jobs.log import Log
from recommender.engine.jobs.past import PAGE, People
from recommender.engine.metrics import score_list, summarise

MOST_USERS = 1000
_TESTED_SHARE = 0.2
Table = TypeVar("Table")


def evaluate(data: JobData, settings: JobSettings, models: Sequence[str]) -> dict[str, dict[str, Any]]:
    """By model: each measure's `mean`, `low` and `high` at 10, the `users` tested, and the shares covered."""
    past, truth = split(data, settings)
    if len(truth) > MOST_USERS:
        truth = {user: truth[user] for user in np.random.default_rng(0).choice(list(truth), MOST_USERS, False).tolist()}
    recommender = JobRecommender(JobBuild.fit(past, settings))
    people = People(past, settings.history.latest)
    asked = [people.asking(user, past.now) for user in truth]
    open_jobs = int((past.jobs.closes_at > past.now).sum())
    report = {}
    for model in models:
        lists = [[pick.job for pick in recommender.recommend(model, *ask, settings)] for ask in asked]
        scores = [score_list(listed, wanted, PAGE) for listed, wanted in zip(lists, truth.values(), strict=True)]
        report[model] = {
            **{name: value._asdict() for name, value in summarise(scores).items()},
            "users": len(lists),
            "users_covered": sum(map(bool, lists)) / max(1, len(lists)),
            "jobs_covered": len(set().union(*lists)) / max(1, open_jobs),
        }
    return report


def split(data: JobData, settings: JobSettings) -> tuple[JobData, dict[int, set[int]]]:
    """What the models may know, and by user the new jobs that they then took up.

    The cut lies one horizon before the last event, or nearer if that would take much more than a fifth
    of the log. Where dates leave nothing to test, some users lose their latest job instead.
    """
    log = Log.of(data, settings.crawlers)
    touches = log.interest
    if not len(touches.at):
        return data, {}
    fifth = touches.at[int(len(touches.at) * (1 - _TESTED_SHARE))]
    latest = max(fifth, touches.at[-1] - settings.replay.horizon * DAY)
    cut = data.now - DAY * ((data.now - latest) // DAY + 1)
    past = before(data, cut)
    later = touches.between(cut, np.inf)
    users, jobs = log.users[later.people], data.jobs.ids[later.rows]
    known = np.isin(users, np.concatenate([past.events.users, past.searches.users, past.holdings.users]))
    tested = known & (rows_of(past.jobs.ids[past.jobs.closes_at > cut], jobs) >= 0)
    if 2 * len(later.at) > len(touches.at) or not tested.any():
        return _without_latest(data, log)
    truth: dict[int, set[int]] = {}
    for user, job in zip(users[tested].tolist(), jobs[tested].tolist(), strict=True):
        truth.setdefault(user, set()).add(job)
    return past, truth


def before(data: JobData, cut: float) -> JobData:
    """The site as it was at the cut. Wishes have no date, so they are left out."""
    jobs = _where(data.jobs, first_seen(data.jobs, data.events) <= cut)
    return replace(
        data,
        now=cut,
        jobs=replace(jobs, closes_at=np.where(jobs.closes_at > cut, np.inf, jobs.closes_at)),
        events=_where(data.events, data.events.at < cut),
        searches=_where(data.searches, data.searches.at < cut),
        holdings=_where(data.holdings, data.holdings.added_at < cut),
        wishes={},
    )


def _without_latest(data: JobData, log: Log) -> tuple[JobData, dict[int, set[int]]]:
    held = log.nth_latest(0).with_open_jobs(data.jobs.closes_at, data.now)
    held = held.where(np.random.default_rng(0).permutation(len(held.at))[:MOST_USERS])
    users, jobs = log.users[held.people], data.jobs.ids[held.rows]
    hidden = np.isin(data.events.users.astype(np.int64) << 32 | data.events.jobs, users.astype(np.int64) << 32 | jobs)
    truth = {user: {job} for user, job in zip(users.tolist(), jobs.tolist(), strict=True)}
    return replace(data, events=_where(data.events, ~hidden)), truth


def _where(table: Table, kept: Mask) -> Table:
    """The kept rows of a dataclass of columns."""
    columns = {
        name: list(compress(column, kept)) if isinstance(column, list) else column[kept]
        for name, column in vars(table).items()
    }
    return type(table)(**columns)
