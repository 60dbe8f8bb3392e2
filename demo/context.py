"""Tells templates whether the site's data is generated."""

import time

from django.http import HttpRequest

from core.cache import ProcessCache
from demo.models import Generation

CACHE_SECONDS = 60

_cache = ProcessCache[bool]()


def generated(request: HttpRequest) -> dict[str, bool]:
    return {"generated_data": _cache.get(time.monotonic() // CACHE_SECONDS, lambda _: Generation.objects.exists())}
