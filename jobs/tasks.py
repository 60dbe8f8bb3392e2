"""Extracting jobs' skills again after the vocabulary has changed."""

from celery import shared_task

from core.queue import SWEEP_SECONDS, enqueue
from jobs.extraction import reextract, stale_batches, train_extractor


@shared_task
def reextract_batch(job_ids: list[int]) -> None:
    reextract(job_ids)


@shared_task
def reextract_stale_jobs() -> None:
    train_extractor()
    for batch in stale_batches():
        enqueue(reextract_batch.name, batch, expires=SWEEP_SECONDS)
