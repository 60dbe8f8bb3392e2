"""Hot reads. With QuerySets, similar projects take a quarter longer, and pages a tenth."""

from collections.abc import Collection, Iterator
from itertools import chain
from typing import Any

from core.db import sql

_FROM = "FROM projects_project p LEFT JOIN projects_storedcircuit c ON c.project_id = p.id"
# A project's content. The JSON columns come as text.
_CONTENT = (
    f"SELECT p.id, p.name, p.description, {sql.document('p.tags')}, p.author, p.stars, p.views, "
    f"p.design, p.listed, c.titles, c.labels, {sql.document('c.parts')}, c.wiring, c.functions {_FROM}"
)


def public_content() -> Iterator[Any]:
    query = f"{_CONTENT} WHERE p.access = 'public' AND p.feed <> 'withdrawn' ORDER BY p.id"
    return chain.from_iterable(sql.stream(query, size=5_000))


def content_by_id(ids: Collection[int]) -> list[Any]:
    return sql.rows_in(f"{_CONTENT} WHERE p.id IN ({{}}) ORDER BY p.id", ids)


def content_by_ref(ref: str) -> list[Any]:
    return sql.rows(f"{_CONTENT} WHERE p.ref = %s", [ref])


def listable_among(ids: Collection[int]) -> dict[int, tuple[str, str, int, str, bool]]:
    """By id: the ref, name, design and author, and whether it has a circuit."""
    columns = "p.id, p.ref, p.name, p.design, p.author, c.project_id IS NOT NULL"
    query = f"SELECT {columns} {_FROM} WHERE p.listed AND p.id IN ({{}})"
    return {row[0]: row[1:] for row in sql.rows_in(query, ids)}


def cards_by_id(ids: Collection[int]) -> dict[int, Any]:
    """By id: what a card shows, with the start of the description, markup included."""
    columns = "p.id, p.ref, p.name, p.access, p.stars, p.views, substr(p.description, 1, 600), c.thumbnail"
    return {row[0]: row[1:] for row in sql.rows_in(f"SELECT {columns} {_FROM} WHERE p.id IN ({{}})", ids)}
