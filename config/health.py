"""Probes for a load balancer or an orchestrator. They need no key."""

from django.db import DatabaseError, InterfaceError
from django.http import HttpRequest, JsonResponse

from accounts.records import revisions


def healthz(request: HttpRequest) -> JsonResponse:
    """The process can take requests."""
    return JsonResponse({"status": "ok"})


def readyz(request: HttpRequest) -> JsonResponse:
    """The database answers too. The queue is not asked: lists and pages work without it."""
    try:
        revisions.current()
    except (DatabaseError, InterfaceError):
        return JsonResponse({"status": "the database is not available"}, status=503)
    return JsonResponse({"status": "ok"})
