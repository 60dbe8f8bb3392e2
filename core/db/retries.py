"""Writes that meet another write, and are simply made again."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import TypeVar

from django.db import DatabaseError, connection, transaction
from psycopg2.errorcodes import DEADLOCK_DETECTED, FOREIGN_KEY_VIOLATION

Result = TypeVar("Result")

ATTEMPTS = 5
# Two batches held the same records in another order; or a skill was merged or forgotten under this one.
_COLLISIONS = (DEADLOCK_DETECTED, FOREIGN_KEY_VIOLATION)


def atomically(
    work: Callable[[], Result], begin: Callable[[], AbstractContextManager[None]] = transaction.atomic
) -> Result:
    """Runs `work` in a transaction, and again if PostgreSQL undid it for a collision. SQLite's writers never meet."""
    retries = 0 if connection.in_atomic_block else ATTEMPTS - 1
    while True:
        try:
            with begin():
                return work()
        except DatabaseError as error:
            if not retries or getattr(error.__cause__, "pgcode", None) not in _COLLISIONS:
                raise
            retries -= 1
