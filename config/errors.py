"""Faults that no view answered: JSON for the API, and a page for people."""

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, JsonResponse

from portal import errors


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if not request.path.startswith("/api/"):
        return errors.bad_request(request, exception)
    unknown_host = isinstance(exception, DisallowedHost)
    detail = "This host name is not in KINDRED_URL or KINDRED_HOSTS." if unknown_host else "The request cannot be read."
    return JsonResponse({"detail": detail}, status=400)


def server_error(request: HttpRequest) -> HttpResponse:
    if not request.path.startswith("/api/"):
        return errors.server_error(request)
    return JsonResponse({"detail": "Kindred failed, and has logged why."}, status=500)
