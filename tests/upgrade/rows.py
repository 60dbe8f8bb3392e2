"""A database's rows, in a form that is the same from SQLite and from PostgreSQL."""

import contextlib
import json
import re
import sqlite3
from datetime import UTC, date, datetime
from decimal import Decimal
from uuid import UUID

# What a migration changes on purpose. Each entry needs a test of what the column is for.
REWRITTEN = {
    "jobs_event": {"key"},
    "jobs_job": {"place_key", "vocabulary_revision"},
    "django_celery_beat_periodictask": {"task", "name"},
    "builds_recommender": {"overrides"},
    "builds_settingschange": {"overrides"},
    "builds_build": {"overrides"},
    "builds_evaluation": {"overrides"},
    "experiments_arm": {"overrides"},
}
# Search indexes, and the records that SQLite and Django keep for themselves.
DERIVED = re.compile(r"(jobs_search|jobs_headline|projects_search|sqlite_|django_migrations).*")


def plain(value):
    match value:
        case datetime():
            return str(value.astimezone(UTC).replace(tzinfo=None))
        case date():
            return str(value)
        case UUID():
            return value.hex
        case Decimal():
            return float(value)
        case memoryview():
            return bytes(value)
        case str() if re.fullmatch(r"\w{8}(-\w{4}){3}-\w{12}", value):
            return value.replace("-", "")
        case str() if value.startswith(("{", "[")):
            with contextlib.suppress(ValueError):
                return json.loads(value)
    return value


def tables_in(file):
    """The columns of each of an SQLite file's tables, with the primary key first."""
    with contextlib.closing(sqlite3.connect(file)) as connection:
        names = [name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        query = "SELECT name FROM pragma_table_info(?) ORDER BY pk DESC, cid"
        return {
            name: [column for (column,) in connection.execute(query, [name])]
            for name in names
            if not DERIVED.fullmatch(name)
        }


def read_rows(sql, tables):
    """Rows by table and primary key. `sql` runs a statement."""
    found = {}
    for table, columns in tables.items():
        # Qualified, since SQLite takes a bare quoted name that is no column for a string.
        selected = ", ".join(f'{table}."{column}"' for column in columns)
        rows = [[plain(value) for value in row] for row in sql(f"SELECT {selected} FROM {table}")]
        found[table] = {row[0]: dict(zip(columns, row, strict=True)) for row in rows}
    return found


def losses(before, after):
    """Each row that is gone, and each value that changed though no migration was meant to change it."""
    for table, rows in before.items():
        for key, row in rows.items():
            if key not in after[table]:
                yield f"{table} {key} is gone"
                continue
            for column in row.keys() - REWRITTEN.get(table, set()):
                if row[column] != after[table][key][column]:
                    yield f"{table} {key}: {column} was {row[column]!r}, and is {after[table][key][column]!r}"
