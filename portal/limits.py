"""Refusing a form that is too large before any of it is read. Django would spool a file of any size to disk."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

_WITH_OWN_LIMITS = ("/api/", "/admin/")


def refuse_large_forms(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.META.get("CONTENT_LENGTH", "")
        is_large = str(length).isdecimal() and int(length) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if is_large and not request.path_info.startswith(_WITH_OWN_LIMITS):
            return render(request, "413.html", status=413)
        return get_response(request)

    return middleware
