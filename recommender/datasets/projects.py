"""Projects from the database, as the documents that the models take."""

from collections.abc import Iterable
from typing import Any

import orjson

from core.records.markup import plain_text
from recommender.engine.projects.data import Document


def documents(rows: Iterable[Any]) -> list[Document]:
    """`rows` are projects' content from `projects.rows`, in the order of `Document`'s fields."""
    found = []
    for pk, name, html, tags, author, stars, views, design, titles, labels, parts, wiring, functions in rows:
        text = name, plain_text(html), "\n".join(orjson.loads(tags))
        circuit = (titles, labels, orjson.loads(parts), bytes(wiring), bytes(functions)) if parts else ()
        found.append(Document(pk, *text, author, stars, views, design, *circuit))
    return found
