"""The transactional outbox: mail is stored with the change that causes it, and a worker sends it.

A row's `due_at` says that its mail is pending. The queue only wakes the worker, so no mail is lost with the queue.
"""

import logging
import smtplib
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import timedelta
from email.utils import parseaddr
from typing import Any, Generic, TypeVar
from uuid import UUID

from django.conf import settings
from django.core.exceptions import ObjectDoesNotExist
from django.core.mail import EmailMessage, get_connection
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from core.models import MAX_ERROR, OutboxEntry
from core.queue import enqueue

logger = logging.getLogger(__name__)
Entry = TypeVar("Entry", bound=OutboxEntry)

# The wait doubles after each attempt, so a mail is given up after about a day and a half.
FIRST_BACKOFF = timedelta(minutes=2)
MAX_ATTEMPTS = 11
# A backlog is sent in turns, so that the worker's other tasks and the other outboxes get theirs.
SECONDS_PER_TURN = 5


class Undeliverable(Exception):
    """No later attempt can succeed. The message says why."""


@dataclass(frozen=True)
class Outbox(Generic[Entry]):
    model: type[Entry]
    compose: Callable[[Entry], EmailMessage]  # may raise Undeliverable
    # Each is given the entry's row once the mail is no longer pending.
    on_sent: Callable[[QuerySet[Entry]], object] = lambda row: None
    on_failed: Callable[[QuerySet[Entry]], object] = lambda row: None

    @property
    def entries(self) -> QuerySet[Entry]:
        return self.model._default_manager.all()

    def due(self) -> QuerySet[Entry]:
        return self.entries.filter(due_at__lte=timezone.now()).order_by("due_at")


REGISTRY: list[Outbox[Any]] = []  # each app adds its own


def wake_sender() -> None:
    enqueue("core.tasks.send_due_mail")


def wake_sender_if_due() -> None:
    if any(outbox.due().exists() for outbox in REGISTRY):
        wake_sender()


def latest_error() -> str:
    """Why some pending mail has not gone yet, or nothing."""
    for outbox in REGISTRY:
        failing = outbox.entries.exclude(due_at=None).exclude(error="")
        if entry := failing.order_by("due_at").last():
            return str(entry.error)
    return ""


def message_id(key: UUID) -> dict[str, str]:
    """A header that is the same on every attempt, so that a mailbox drops the copy that a killed worker may cause."""
    domain = parseaddr(settings.DEFAULT_FROM_EMAIL)[1].rpartition("@")[2]
    return {"Message-ID": f"<{key.hex}@{domain}>"}


def send_due() -> None:
    """Makes one attempt at each mail that is due, over one connection."""
    with closing(_Sender()) as sender:
        for outbox in REGISTRY:
            for entry in _claimed(outbox):
                _attempt(outbox, entry, sender)
    wake_sender_if_due()


def _claimed(outbox: Outbox[Entry]) -> Iterator[Entry]:
    """Each one's next attempt is put off before this one: two workers cannot both send, and a killed one is retried."""
    deadline = time.monotonic() + SECONDS_PER_TURN
    while time.monotonic() < deadline and (entry := outbox.due().first()):
        retry_at = timezone.now() + FIRST_BACKOFF * 2**entry.attempts
        if outbox.due().filter(pk=entry.pk).update(attempts=F("attempts") + 1, due_at=retry_at):
            yield entry


def _attempt(outbox: Outbox[Entry], entry: Entry, sender: "_Sender") -> None:
    row = outbox.entries.filter(pk=entry.pk)
    try:
        sender.send(outbox.compose(entry))
    except ObjectDoesNotExist:
        return  # its user has just been erased
    except (Undeliverable, OSError, ValueError) as error:
        logger.warning("A mail was not sent: %s", type(error).__name__)
        row.update(error=str(error)[:MAX_ERROR] or type(error).__name__)
        if _is_final(error) or entry.attempts + 1 >= MAX_ATTEMPTS:
            with transaction.atomic():
                row.update(due_at=None)
                outbox.on_failed(row)
    else:
        with transaction.atomic():
            row.update(sent_at=timezone.now(), due_at=None, error="")
            outbox.on_sent(row)


def _is_final(error: Exception) -> bool:
    """Whether this mail was refused for good. A refused sign-in or sender is the site's fault, and can be mended."""
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return all(code >= 500 for code, _reply in error.recipients.values())
    if isinstance(error, smtplib.SMTPDataError):
        return error.smtp_code >= 500
    return not isinstance(error, OSError)


class _Sender:
    """A connection to the mail server. One that cannot be opened is not waited for again for each mail."""

    def __init__(self) -> None:
        self._connection = get_connection()
        self._unreachable: OSError | None = None

    def send(self, message: EmailMessage) -> None:
        if self._unreachable:
            raise self._unreachable
        try:
            self._connection.open()
        except OSError as error:
            self._unreachable = error
            raise
        try:
            self._connection.send_messages([message])
        except OSError:
            self.close()
            raise

    def close(self) -> None:
        # What was accepted stays sent, however the farewell goes.
        with suppress(OSError):
            self._connection.close()
