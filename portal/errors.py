"""Pages for faults. They read neither the session nor the database, since those may be what failed."""

import sys

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from portal.context import site


def server_error(request: HttpRequest) -> HttpResponse:
    if isinstance(sys.exception(), OperationalError | InterfaceError):
        return HttpResponse(render_to_string("503.html", site(request)), status=503, headers={"Retry-After": "5"})
    return HttpResponse(render_to_string("500.html", site(request)), status=500)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return HttpResponse(render_to_string("400.html", site(request)), status=400)
