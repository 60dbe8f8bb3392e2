"""Offline evaluation of the job models on a site's own log, by a temporal split."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from recommender.engine.arrays import sorted_positions
from recommender.engine.jobs.build import JobBuild, JobSettings
from recommender.engine.jobs.data import DAY, JobData, ListRequest, select
from recommender.engine.jobs.index.interactions import InteractionLog, pair_keys
from recommender.engine.jobs.index.jobs import first_seen
from recommender.engine.jobs.pipeline import JobRecommender
from recommender.engine.jobs.ranking.replay import PAGE, PastUsers
from recommender.engine.metrics import score_list, summarise

MAX_USERS = 1000
_TEST_SHARE = 0.2
Labels = dict[int, set[int]]  # by user: the new jobs that they went on to interact with


def evaluate(data: JobData, settings: JobSettings, models: Sequence[str]) -> dict[str, dict[str, Any]]:
    """By model: each measure's mean and interval at 10, the users tested, and coverage."""
    past, labels = split(data, settings)
    tested = list(labels)
    if len(tested) > MAX_USERS:
        tested = np.random.default_rng(0).choice(tested, MAX_USERS, False).tolist()
    recommender = JobRecommender(JobBuild.fit(past, settings))
    past_users, request = PastUsers(past, settings.history.latest), ListRequest(past.now, PAGE)
    users = {user: past_users.at(user, past.now) for user in tested}
    open_jobs = int((past.jobs.ends_at > past.now).sum())
    report = {}
    for model in models:
        lists, scores = [], []
        for user, context in users.items():
            page = recommender.recommend(model, context, request, settings)
            lists.append([listed.job for listed in page])
            scores.append(score_list(lists[-1], labels[user], PAGE))
        report[model] = {
            **{name: value._asdict() for name, value in summarise(scores).items()},
            "users": len(lists),
            "users_covered": sum(map(bool, lists)) / max(1, len(lists)),
            "jobs_covered": len(set().union(*lists)) / max(1, open_jobs),
        }
    return report


def split(data: JobData, settings: JobSettings) -> tuple[JobData, Labels]:
    """What the models may know, and what they should find.

    The cut lies one horizon before the last event, or nearer if that would take much
    more than a fifth of the log. Where that leaves nothing to test, it is leave-last-out.
    """
    log = InteractionLog.of(data, settings.crawlers)
    times = log.interactions.at
    if not len(times):
        return data, {}
    last_fifth = times[int(len(times) * (1 - _TEST_SHARE))]
    latest = max(last_fifth, times[-1] - settings.replay.horizon * DAY)
    cut = data.now - DAY * ((data.now - latest) // DAY + 1)
    past, later = before(data, cut), log.interactions.between(cut, np.inf)
    users, jobs = log.users[later.users], data.jobs.ids[later.rows]
    known = np.concatenate([past.events.users, past.searches.users, past.user_skills.users])
    open_jobs = past.jobs.ids[past.jobs.ends_at > cut]
    tested = np.isin(users, known) & (sorted_positions(open_jobs, jobs) >= 0)
    if 2 * len(later.at) > len(times) or not tested.any():
        return _leave_last_out(data, log)
    labels: Labels = {}
    for user, job in zip(users[tested].tolist(), jobs[tested].tolist(), strict=True):
        labels.setdefault(user, set()).add(job)
    return past, labels


def before(data: JobData, cut: float) -> JobData:
    """The site as it was at the cut. Preferences have no date, so they are left out."""
    jobs = select(data.jobs, np.flatnonzero(first_seen(data.jobs, data.events) <= cut))
    jobs = replace(jobs, ends_at=np.where(jobs.ends_at > cut, np.inf, jobs.ends_at))
    events = select(data.events, np.flatnonzero(data.events.at < cut))
    searches = select(data.searches, np.flatnonzero(data.searches.at < cut))
    skills = select(data.user_skills, np.flatnonzero(data.user_skills.at < cut))
    return JobData(cut, jobs, events, searches, skills, skill_names=data.skill_names, encoder=data.encoder)


def _leave_last_out(data: JobData, log: InteractionLog) -> tuple[JobData, Labels]:
    held_out = log.hold_out(0).on_open_jobs(data.jobs.ends_at, data.now)
    sample = np.random.default_rng(0).permutation(len(held_out.at))[:MAX_USERS]
    users, jobs = log.users[held_out.users[sample]], data.jobs.ids[held_out.rows[sample]]
    hidden = np.isin(pair_keys(data.events.users, data.events.jobs), pair_keys(users, jobs))
    labels = {user: {job} for user, job in zip(users.tolist(), jobs.tolist(), strict=True)}
    return replace(data, events=select(data.events, np.flatnonzero(~hidden))), labels
