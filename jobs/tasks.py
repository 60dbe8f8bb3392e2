from celery import shared_task

from jobs import applications


@shared_task
def mail_application(pk: int) -> None:
    applications.mail_application(pk)
