"""Celery's tasks. A task may be lost or run twice: the database says what is owed, and `sweep` finds it."""

import contextlib
from typing import Any

from celery import shared_task
from celery.signals import worker_ready
from django.core.management import call_command

from core import outbox
from core.queue import enqueue
from ingest import uploads
from jobs.extraction import reextract, stale_batches, train_extractor
from jobs.retention import drop_old_events
from recommender.builds import damage, leases
from recommender.builds.kinds import switched_on
from recommender.builds.models import Recommender
from recommender.builds.pending import owe_rebuild
from recommender.experiments import lifecycle, rollup
from recommender.training import arms
from recommender.training.evaluation import awaits_first_scores, run_evaluation
from recommender.training.rebuild import rebuild, recover

# A task that is still waiting by the next sweep is dropped, and sent afresh.
SWEEP_SECONDS = 60


@shared_task
def scheduled_rebuild(name: str) -> None:
    owe_rebuild(name)


@shared_task
def rebuild_if_owed(name: str) -> None:
    if Recommender.named(name).owed_at:
        with contextlib.suppress(leases.Busy):
            rebuild(name)
            if awaits_first_scores(name):
                enqueue(evaluate.name, name)


@shared_task
def evaluate(name: str) -> None:
    if name in switched_on():
        with contextlib.suppress(leases.Busy), leases.holding(f"evaluate {name}"):
            run_evaluation(name)


@shared_task
def check_stored_builds() -> None:
    with contextlib.suppress(leases.Busy), leases.holding("check stored builds"):
        for name in switched_on():
            damage.mend_stored_copy(name)


@shared_task
def reread_jobs(job_ids: list[int]) -> None:
    reextract(job_ids)


@shared_task
def reread_stale_jobs() -> None:
    train_extractor()
    for batch in stale_batches():
        enqueue(reread_jobs.name, batch, expires=SWEEP_SECONDS)


@shared_task
def measure_lists() -> None:
    # A backlog is taken in turns, so that a lone worker still gets to its other tasks.
    rollup.roll_up(seconds=30)
    lifecycle.read_if_due()


@shared_task
def prepare_arms() -> None:
    arms.prepare()


@shared_task
def load_uploads() -> None:
    uploads.load_next()


@shared_task
def drop_what_is_old() -> None:
    drop_old_events()
    call_command("clearsessions")


@shared_task
def sweep() -> None:
    """Runs every minute, and when a worker starts. It shares the mail's queue, so it does nothing slow."""
    if outbox.is_any_due():
        outbox.wake_sender()
    enqueue(sweep_main_queue.name, expires=SWEEP_SECONDS)


@shared_task
def sweep_main_queue() -> None:
    """Finds the work that is pending for the main queue, and shows that this queue has a worker."""
    leases.note_worker_alive()
    for name in switched_on():
        recover(name)
        if Recommender.named(name).owed_at:
            enqueue(rebuild_if_owed.name, name)
    enqueue(check_stored_builds.name, expires=SWEEP_SECONDS)
    uploads.sweep()
    reread_stale_jobs()
    if "jobs" in switched_on():
        enqueue(measure_lists.name, expires=SWEEP_SECONDS)
        if arms.work_is_owed():
            enqueue(prepare_arms.name, expires=SWEEP_SECONDS)


@worker_ready.connect
def sweep_at_start(**kwargs: Any) -> None:
    enqueue(sweep.name)
