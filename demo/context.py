"""Tells templates whether the site's data is generated."""

import time
from functools import lru_cache

from django.http import HttpRequest

from demo.models import Generation


def generated(request: HttpRequest) -> dict[str, bool]:
    return {"generated_data": is_generated(int(time.monotonic() // 60))}


@lru_cache(maxsize=1)
def is_generated(minute: int) -> bool:
    """`minute` is only the cache's key: a process asks the database once in each."""
    return Generation.objects.exists()
