"""Long work as short transactions that leave room for the site's own writes."""

import contextlib
import time
from collections.abc import Iterator

from django.db import connection, transaction

# A writer that waits for SQLite's lock looks again at least every 0.1 seconds.
_LONGEST_PAUSE = 0.11


@contextlib.contextmanager
def throttled_transaction() -> Iterator[None]:
    """SQLite has one writer at a time and no queue, so the site's writers are let in afterwards."""
    with transaction.atomic():
        began = time.monotonic()
        yield
    if connection.vendor == "sqlite":
        time.sleep(min((time.monotonic() - began) / 3, _LONGEST_PAUSE))
