"""schema.org's JobPosting, in JSON-LD or in the scripts of a web page."""

import json
from collections.abc import Iterator
from functools import partial
from html.parser import HTMLParser
from typing import Any

from ingest import limits
from ingest.errors import IngestError
from ingest.files import ParsedFile, Rows
from ingest.files.source import Source
from ingest.paths import as_list, name_key
from ingest.publishers.formats import JOB_POSTING

# The properties in which lists, feeds and pages hold their postings.
_CONTAINERS = "@graph", "itemListElement", "dataFeedElement", "item", "mainEntity"
_REFERENCES = "hiringOrganization", "jobLocation"


def is_posting(node: dict[str, Any]) -> bool:
    names = (name for name in as_list(node.get("@type")) if isinstance(name, str))
    return any(name_key(name).endswith("jobposting") for name in names)


def is_container(value: Any) -> bool:
    """Whether it is JSON-LD that is no job itself."""
    if not isinstance(value, dict) or "title" in value or is_posting(value):
        return False
    return "@graph" in value or "@type" in value


def postings(value: Any) -> Iterator[dict[str, Any]]:
    nodes = list(_nodes(value, limits.MAX_NESTING))
    named = {node["@id"]: node for node in nodes if isinstance(node.get("@id"), str)}

    def resolved(inner: Any) -> Any:
        return named.get(str(inner.get("@id")), {}) | inner if isinstance(inner, dict) else inner

    for node in filter(is_posting, nodes):
        yield node | {name: resolved(node[name]) for name in _REFERENCES if name in node}


def _nodes(value: Any, levels_left: int) -> Iterator[dict[str, Any]]:
    for node in as_list(value) if levels_left else ():
        if isinstance(node, list):
            yield from _nodes(node, levels_left - 1)
        elif isinstance(node, dict):
            yield node
            yield from _nodes([node.get(name) for name in _CONTAINERS], levels_left - 1)


class _Scripts(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.texts: list[str] = []
        self.is_open = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.is_open = tag == "script" and "ld+json" in (dict(attrs).get("type") or "").lower()
        if self.is_open:
            self.texts.append("")

    def handle_endtag(self, tag: str) -> None:
        self.is_open = False

    def handle_data(self, data: str) -> None:
        if self.is_open:
            self.texts[-1] += data


def read_page(source: Source) -> ParsedFile:
    with source.text() as text:
        page = text.read(limits.MAX_RECORD_CHARACTERS + 1)
    limits.check_record_length(len(page), 1)
    scripts = _Scripts()
    try:
        scripts.feed(page)
        values = [json.loads(script, strict=False) for script in scripts.texts if _names_postings(script)]
        values += filter(None, map(_json_or_nothing, scripts.texts))
    except (ValueError, RecursionError, AssertionError):  # the last is html.parser's, for a bad declaration
        raise IngestError("It is a web page whose JSON-LD is not valid.") from None
    if scripts.is_open or ("<html" in page[:10_000].lower() and "</html" not in page[-100_000:].lower()):
        raise IngestError("It is a web page that is cut short.")
    found = list(postings(values))
    if not found:
        raise IngestError("It is a web page with no schema.org JobPosting in it.")
    return ParsedFile(partial(_rows, found), "index", format=JOB_POSTING.name)


def _names_postings(script: str) -> bool:
    return "jobposting" in script.lower()


def _json_or_nothing(script: str) -> Any:
    """A script with no job may still describe an employer. If it is broken, no job is lost."""
    try:
        return None if _names_postings(script) else json.loads(script, strict=False)
    except ValueError:
        return None


def _rows(found: list[dict[str, Any]]) -> Rows:
    for index, posting in enumerate(found):
        yield index, tuple(posting), list(posting.values())
