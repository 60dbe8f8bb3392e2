"""What every template may know about the site."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest


def site(request: HttpRequest) -> dict[str, Any]:
    return {
        "site_name": settings.KINDRED_SITE_NAME,
        "features": dict.fromkeys(settings.KINDRED_FEATURES, True),
        "has_mail": settings.KINDRED_HAS_MAIL,
        "here": request.get_full_path(),  # where a form returns to, unless its view says otherwise
    }
