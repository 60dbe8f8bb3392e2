"""Projects from the database, in the form that the models take."""

from collections.abc import Sequence
from typing import Any

import orjson

from core.db import sql
from core.records.markup import plain_text
from recommender.engine.projects.data import Document

_SELECT = (
    f"SELECT p.id, p.name, p.description, {sql.document('p.tags')}, p.author, p.stars, p.views, p.design, "
    f"c.titles, c.labels, {sql.document('c.parts')}, c.wiring, c.functions "
    "FROM projects_project p LEFT JOIN projects_storedcircuit c ON c.project_id = p.id"
)


def listable_documents() -> list[Document]:
    return [
        _document(row) for block in sql.stream(f"{_SELECT} WHERE p.listed ORDER BY p.id", size=5_000) for row in block
    ]


def documents_by_id(ids: Sequence[int]) -> list[Document]:
    return list(map(_document, sql.rows_in(f"{_SELECT} WHERE p.id IN ({{}}) ORDER BY p.id", ids)))


def document_by_ref(ref: str) -> Document | None:
    return next(map(_document, sql.rows(f"{_SELECT} WHERE p.ref = %s", [ref])), None)


def _document(row: Sequence[Any]) -> Document:
    pk, name, description, tags, author, stars, views, design, titles, labels, parts, wiring, functions = row
    circuit = (titles, labels, orjson.loads(parts), bytes(wiring), bytes(functions)) if parts else ()
    return Document(
        pk, name, plain_text(description), "\n".join(orjson.loads(tags)), author, stars, views, design, *circuit
    )
