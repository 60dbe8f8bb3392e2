"""Projects from the database, as the documents that the models take."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import orjson
from django.utils import translation

from core.encoder import site_encoder
from core.records.markup import plain_text
from projects.parts import part_name
from projects.rows import public_content
from recommender.engine.projects.data import Document, ProjectData


def documents(rows: Iterable[Any]) -> list[Document]:
    """`rows` are projects' content from `projects.rows`."""
    found = []
    for pk, name, html, tags, author, stars, views, design, listed, titles, labels, parts, wiring, functions in rows:
        facts = pk, name, plain_text(html), "\n".join(orjson.loads(tags)), author, stars, views, design
        counts: dict[str, int] = orjson.loads(parts) if parts else {}
        circuit = titles or "", labels or "", counts, bytes(wiring or b""), bytes(functions or b"")
        part_names = tuple(map(_english_name, counts))
        fields = *facts, *circuit, part_names, bool(listed)
        found.append(Document(*fields))
    return found


def project_data() -> ProjectData:
    return ProjectData(documents(public_content()), site_encoder())


@lru_cache(maxsize=1_000)
def _english_name(kind: str) -> str:
    """A build serves readers of every language."""
    with translation.override(None):
        return part_name(kind)
