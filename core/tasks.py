from celery import shared_task

from core import outbox


@shared_task
def send_due_mail() -> None:
    outbox.send_due()
