"""Whether a worker is running."""

from datetime import datetime, timedelta

from django.db.models import Max
from django.utils import timezone

from core import leases
from core.models import Heartbeat, Lease

TIMEOUT = timedelta(minutes=5)


def beat() -> None:
    Heartbeat.objects.update_or_create(name="worker", defaults={"at": timezone.now()})


def last_seen() -> datetime | None:
    """A worker that is deep in a long task shows life by renewing its lease."""
    swept = Heartbeat.objects.aggregate(at=Max("at"))["at"]
    until = Lease.objects.aggregate(at=Max("until"))["at"]
    return max(swept, until - leases.TTL) if swept and until else swept


def is_silent() -> bool:
    seen = last_seen()
    return seen is None or seen < timezone.now() - TIMEOUT
