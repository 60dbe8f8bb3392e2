"""Millions of numbers from the database, straight into an array."""

import io
from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from django.db import connection
from numpy.typing import NDArray

from core.db import sql

# The bytes before and after the rows of PostgreSQL's binary COPY format.
_COPY_HEADER, _COPY_TRAILER = 19, 2


def read_numbers(columns: Sequence[str], source: str, params: Sequence[Any] = ()) -> NDArray[np.float64]:
    """(columns, rows) of a query of numbers, none of them NULL. `source` is all that follows its FROM."""
    query = f"SELECT {', '.join(f'CAST({column} AS double precision)' for column in columns)} FROM {source}"
    if connection.vendor == "sqlite":
        cells = chain.from_iterable(chain.from_iterable(sql.stream(query, params)))
        return np.fromiter(cells, float).reshape(-1, len(columns)).T
    # A binary copy makes no Python object for each number, which is most of what a query costs.
    copied = io.BytesIO()
    with connection.cursor() as cursor, connection.wrap_database_errors:
        cursor.copy_expert(f"COPY ({cursor.mogrify(query, params).decode()}) TO STDOUT (FORMAT binary)", copied)
    row = np.dtype([("count", ">i2"), ("cells", [("size", ">i4"), ("value", ">f8")], (len(columns),))])
    table = np.frombuffer(copied.getbuffer()[_COPY_HEADER:-_COPY_TRAILER], row)
    return np.ascontiguousarray(table["cells"]["value"].T, float)
