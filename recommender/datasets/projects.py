"""Projects from the database, as the documents that the models take."""

from collections.abc import Iterable
from typing import Any

import orjson

from core.records.markup import plain_text
from recommender.engine.projects.data import Document


def documents(rows: Iterable[Any]) -> list[Document]:
    """`rows` are projects' content, from `projects.rows`."""
    return [_document(*row) for row in rows]


def _document(pk: int, name: str, description: str, tags: str, *rest: Any) -> Document:
    author, stars, views, design, titles, labels, parts, wiring, functions = rest
    text = name, plain_text(description), "\n".join(orjson.loads(tags))
    circuit = (titles, labels, orjson.loads(parts), bytes(wiring), bytes(functions)) if parts else ()
    return Document(pk, *text, author, stars, views, design, *circuit)
