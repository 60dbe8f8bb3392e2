"""Errors that no view answered: JSON for the API, and a page for people.

They read neither the session nor the database, since those may be what failed.
"""

import sys

from django.core.exceptions import DisallowedHost
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from portal.context import site


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    detail = "The request cannot be read."
    if isinstance(exception, DisallowedHost):
        detail = "This host name is not in KINDRED_URL or KINDRED_HOSTS."
    return _error(request, 400, detail)


def server_error(request: HttpRequest) -> HttpResponse:
    if isinstance(sys.exception(), OperationalError | InterfaceError):
        response = _error(request, 503, "The database is not available.")
        response["Retry-After"] = "5"
        return response
    return _error(request, 500, "Kindred failed, and has logged why.")


def _error(request: HttpRequest, status: int, detail: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": detail}, status=status)
    page = render_to_string(f"{status}.html", site(request))
    return HttpResponse(page, status=status)
