"""Refusing a form that is too large before any of it is read. Django would spool a file of any size to disk."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from ingest.limits import MAX_UPLOAD_BYTES


def _is_too_large(request: HttpRequest, length: int) -> bool:
    usual = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    # The API has refusals of its own, in JSON.
    if length <= usual or request.path_info.startswith("/api/"):
        return False
    may_be_an_upload = request.path_info.startswith("/admin/") and request.user.is_staff
    return not may_be_an_upload or length > MAX_UPLOAD_BYTES + usual


def refuse_large_forms(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.META.get("CONTENT_LENGTH", "")
        if str(length).isdecimal() and _is_too_large(request, int(length)):
            return render(request, "413.html", status=413)
        return get_response(request)

    return middleware
