"""Keeps two processes, on any hosts, from doing the same work at once."""

import contextlib
import os
import secrets
import socket
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

from django.db import Error as DatabaseError
from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from core.models import Lease

TERM = timedelta(seconds=60)
RENEW_EVERY_SECONDS = 10


class Busy(Exception):
    """Another process holds the lease."""


@dataclass(frozen=True)
class Claim:
    name: str
    holder: str

    def _row(self) -> QuerySet[Lease]:
        return Lease.objects.filter(name=self.name, holder=self.holder)

    def renew(self) -> bool:
        """False if it lapsed and another took it. Call it in the transaction that publishes the work."""
        return bool(self._row().update(until=timezone.now() + TERM))

    def release(self) -> None:
        self._row().delete()


def _stands(lease: Lease) -> bool:
    """On the holder's own host, its death is known without waiting for the term to end."""
    if lease.until <= timezone.now():
        return False
    host, pid, _ = lease.holder.rsplit(" ", 2)
    if host == socket.gethostname():
        try:
            os.kill(int(pid), 0)
        except ProcessLookupError:
            return False
        except PermissionError:
            pass
    return True


@contextlib.contextmanager
def holding(name: str) -> Iterator[Claim]:
    """Holds the lease for the block, however long that takes. Raises `Busy` if another does."""
    claim = Claim(name, f"{socket.gethostname()} {os.getpid()} {secrets.token_hex(8)}")
    terms = {"holder": claim.holder, "until": timezone.now() + TERM}
    with transaction.atomic():
        lease, created = Lease.objects.select_for_update().get_or_create(name=name, defaults=terms)
        if not created and _stands(lease):
            raise Busy(name)
        Lease.objects.filter(name=name).update(**terms)
    done = threading.Event()
    threading.Thread(target=_keep, args=(claim, done), daemon=True).start()
    try:
        yield claim
    finally:
        done.set()
        with contextlib.suppress(DatabaseError):
            claim.release()


def _keep(claim: Claim, done: threading.Event) -> None:
    while not done.wait(RENEW_EVERY_SECONDS):
        with contextlib.suppress(DatabaseError):
            claim.renew()
        connection.close()
