"""Reading stored jobs again: after the vocabulary or a rule has changed, and with the encoder."""

import contextlib

from celery import shared_task

from core import leases
from core.queue import SWEEP_SECONDS, enqueue
from jobs.reextraction import reextract, refine_pending, stale_batches, train_extractor
from jobs.refresh import refresh_inferred

REFINE_SECONDS = 30  # of each sweep's minute, so that a lone worker gets to its builds


@shared_task
def refresh_jobs() -> None:
    refresh_inferred()


@shared_task
def reextract_batch(job_ids: list[int]) -> None:
    reextract(job_ids)


@shared_task
def refine_jobs() -> None:
    with contextlib.suppress(leases.Busy), leases.acquire("refine jobs"):
        refine_pending(REFINE_SECONDS)


@shared_task
def reextract_stale_jobs() -> None:
    train_extractor()
    for batch in stale_batches():
        enqueue(reextract_batch.name, batch, expires=SWEEP_SECONDS)
    enqueue(refine_jobs.name, expires=SWEEP_SECONDS)
