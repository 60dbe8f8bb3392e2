"""Asking a worker for work that the database already records as pending."""

import logging
from typing import Any

from celery import current_app
from django.db import transaction
from kombu.exceptions import OperationalError

logger = logging.getLogger(__name__)


def enqueue(task: str, *args: Any) -> None:
    """Sends a task once the transaction commits. If the queue is down, the regular sweep finds the work."""

    def send() -> None:
        try:
            current_app.send_task(task, args)
        except (OperationalError, OSError):
            logger.warning("The queue did not take %s; the sweep will.", task)

    transaction.on_commit(send)
