"""Deleting events that are older than KINDRED_EVENT_DAYS."""

from datetime import timedelta

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from core.records.batch import BATCH_SIZE
from jobs.models import Event

# A job that was closed by mistake, or has just expired, may be reopened. Its applications wait for that this long.
GRACE_PERIOD = timedelta(days=30)


def drop_old_events() -> None:
    """What people decided about a job stays while it is open or may return, or it would be recommended again."""
    if settings.KINDRED_EVENT_DAYS <= 0:
        return
    now = timezone.now()
    ended_by = now - GRACE_PERIOD
    # A record can put the expiry years back, so the grace also runs from when it did so.
    long_ended = Q(job__ends_at__lte=ended_by) & ~Q(job__closed_at__gt=ended_by)
    no_longer_needed = Q(kind__in=[Event.Kind.VIEW, Event.Kind.SEARCH]) | long_ended
    cutoff = now - timedelta(days=settings.KINDRED_EVENT_DAYS)
    old = Event.objects.filter(no_longer_needed, at__lt=cutoff)
    while batch := list(old.values_list("pk", flat=True)[:BATCH_SIZE]):
        old.filter(pk__in=batch).delete()
