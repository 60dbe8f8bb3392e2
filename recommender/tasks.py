"""The recommenders' tasks. Each may be lost or run twice: `ops.tasks.sweep` finds what is pending."""

import contextlib

from celery import shared_task

from core import leases
from core.queue import enqueue
from recommender.builds import damage
from recommender.builds.kinds import enabled_recommenders
from recommender.builds.models import Recommender
from recommender.builds.pending import request_rebuild
from recommender.experiments import lifecycle, rollup
from recommender.training import arms
from recommender.training.evaluation import awaits_first_scores, run_evaluation
from recommender.training.rebuild import rebuild


@shared_task
def scheduled_rebuild(name: str) -> None:
    request_rebuild(name)


@shared_task
def rebuild_if_pending(name: str) -> None:
    if Recommender.named(name).pending_since:
        with contextlib.suppress(leases.Busy):
            rebuild(name)
            if awaits_first_scores(name):
                enqueue(evaluate.name, name)


@shared_task
def evaluate(name: str) -> None:
    if name in enabled_recommenders():
        with contextlib.suppress(leases.Busy), leases.acquire(f"evaluate {name}"):
            run_evaluation(name)


@shared_task
def check_stored_builds() -> None:
    with contextlib.suppress(leases.Busy), leases.acquire("check stored builds"):
        for name in enabled_recommenders():
            damage.repair_stored_copy(name)


@shared_task
def measure_lists() -> None:
    # The time limit lets a lone worker get to its other tasks during a backlog.
    rollup.roll_up(seconds=30)
    lifecycle.read_if_due()


@shared_task
def prepare_arms() -> None:
    arms.prepare()
