"""A generated past for the demo: the impressions behind its views, onboarding, and two experiments.

No model made these lists. Each is drawn around the jobs that a person went on to open, and filled with other
open jobs, so the figures say nothing about the models named.
"""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import groupby
from typing import Any
from uuid import UUID

import numpy as np
from django.db import transaction
from django.db.models import Min, OuterRef
from numpy.random import Generator

from accounts.models import User
from core import revisions
from core.queue import enqueue
from core.records.batch import BATCH_SIZE
from demo.world import World
from demo.world.calendar import HOUR
from jobs.models import Event, Job
from recommender.engine.arrays import Floats
from recommender.engine.jobs.baselines.hybrid import PARTS
from recommender.experiments import lifecycle, rollup
from recommender.experiments.assignment import bucket
from recommender.experiments.models import Arm, Enrolment, Experiment, Impression
from recommender.experiments.onboarding import SKILL_SOURCES
from skills.models import UserSkill

PAGE_SIZE = 10
EARLIER_DAYS, RUNNING_DAYS = 28, 12
# Of first views: the share that came from a list, by model. The rest came from search.
CLICK_SHARES = {"ranker": 0.5, "hybrid": 0.4, "similar": 0.3}
SIMILAR_LISTS = 0.25  # of sessions
ONBOARDED = 0.3  # of the people with skills
SOURCE_SHARES = (0.68, 0.22, 0.10)


@transaction.atomic
def add(world: World) -> None:
    """Call it once the world's events are stored."""
    if Experiment.objects.exists():
        return
    rng = world.rng("history")
    switch = datetime.fromtimestamp(world.now, UTC) - timedelta(days=RUNNING_DAYS)
    earlier = _experiment("Ranker against hybrid", switch - timedelta(days=EARLIER_DAYS), "Hybrid", model="hybrid")
    running = _experiment("More varied lists", switch, "Fewer repeats", model="ranker", overrides={"lists.spacing": 30})
    _add_impressions(rng, [running, earlier])
    _onboard(rng)
    rollup.roll_up()
    _read_daily(earlier, EARLIER_DAYS)
    Experiment.objects.filter(pk=earlier.pk).update(status=Experiment.Status.ENDED, ended_at=switch)
    earlier.arms.update(scores={})
    _read_daily(running, RUNNING_DAYS)
    revisions.advance(revisions.BUILDS)
    for name in ("jobs", "skills"):
        enqueue("recommender.tasks.evaluate", name)  # for the dashboard, once the worker is up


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


def _arm_of(user: User, at: datetime, arms: dict[Experiment, list[Arm]]) -> Arm | None:
    for experiment, choices in arms.items():
        if experiment.created_at <= at:
            return choices[bucket(experiment.salt, user.ref, [arm.weight for arm in choices])]
    return None


def _sessions() -> Iterator[tuple[User, datetime, dict[Any, Event]]]:
    """Each user's views, an hour at a time: when the list was shown, and each job's first view."""
    users = User.objects.filter(personalise=True).in_bulk()
    views = Event.objects.filter(kind="view", user__personalise=True).order_by("user", "at", "pk")
    for (user, _), group in groupby(views, lambda view: (view.user_id, view.at.timestamp() // HOUR)):
        hour = list(group)
        shown_at = hour[0].at - timedelta(seconds=20)
        yield users[user], shown_at, {view.job_id: view for view in reversed(hour)}


def _add_impressions(rng: Generator, latest_first: list[Experiment]) -> None:
    arms = {experiment: list(experiment.arms.all()) for experiment in latest_first}
    dates = Job.objects.order_by("pk").values_list("pk", "posted_at", "ends_at")
    jobs = np.array([(pk, start.timestamp(), end.timestamp()) for pk, start, end in dates])
    impressions, clicks, enrolments = [], [], []
    for user, at, views in _sessions():
        is_similar = rng.random() < SIMILAR_LISTS
        arm = None if is_similar else _arm_of(user, at, arms)
        if arm:
            enrolments.append(Enrolment(arm=arm, user=user, at=at))
        model = "similar" if is_similar else arm.model if arm else "ranker"
        opened = [job for job in views if rng.random() < CLICK_SHARES[model]][: PAGE_SIZE // 2]
        page = _page(rng, opened, jobs, at.timestamp())
        impression = Impression(
            list_id=UUID(bytes=rng.bytes(16), version=4),
            user=user,
            kind="similar" if is_similar else "personal",
            model=model,
            arm_id=arm.pk if arm else None,
            first_position=1,
            at=at,
            jobs=" ".join(map(str, page)),
            sources=" ".join(_sources(rng, model, len(page))),
        )
        impressions.append(impression)
        for job in opened:
            views[job].list_id = impression.list_id
            clicks.append(views[job])
    Impression.objects.bulk_create(impressions, BATCH_SIZE)
    Enrolment.objects.bulk_create(enrolments, BATCH_SIZE, ignore_conflicts=True)  # the first stays
    # An upsert, since `bulk_update` takes several times as long.
    Event.objects.bulk_create(
        clicks, BATCH_SIZE, update_conflicts=True, update_fields=["list_id"], unique_fields=["id"]
    )


def _page(rng: Generator, opened: list[int], jobs: Floats, at: float) -> list[int]:
    """Jobs that were open at the time, with those that the person opened put mostly near the top."""
    ids, posted_at, ends_at = jobs[rng.integers(len(jobs), size=10 * PAGE_SIZE)].T
    others = dict.fromkeys(ids[(posted_at <= at) & (at < ends_at)].astype(int).tolist())
    page = [job for job in others if job not in opened][: PAGE_SIZE - len(opened)]
    for job in opened:
        page.insert(rng.geometric(0.3) - 1, job)
    return page


def _sources(rng: Generator, model: str, places: int) -> list[str]:
    if model != "hybrid":
        return [model] * places
    parts = [part for part in PARTS if rng.random() < 0.7] or ["popular"]
    return [parts[place % len(parts)] for place in range(places)]


def _onboard(rng: Generator) -> None:
    """Some users picked their skills on the site, just before their first event."""
    events = Event.objects.filter(user__in=UserSkill.objects.values("user"))
    first_events = events.values_list("user").annotate(Min("at")).order_by("user")
    onboarded = {user: at for user, at in first_events if rng.random() < ONBOARDED}
    for user, at in onboarded.items():
        started_at = at - timedelta(seconds=rng.lognormal(4.2, 0.7))
        User.objects.filter(pk=user).update(onboarding_started_at=started_at, onboarded_at=at)
    skills = UserSkill.objects.filter(user__in=onboarded).order_by("pk")
    skills.update(added_at=User.objects.filter(pk=OuterRef("user")).values("onboarded_at"))
    ids = np.array(skills.values_list("pk", flat=True))
    sources = rng.choice(len(SKILL_SOURCES), len(ids), p=SOURCE_SHARES)
    for number, source in enumerate(SKILL_SOURCES):
        UserSkill.objects.filter(pk__in=ids[sources == number].tolist()).update(source=source)
