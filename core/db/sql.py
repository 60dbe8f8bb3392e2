"""SQL written by hand, for hot paths, in a form that both databases take."""

import itertools
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.backends.base.base import BaseDatabaseWrapper

Item = TypeVar("Item")

# SQLite takes at most 32,766 parameters in a statement.
_MAX_PARAMETERS = 30_000


def chunks(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    stream = iter(items)
    while chunk := list(itertools.islice(stream, size)):
        yield chunk


def rows(query: str, params: Sequence[Any] = ()) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(query, params)
        return cursor.fetchall()


def rows_in(query: str, values: Collection[Any], params: Sequence[Any] = ()) -> list[Any]:
    """Runs a query whose `{}` stands for a list of values. Its other parameters come before the list."""
    return [
        row
        for chunk in chunks(values, _MAX_PARAMETERS)
        for row in rows(query.format(", ".join(["%s"] * len(chunk))), [*params, *chunk])
    ]


def stream(query: str, params: Sequence[Any] = (), size: int = 50_000) -> Iterator[list[Any]]:
    """The rows of a large query, a block at a time."""
    with _streaming_connection() as source, source.chunked_cursor() as cursor:
        cursor.execute(query, params)
        while block := cursor.fetchmany(size):
            yield block


@contextmanager
def _streaming_connection() -> Iterator[BaseDatabaseWrapper]:
    """Behind PgBouncer a cursor lasts only as long as its transaction.

    That transaction has a connection of its own, or what the reader writes meanwhile would become a part of it.
    """
    if connection.vendor == "sqlite" or connection.in_atomic_block:
        yield connections[DEFAULT_DB_ALIAS]
        return
    with closing(connections.create_connection(DEFAULT_DB_ALIAS)) as own:
        own.set_autocommit(False)
        yield own
        own.commit()  # PgBouncer drops a server connection that is left in a transaction


def insert_new(table: str, columns: Sequence[str], values: Sequence[Sequence[Any]]) -> int:
    """Inserts the rows that break no unique rule, and says how many those were."""
    row = f"({', '.join(['%s'] * len(columns))})"
    names = ", ".join(map(connection.ops.quote_name, columns))
    inserted = 0
    with connection.cursor() as cursor:
        for chunk in chunks(values, _MAX_PARAMETERS // len(columns)):
            query = f"INSERT INTO {table} ({names}) VALUES {', '.join([row] * len(chunk))} ON CONFLICT DO NOTHING"
            cursor.execute(query, list(itertools.chain.from_iterable(chunk)))
            inserted += cursor.rowcount
    return inserted


def moment(at: datetime) -> str:
    """A time as a parameter: Django keeps both connections in UTC."""
    return at.astimezone(UTC).isoformat(" ").removesuffix("+00:00")


def epoch(column: str) -> str:
    """An expression for a time column as seconds since the epoch, which is far quicker to read than a datetime."""
    if connection.vendor == "sqlite":
        return f"((julianday({column}) - 2440587.5) * 86400.0)"
    return f"date_part('epoch', {column})"


def document(column: str) -> str:
    """An expression for a JSON column as text."""
    return f"CAST({column} AS text)"


def spaced(column: str, source: str, separator: str = " ") -> str:
    """An expression for a column of a subquery as one text, in the subquery's order, with spaces between."""
    if connection.vendor == "sqlite":
        return f"(SELECT coalesce(group_concat({column}, '{separator}'), '') FROM (SELECT {column} FROM {source}))"
    return f"array_to_string(ARRAY(SELECT {column} FROM {source}), '{separator}')"
