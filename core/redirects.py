from django.http import HttpRequest
from django.utils.http import url_has_allowed_host_and_scheme


def return_url(request: HttpRequest, default: str = "") -> str:
    """The page of this site that a form says it was on. Otherwise `default`, or where the form was sent."""
    url = request.POST.get("next", "")
    is_ours = url.startswith("/") and url.isprintable() and url_has_allowed_host_and_scheme(url, None)
    return url if is_ours else default or request.get_full_path()
