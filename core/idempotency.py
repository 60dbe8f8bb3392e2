"""Making a form safe to send twice: by a double click, a reload, or Back and Save.

Django masks the CSRF token anew for each page, so the token serves as the page's idempotency key.
"""

import json
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.shortcuts import redirect
from django.utils.crypto import get_random_string, salted_hmac
from django.utils.translation import gettext_lazy as _

from core.redirects import return_url

View = Callable[..., HttpResponse]

REMEMBERED_SECONDS = 24 * 3600
REPEATED = _("That form had already been sent, so it was not acted on again.")


def idempotency_key(request: HttpRequest) -> str:
    """The same for each submission from one page. A script that sends the bare CSRF cookie has no page."""
    token = request.POST.get("csrfmiddlewaretoken", "")
    return token if len(token) == CSRF_TOKEN_LENGTH else get_random_string(CSRF_TOKEN_LENGTH)


def digest(request: HttpRequest, *parts: Any) -> str:
    """Of the parts, for this user alone."""
    return salted_hmac("idempotency", json.dumps([request.user.pk, *parts]), algorithm="sha256").hexdigest()


def idempotent(view: View, message: Any = REPEATED) -> View:
    """Runs the view once for a submission. A repeat is sent where the first one led.

    A reply with neither `Location` nor `Content-Location` is taken to have changed nothing.
    """

    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.method != "POST":
            return view(request, *args, **kwargs)
        key = _submission_key(request)
        if not cache.add(key, "", REMEMBERED_SECONDS):
            messages.info(request, message)
            return redirect(cache.get(key) or return_url(request))
        outcome = None
        try:
            response = view(request, *args, **kwargs)
            outcome = response.get("Location") or response.get("Content-Location")
        finally:
            if outcome:
                cache.set(key, outcome, REMEMBERED_SECONDS)
            else:
                cache.delete(key)
        return response

    return guarded


def _submission_key(request: HttpRequest) -> str:
    values = list(request.POST.lists())
    files = [(file.name, file.size) for _name, sent in request.FILES.lists() for file in sent]
    return "submission:" + digest(request, request.get_full_path(), idempotency_key(request), values, files)
