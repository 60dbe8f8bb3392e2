"""The lock that an erasure and every write about a user both take: the user's row.

A write that gets it first is committed, and then erased with the rest. One that gets it
second finds no user. Take it before any other lock, inside the write's transaction.
SQLite has one writer at a time, so there it is enough to read the row in that transaction.
"""

from collections.abc import Collection, Mapping
from enum import Enum
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import Model

from core.db import sql


class Lock(Enum):
    """PostgreSQL's row locks, by what their holder is about to do."""

    ADD = "FOR KEY SHARE"  # waits only for an erasure
    CHANGE = "FOR NO KEY UPDATE"  # also for another change, so what it reads stays true
    ERASE = "FOR UPDATE"  # waits for every other

    @property
    def clause(self) -> str:
        return self.value if connection.features.has_select_for_update else ""


class LockedUser(NamedTuple):
    id: int
    personalise: bool


class UserErased(Exception):
    """The user was erased after the request read them."""


def lock_user(user: Model, lock: Lock = Lock.CHANGE) -> None:
    """Raises `UserErased` if they have gone."""
    if not lock_ids([user.pk], lock):
        raise UserErased


def lock_ids(ids: Collection[int], lock: Lock) -> set[int]:
    """Locks the users with these database ids, and gives the ids that still exist."""
    query = f"SELECT id FROM accounts_user WHERE id IN ({{}}) ORDER BY id {lock.clause}"
    return {pk for (pk,) in sql.rows_in(query, ids)}


def lock_refs(refs: Collection[str], lock: Lock) -> dict[str, LockedUser]:
    """Locks the users with these ids of the caller's, and gives those that exist."""
    columns = "ref, id, personalise"
    query = f"SELECT {columns} FROM accounts_user WHERE ref IN ({{}}) ORDER BY id {lock.clause}"
    return {ref: LockedUser(pk, bool(on)) for ref, pk, on in sql.rows_in(query, refs)}


def insert_for_user(user_id: int, table: str, row: Mapping[str, Any]) -> None:
    """Locks the user and adds a row of theirs, in one statement that needs no transaction.

    Nothing is added if the row exists, or if the user has been erased.
    """
    names = ", ".join(map(connection.ops.quote_name, row))
    values = ", ".join(["%s"] * len(row))
    source = f"SELECT id, {values} FROM accounts_user WHERE id = %s {Lock.ADD.clause}"
    query = f"INSERT INTO {table} (user_id, {names}) {source} ON CONFLICT DO NOTHING"
    with connection.cursor() as cursor:
        cursor.execute(query, [*row.values(), user_id])
