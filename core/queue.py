"""Asking a worker for work that the database already records as pending."""

import logging
from typing import Any

from celery import current_app
from django.db import transaction
from kombu.exceptions import OperationalError

logger = logging.getLogger(__name__)

MAIN_QUEUE = "celery"
# Mail and the sweep have a queue and a worker process of their own, so that they never wait behind a build.
MAIL_QUEUE = "mail"
# A task that is still waiting by the next sweep is dropped, and enqueued afresh.
SWEEP_SECONDS = 60


def enqueue(task: str, *args: Any, expires: float | None = None) -> None:
    """Sends a task once the transaction commits. If the queue is down, the regular sweep finds the work."""

    def send() -> None:
        try:
            current_app.send_task(task, args, expires=expires)
        except (OperationalError, OSError) as error:
            logger.warning("The queue did not take %s; the sweep will. %s", task, error)

    transaction.on_commit(send)
