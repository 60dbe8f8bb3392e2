from celery import shared_task

from ingest import uploads


@shared_task
def load_uploads() -> None:
    uploads.load_next()
