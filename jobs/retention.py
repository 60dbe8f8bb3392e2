"""Deleting events that are older than KINDRED_EVENT_DAYS."""

from datetime import timedelta

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from accounts.records.batch import BATCH_SIZE
from jobs.models import Event


def drop_old_events() -> None:
    """While a job is open, what people decided about it stays, or it would be recommended to them again."""
    if settings.KINDRED_EVENT_DAYS <= 0:
        return
    now = timezone.now()
    no_longer_needed = Q(kind__in=[Event.Kind.VIEW, Event.Kind.SEARCH]) | Q(job__ends_at__lte=now)
    old = Event.objects.filter(no_longer_needed, at__lt=now - timedelta(days=settings.KINDRED_EVENT_DAYS))
    while batch := list(old.values_list("pk", flat=True)[:BATCH_SIZE]):
        Event.objects.filter(pk__in=batch).delete()
