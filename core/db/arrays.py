"""Millions of numbers from the database, straight into an array."""

import io
from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from django.db import connection
from django.db.models import QuerySet
from numpy.typing import NDArray

from core.db import sql


def read_numbers(columns: Sequence[str], source: str, params: Sequence[Any] = ()) -> NDArray[np.float64]:
    """(columns, rows) of a query of numbers, none NULL. `source` follows its FROM."""
    query = f"SELECT {', '.join(columns)} FROM {source}"
    if connection.vendor == "sqlite":
        rows = chain.from_iterable(sql.stream(query, params))
        return np.fromiter(chain.from_iterable(rows), float).reshape(-1, len(columns)).T
    # COPY makes no Python object for each number, so it takes half a cursor's time.
    copied = io.BytesIO()
    with connection.cursor() as cursor, connection.wrap_database_errors:
        bound_query = cursor.mogrify(query, params).decode()
        cursor.copy_expert(f"COPY ({bound_query}) TO STDOUT", copied)
    if not copied.tell():
        return np.empty((len(columns), 0))
    copied.seek(0)
    return np.ascontiguousarray(np.loadtxt(copied, ndmin=2).T)


def read_columns(rows: QuerySet[Any], *names: str) -> NDArray[np.float64]:
    """`read_numbers` of a QuerySet's fields or annotations."""
    query, params = rows.values_list(*names).query.sql_with_params()
    return read_numbers(names, f"({query}) AS chosen", params)
