"""Leases: locks with an expiry, which keep processes on any host from the same work."""

import contextlib
import os
import secrets
import socket
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

import psutil
from django.db import Error as DatabaseError
from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from core.models import Lease

TTL = timedelta(seconds=60)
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
        """False if it expired and another took it. Call it in the transaction that publishes the work."""
        return bool(self._row().update(until=timezone.now() + TTL))

    def release(self) -> None:
        self._row().delete()


def _is_active(lease: Lease) -> bool:
    """On the holder's own host, its death is known without waiting for the lease to expire."""
    if lease.until <= timezone.now():
        return False
    host, pid, _ = lease.holder.rsplit(" ", 2)
    return host != socket.gethostname() or _is_alive(int(pid))


def _is_alive(pid: int) -> bool:
    """A killed process whose parent died too keeps its id until init reaps it, which in a container may be never."""
    try:
        return bool(psutil.Process(pid).status() != psutil.STATUS_ZOMBIE)
    except psutil.NoSuchProcess:
        return False
    except psutil.AccessDenied:
        return True


@contextlib.contextmanager
def acquire(name: str) -> Iterator[Claim]:
    """Holds the lease for the block, however long that takes. Raises `Busy` if another does."""
    claim = Claim(name, f"{socket.gethostname()} {os.getpid()} {secrets.token_hex(8)}")
    values = {"holder": claim.holder, "until": timezone.now() + TTL}
    with transaction.atomic():
        locked = Lease.objects.select_for_update()
        lease, created = locked.get_or_create(name=name, defaults=values)
        if not created and _is_active(lease):
            raise Busy(name)
        Lease.objects.filter(name=name).update(**values)
    done = threading.Event()
    threading.Thread(target=_keep_alive, args=(claim, done), daemon=True).start()
    try:
        yield claim
    finally:
        done.set()
        with contextlib.suppress(DatabaseError):
            claim.release()


def _keep_alive(claim: Claim, done: threading.Event) -> None:
    while not done.wait(RENEW_EVERY_SECONDS):
        with contextlib.suppress(DatabaseError):
            claim.renew()
        connection.close()
