"""Reads model instances by id, for hot paths: a QuerySet compiles its query and converts each value afresh."""

from collections.abc import Sequence
from datetime import UTC
from functools import cache
from typing import TypeVar

import orjson
from django.db import DEFAULT_DB_ALIAS, connection, models

from core.db import sql

Model = TypeVar("Model", bound=models.Model)


@cache
def _plan(model: type[models.Model]) -> tuple[str, list[str], list[int], list[int]]:
    """The query, its columns' attributes, and the positions of those that hold JSON and times."""
    fields = model._meta.concrete_fields
    documents = [at for at, field in enumerate(fields) if isinstance(field, models.JSONField)]
    times = [at for at, field in enumerate(fields) if isinstance(field, models.DateTimeField)]
    names = [connection.ops.quote_name(str(field.column)) for field in fields]
    columns = (sql.document(name) if at in documents else name for at, name in enumerate(names))
    query = f"SELECT {', '.join(columns)} FROM {model._meta.db_table} WHERE id IN ({{}})"
    return query, [field.attname for field in fields], documents, times


def in_order(model: type[Model], ids: Sequence[int]) -> list[Model]:
    """For a model of text, numbers, times and JSON that is never null."""
    query, attributes, documents, times = _plan(model)
    found = {}
    for row in map(list, sql.rows_in(query, ids)):
        for at in documents:
            row[at] = orjson.loads(row[at])
        for at in times:
            row[at] = row[at] and row[at].replace(tzinfo=UTC)  # Django keeps both connections in UTC
        instance = model.from_db(DEFAULT_DB_ALIAS, attributes, row)
        found[instance.pk] = instance
    return [found[pk] for pk in ids]
