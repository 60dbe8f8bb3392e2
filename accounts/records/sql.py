"""SQL written by hand, for hot paths, in a form that both databases take."""

import io
import itertools
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from typing import Any, TypeVar

import numpy as np
from django.db import connection
from numpy.typing import NDArray

Item = TypeVar("Item")

# SQLite takes at most 32,766 parameters in a statement.
_MAX_PARAMETERS = 30_000
# The bytes before and after the rows of PostgreSQL's binary COPY format.
_COPY_HEADER, _COPY_TRAILER = 19, 2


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
    with connection.chunked_cursor() as cursor:
        cursor.execute(query, params)
        while block := cursor.fetchmany(size):
            yield block


def numbers(columns: Sequence[str], source: str, params: Sequence[Any] = ()) -> NDArray[np.float64]:
    """(columns, rows) of a large query of numbers, none of them NULL. `source` is all that follows its FROM."""
    query = f"SELECT {', '.join(f'CAST({column} AS double precision)' for column in columns)} FROM {source}"
    if connection.vendor == "sqlite":
        cells = itertools.chain.from_iterable(itertools.chain.from_iterable(stream(query, params)))
        return np.fromiter(cells, float).reshape(-1, len(columns)).T
    # A binary copy makes no Python object for each number, which is most of what a query costs.
    copied = io.BytesIO()
    with connection.cursor() as cursor, connection.wrap_database_errors:
        cursor.copy_expert(f"COPY ({cursor.mogrify(query, params).decode()}) TO STDOUT (FORMAT binary)", copied)
    row = np.dtype([("count", ">i2"), ("cells", [("size", ">i4"), ("value", ">f8")], (len(columns),))])
    table = np.frombuffer(copied.getbuffer()[_COPY_HEADER:-_COPY_TRAILER], row)
    return np.ascontiguousarray(table["cells"]["value"].T, float)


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


def spaced(column: str, source: str) -> str:
    """An expression for a column of a subquery as one text, in the subquery's order, with spaces between."""
    if connection.vendor == "sqlite":
        return f"(SELECT coalesce(group_concat({column}, ' '), '') FROM (SELECT {column} FROM {source}))"
    return f"array_to_string(ARRAY(SELECT {column} FROM {source}), ' ')"
