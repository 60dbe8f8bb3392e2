"""Periodic tasks. The queue may lose a task, so `sweep` finds pending work in the database."""

from typing import Any

from celery import shared_task
from celery.signals import worker_ready
from django.core.management import call_command

from core import heartbeat, outbox
from core.queue import SWEEP_SECONDS, enqueue
from ingest import uploads
from ingest.sources import schedule
from jobs.retention import drop_old_events
from jobs.tasks import reextract_stale_jobs, refresh_jobs
from recommender import tasks
from recommender.builds.kinds import enabled_recommenders
from recommender.builds.models import Recommender
from recommender.training import arms
from recommender.training.rebuild import recover


@shared_task
def sweep() -> None:
    """Runs every minute. It shares the mail's queue, so it does nothing slow."""
    outbox.wake_sender_if_due()
    enqueue(sweep_main_queue.name, expires=SWEEP_SECONDS)


@shared_task
def sweep_main_queue() -> None:
    """Enqueues the main queue's pending work, and shows that it has a worker."""
    heartbeat.beat()
    for name in enabled_recommenders():
        recover(name)
        if Recommender.named(name).pending_since:
            enqueue(tasks.rebuild_if_pending.name, name)
    enqueue(tasks.check_stored_builds.name, expires=SWEEP_SECONDS)
    uploads.sweep()
    reextract_stale_jobs()
    if "jobs" in enabled_recommenders():
        enqueue(refresh_jobs.name, expires=SWEEP_SECONDS)
        schedule.sweep()
        enqueue(tasks.measure_lists.name, expires=SWEEP_SECONDS)
        if arms.has_pending_work():
            enqueue(tasks.prepare_arms.name, expires=SWEEP_SECONDS)


@worker_ready.connect
def sweep_at_start(**kwargs: Any) -> None:
    enqueue(sweep.name)


@shared_task
def delete_expired_data() -> None:
    drop_old_events()
    call_command("clearsessions")
