"""Who is asking, and where they came from."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django_htmx.http import HttpResponseClientRedirect

from accounts.models import User
from core.redirects import return_url

View = Callable[..., HttpResponse]


def user_of(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) else None


def is_partial(request: HttpRequest) -> bool:
    """Whether a script on a page wants a piece of it, rather than the browser a whole one."""
    return bool(getattr(request, "htmx", False))


def to_sign_in(request: HttpRequest, page: str) -> HttpResponse:
    in_admin = request.path_info.startswith("/admin/")
    sign_in = redirect_to_login(page, "admin:login" if in_admin else None)
    return HttpResponseClientRedirect(sign_in.url) if is_partial(request) else sign_in


def signed_in(view: View) -> View:
    """Gives the view the user after the request. A stranger signs in first, and returns to the page they were on."""

    @wraps(view)
    def guarded(request: HttpRequest, **captured: Any) -> HttpResponse:
        if user := user_of(request):
            return view(request, user, **captured)
        has_page = request.method != "POST" or getattr(view, "keeps_draft", False)
        return to_sign_in(request, return_url(request, "" if has_page else "/"))

    return guarded
