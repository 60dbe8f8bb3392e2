"""Failures that Kindred recovered from, kept for a day for the dashboard."""

import logging
import socket
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from core.models import Incident

logger = logging.getLogger(__name__)

RETENTION = timedelta(days=1)


def record(kind: Incident.Kind, subject: str, detail: str) -> None:
    logger.error("%s %s", kind.label % {"subject": subject}, detail)
    Incident.objects.filter(at__lt=timezone.now() - RETENTION).delete()
    Incident.objects.create(kind=kind, subject=subject, detail=detail, host=socket.gethostname())


def recent() -> QuerySet[Incident]:
    return Incident.objects.filter(at__gte=timezone.now() - RETENTION)
