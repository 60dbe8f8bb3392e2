"""Tells templates whether the site's data is generated."""

import time

from django.http import HttpRequest

from core.cache import Held
from demo.models import Generation

ASK_EVERY = 60  # seconds

_marked = Held[bool]()


def generated(request: HttpRequest) -> dict[str, bool]:
    return {"generated_data": _marked.get(time.monotonic() // ASK_EVERY, lambda _: Generation.objects.exists())}
