"""Keeping what a person typed when their session ended before they sent it.

The form's values wait in the new session, and the page that has the form takes them back after the sign-in.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from allauth.core import ratelimit
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.html import format_html
from django.utils.translation import gettext as _

from core.idempotency import digest
from core.links import absolute_url
from core.redirects import return_url

View = TypeVar("View", bound=Callable[..., Any])
Handler = Callable[[HttpRequest], HttpResponse]

MAX_CHARACTERS = 500_000
MAX_DRAFTS = 5
_SECRET_FIELDS = ("password", "secret", "csrfmiddlewaretoken")


def keeps_draft(view: View) -> View:
    """Marks a view whose form is shown by a page that calls `take_draft`."""
    view.keeps_draft = True  # type: ignore[attr-defined]
    return view


def owner_input(request: HttpRequest) -> dict[str, Callable[[], str]]:
    """A context processor. The field says whom the form was shown to."""
    field = '<input type="hidden" name="owner" value="{}">'
    return {"draft_owner_input": lambda: format_html(field, digest(request, "owner"))}


def take_draft(request: HttpRequest, action: str) -> QueryDict | None:
    """What this user last sent to that path in vain, once."""
    if not request.user.is_authenticated or not request.session.get("drafts"):
        return None
    drafts, owner = request.session["drafts"], [digest(request, "owner")]
    draft = drafts.get(action)
    if not draft or draft["values"].get("owner", owner) != owner:
        return None
    request.session["drafts"] = {path: drafts[path] for path in drafts if path != action}
    messages.warning(request, _("Your session had ended, so this was not sent. Check it, and send it again."))
    if draft["had_files"]:
        messages.warning(request, _("Files were not kept. Choose yours again."))
    values = QueryDict(mutable=True)
    for name, sent in draft["values"].items():
        values.setlist(name, sent)
    return values


def keep_drafts(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if request.method != "POST" or not request.resolver_match:
            return response
        is_sign_in = request.resolver_match.url_name in ("login", "account_login")
        if is_sign_in and _has_expired(request) and request.user.is_authenticated:
            return redirect(return_url(request))  # another tab got there first
        view = request.resolver_match.func
        if not hasattr(view, "keeps_draft") or "HX-Request" in request.headers:
            return response
        if _has_expired(request):
            _keep(request)
            return _back_to_form(request)
        if response.status_code == 302 and not request.user.is_authenticated:
            _keep(request)
        return response

    return middleware


def _has_expired(request: HttpRequest) -> bool:
    """A page's token stops working when its cookie is lost, or when someone signs in from another tab."""
    failed_csrf_check = not getattr(request, "csrf_processing_done", False)
    return failed_csrf_check and _is_from_this_site(request)


def _is_from_this_site(request: HttpRequest) -> bool:
    """Another site must not be able to fill in a form for someone."""
    own_origins = (f"{request.scheme}://{request.get_host()}", absolute_url("", request))
    return request.headers.get("Sec-Fetch-Site") == "same-origin" or request.headers.get("Origin") in own_origins


def _keep(request: HttpRequest) -> None:
    if not ratelimit.consume(request, action="draft"):
        return
    values, room = {}, MAX_CHARACTERS
    for name, sent in request.POST.lists():
        size = len(name) + sum(map(len, sent))
        if size <= room and not name.startswith(_SECRET_FIELDS):
            values[name] = sent
            room -= size
    earlier = list(request.session.get("drafts", {}).items())[1 - MAX_DRAFTS :]
    draft = {"values": values, "had_files": bool(request.FILES)}
    request.session["drafts"] = dict(earlier) | {request.path: draft}
    if not request.user.is_authenticated:
        messages.info(request, _("Your session has ended. Sign in, and what you typed will still be there."))


def _back_to_form(request: HttpRequest) -> HttpResponse:
    is_admin = request.resolver_match and request.resolver_match.app_name == "admin"
    if request.user.is_authenticated or is_admin:  # the admin has a sign-in page of its own
        return redirect(return_url(request))
    return redirect_to_login(return_url(request))
