"""Who is asking, and where they came from."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.utils.http import url_has_allowed_host_and_scheme
from django_htmx.http import HttpResponseClientRedirect

from accounts.models import User

View = Callable[..., HttpResponse]


def user_of(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) else None


def is_partial(request: HttpRequest) -> bool:
    """Whether a script on a page wants a piece of it, rather than the browser a whole one."""
    return bool(getattr(request, "htmx", False))


def way_back(request: HttpRequest, default: str = "/") -> str:
    """The page of this site that a form says it was on."""
    address = request.POST.get("next", "")
    is_ours = address.startswith("/") and address.isprintable() and url_has_allowed_host_and_scheme(address, None)
    return address if is_ours else default


def signed_in(view: View) -> View:
    """Gives the view the user after the request. A stranger signs in first, and returns to the page they were on."""

    @wraps(view)
    def guarded(request: HttpRequest, **captured: Any) -> HttpResponse:
        if user := user_of(request):
            return view(request, user, **captured)
        sign_in = redirect_to_login(way_back(request) if request.method == "POST" else request.get_full_path())
        return HttpResponseClientRedirect(sign_in.url) if is_partial(request) else sign_in

    return guarded
