"""Probes for a load balancer or an orchestrator."""

from collections.abc import Callable

from django.db import DatabaseError, InterfaceError
from django.http import HttpRequest, HttpResponse, JsonResponse

from core import revisions

View = Callable[[HttpRequest], HttpResponse]


def answer_probes(get_response: View) -> View:
    """A middleware, since a probe comes to a bare address over plain HTTP, which the site itself refuses."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path not in ("/healthz", "/readyz"):
            return get_response(request)
        try:
            if request.path == "/readyz":
                revisions.current()  # not the queue: lists and pages work without it
        except (DatabaseError, InterfaceError):
            return JsonResponse({"status": "the database is not available"}, status=503)
        return JsonResponse({"status": "ok"})

    return middleware
