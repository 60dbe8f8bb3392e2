"""A generated past for the demo: the lists behind its views, people's onboarding, and two experiments.

No model made these lists. Each is drawn around the jobs that a person went on to open, and filled with other
open jobs, so the figures say nothing about the models named.
"""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import groupby
from typing import Any, NamedTuple
from uuid import UUID

import numpy as np
from django.db import connection, transaction
from numpy.random import Generator

from core import revisions
from core.db import sql
from core.queue import enqueue
from demo.world import World
from demo.world.calendar import HOUR
from recommender.engine.arrays import Floats
from recommender.engine.jobs.hybrid import PARTS
from recommender.experiments import lifecycle, rollup
from recommender.experiments.assignment import draw
from recommender.experiments.models import Arm, Enrolment, Experiment
from recommender.experiments.onboarding import WAYS

PAGE = 10
EARLIER_DAYS, RUNNING_DAYS = 28, 12
# Of first views: the share that came from a list, by model. The rest came from search.
FROM_A_LIST = {"ranker": 0.5, "hybrid": 0.4, "similar": 0.3}
SIMILAR_LISTS = 0.25  # of visits
ONBOARDED = 0.3  # of the people with skills
WAYS_OF_ADDING = (0.68, 0.22, 0.10)


class Visit(NamedTuple):
    user: int
    ref: str
    at: float
    views: dict[int, int]  # event ids by job


@transaction.atomic
def add(world: World) -> None:
    """Call it once the world's events are stored."""
    if Experiment.objects.exists():
        return
    rng, now = np.random.default_rng([world.seed, *b"history"]), _time(world.now)
    switch = now - timedelta(days=RUNNING_DAYS)
    earlier = _experiment("Ranker against hybrid", switch - timedelta(days=EARLIER_DAYS), "Hybrid", model="hybrid")
    running = _experiment("More varied lists", switch, "Fewer repeats", model="ranker", overrides={"lists.spacing": 30})
    _show_lists(rng, [running, earlier])
    _onboard(rng)
    rollup.roll_up()
    _read_daily(earlier, EARLIER_DAYS)
    Experiment.objects.filter(pk=earlier.pk).update(status=Experiment.Status.ENDED, ended_at=switch)
    earlier.arms.update(scores={})
    _read_daily(running, RUNNING_DAYS)
    revisions.advance(revisions.BUILDS)
    for name in ("jobs", "skills"):
        enqueue("recommender.tasks.evaluate", name)  # for the dashboard, once the worker is up


def _time(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def _experiment(name: str, began: datetime, challenger: str, **arm: Any) -> Experiment:
    experiment = Experiment.objects.create(
        name=name,
        question="Part of the demo. Its history is generated, and says nothing about the models.",
        salt=name[:32],
        created_at=began,
        started_at=began,
    )
    Arm.objects.create(experiment=experiment, name="Control", model="ranker")
    Arm.objects.create(experiment=experiment, name=challenger, **arm)
    return experiment


def _read_daily(experiment: Experiment, days: int) -> None:
    Experiment.objects.filter(pk=experiment.pk).update(status=Experiment.Status.RUNNING)
    for day in range(1, days + 1):
        lifecycle.take_reading(experiment, experiment.created_at + timedelta(days=day))


def _arm_at(visit: Visit, arms: dict[Experiment, list[Arm]]) -> Arm | None:
    for experiment, choices in arms.items():
        if experiment.created_at.timestamp() <= visit.at:
            return choices[draw(experiment.salt, visit.ref, [arm.weight for arm in choices])]
    return None


def _visits() -> Iterator[Visit]:
    """Each person's views, an hour at a time."""
    query = (
        f"SELECT u.id, u.ref, {sql.epoch('e.at')}, e.job_id, e.id FROM jobs_event e JOIN accounts_user u "
        "ON u.id = e.user_id WHERE e.kind = 'view' AND u.personalise ORDER BY u.id, e.at"
    )
    for _, group in groupby(sql.rows(query), lambda row: (row[0], row[2] // HOUR)):
        rows = list(group)
        yield Visit(rows[0][0], rows[0][1], rows[0][2] - 20, {row[3]: row[4] for row in reversed(rows)})


def _show_lists(rng: Generator, latest_first: list[Experiment]) -> None:
    arms = {experiment: list(experiment.arms.all()) for experiment in latest_first}
    jobs = np.array(sql.rows(f"SELECT id, {sql.epoch('posted_at')}, {sql.epoch('ends_at')} FROM jobs_job"))
    lists: list[tuple[Any, ...]] = []
    named: list[tuple[str, int]] = []
    joined: dict[tuple[int, int], Enrolment] = {}
    for visit in _visits():
        similar = rng.random() < SIMILAR_LISTS
        arm = None if similar else _arm_at(visit, arms)
        if arm and (arm.pk, visit.user) not in joined:
            joined[arm.pk, visit.user] = Enrolment(arm=arm, user_id=visit.user, at=_time(visit.at))
        model = "similar" if similar else arm.model if arm else "ranker"
        opened = [job for job in visit.views if rng.random() < FROM_A_LIST[model]][: PAGE // 2]
        page, list_id = _page(rng, opened, jobs, visit.at), UUID(bytes=rng.bytes(16), version=4).hex
        named += [(list_id, visit.views[job]) for job in opened]
        shown = "similar" if similar else "personal", model, None, arm and arm.pk, 1, sql.moment(_time(visit.at))
        sources = _sources(rng, model, len(page))
        lists.append((list_id, visit.user, *shown, False, " ".join(map(str, page)), " ".join(sources)))
    columns = "list_id user_id kind model build_id arm_id first_place at counted jobs sources"
    sql.insert_new("experiments_shownlist", columns.split(), lists)
    Enrolment.objects.bulk_create(joined.values())
    _update("UPDATE jobs_event SET list_id = %s WHERE id = %s", named)


def _page(rng: Generator, opened: list[int], jobs: Floats, at: float) -> list[int]:
    """Jobs that were open at the time, with those that the person opened put mostly near the top."""
    ids, posted_at, ends_at = jobs[rng.integers(len(jobs), size=10 * PAGE)].T
    others = dict.fromkeys(ids[(posted_at <= at) & (at < ends_at)].astype(int).tolist())
    page = [job for job in others if job not in opened][: PAGE - len(opened)]
    for job in opened:
        page.insert(rng.geometric(0.3) - 1, job)
    return page


def _sources(rng: Generator, model: str, places: int) -> list[str]:
    if model != "hybrid":
        return [model] * places
    parts = [part for part in PARTS if rng.random() < 0.7] or ["popular"]
    return [parts[place % len(parts)] for place in range(places)]


def _onboard(rng: Generator) -> None:
    """Some people picked their skills on the site, just before their first visit."""
    query = (
        f"SELECT user_id, MIN({sql.epoch('at')}) FROM jobs_event "
        "WHERE user_id IN (SELECT user_id FROM skills_userskill) GROUP BY user_id ORDER BY user_id"
    )
    people = {user: _time(at) for user, at in sql.rows(query) if rng.random() < ONBOARDED}
    times = [
        (sql.moment(at - timedelta(seconds=rng.lognormal(4.2, 0.7))), sql.moment(at), user)
        for user, at in people.items()
    ]
    _update("UPDATE accounts_user SET onboarding_started_at = %s, onboarded_at = %s WHERE id = %s", times)
    held = sql.rows_in("SELECT id, user_id FROM skills_userskill WHERE user_id IN ({}) ORDER BY id", people)
    ways = rng.choice([way.value for way in WAYS], len(held), p=WAYS_OF_ADDING).tolist()
    added = [(way, sql.moment(people[user]), holding) for way, (holding, user) in zip(ways, held, strict=True)]
    _update("UPDATE skills_userskill SET source = %s, added_at = %s WHERE id = %s", added)


def _update(query: str, rows: list[Any]) -> None:
    with connection.cursor() as cursor:
        cursor.executemany(query, rows)
