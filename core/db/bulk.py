"""Many rows into one table, as quickly as each database allows."""

from collections.abc import Sequence

import orjson
from django.db import connection

from core.db import sql

Plain = str | int | float | None


def insert_many(table: str, columns: Sequence[str], rows: Sequence[Sequence[Plain]]) -> int:
    """`sql.insert_new` for plain values. Not for a JSON column, which would hold a text as a JSON string."""
    if connection.vendor == "sqlite" or not rows:
        return sql.insert_new(table, columns, rows)
    # One parameter is far quicker to send and to plan than thousands. COPY cannot pass over rows that exist.
    names = ", ".join(map(connection.ops.quote_name, columns))
    given = f"SELECT {names} FROM json_populate_recordset(CAST(NULL AS {table}), %s)"
    document = orjson.dumps([dict(zip(columns, row, strict=True)) for row in rows]).decode()
    with connection.cursor() as cursor:
        cursor.execute(f"INSERT INTO {table} ({names}) {given} ON CONFLICT DO NOTHING", [document])
        return int(cursor.rowcount)
