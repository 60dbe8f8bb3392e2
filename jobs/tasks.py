"""Reading stored jobs again, after the vocabulary or a rule has changed."""

from celery import shared_task

from core.queue import SWEEP_SECONDS, enqueue
from jobs.extraction import reextract, stale_batches, train_extractor
from jobs.refresh import refresh_inferred


@shared_task
def refresh_jobs() -> None:
    refresh_inferred()


@shared_task
def reextract_batch(job_ids: list[int]) -> None:
    reextract(job_ids)


@shared_task
def reextract_stale_jobs() -> None:
    train_extractor()
    for batch in stale_batches():
        enqueue(reextract_batch.name, batch, expires=SWEEP_SECONDS)
