"""Absolute addresses of the site's own pages."""

from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port


def absolute_url(path: str, request: HttpRequest | None = None) -> str:
    """From `KINDRED_URL`, or else from the request. Nothing, if there is neither."""
    origin = settings.KINDRED_URL or (_origin_of(request) if request else "")
    return origin + path if origin else ""


def _origin_of(request: HttpRequest) -> str:
    """The sender writes the Host header, so it only chooses among the names that the settings list in full."""
    name, port = split_domain_port(request.get_host())
    if name not in map(str.lower, settings.ALLOWED_HOSTS):
        name = request.META["SERVER_NAME"]
    own_port = f":{request.META['SERVER_PORT']}" if port else ""
    return f"{request.scheme}://{name}{own_port}"
