from celery import shared_task

from ingest.sources import schedule


@shared_task
def sweep_sources() -> None:
    schedule.sweep()
