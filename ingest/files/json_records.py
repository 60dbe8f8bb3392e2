"""JSON and JSON Lines: bare records, an API's replies, and saved circuits."""

import json
import re
from typing import IO, Any

from core.records.fields import quoted
from ingest import limits
from ingest.columns import ColumnMapper
from ingest.errors import IngestError
from ingest.files import BadRow, Row, Rows, linked_data, paging
from ingest.files.json_stream import JsonStream
from ingest.files.source import Source
from ingest.publishers.formats import GREENHOUSE, LEVER

# Python and pandas write NaN for a missing value.
_DECODER = json.JSONDecoder(parse_constant=lambda word: None if word == "NaN" else float(word), strict=False)
_WRAPPERS = ("data", "results", "records", "items")


def json_rows(source: Source, mapper: ColumnMapper, envelope: dict[str, Any]) -> Rows:
    """Fills `envelope`."""
    with source.text() as text:
        stream, count = _stream(text, mapper), 0
        for value in stream:
            items = _unwrap(value, mapper)
            for item in items:
                yield _row(count, item, mapper.kind_name, source)
                count += 1
            if isinstance(value, dict) and items != [value]:
                envelope.clear()
                envelope.update(value)
    envelope.update(stream.envelope)
    total = paging.stated_total(envelope)
    # Greenhouse has no pages.
    if mapper.options.full and mapper.format is GREENHOUSE and total > count:
        raise IngestError(f"It holds {count:,} jobs, and says that there are {total:,}.")


def json_next_page(source: Source, mapper: ColumnMapper, address: str) -> str:
    envelope: dict[str, Any] = {}
    count = sum(1 for _ in json_rows(source, mapper, envelope))
    if mapper.format is LEVER:
        return paging.after_skipping(address, count)
    return paging.named_in(envelope)


def _stream(text: IO[str], mapper: ColumnMapper) -> JsonStream:
    """No job has `jobs` of its own, so that array can be read before the rest of its object is known."""
    return JsonStream(text, "jobs" if mapper.kind_name == "jobs" else None)


def json_lines_rows(source: Source, mapper: ColumnMapper) -> Rows:
    with source.text() as text:
        for number, line in enumerate(limits.bounded_lines(text), 1):
            limits.check_record_length(len(line), number)
            if not line.isspace():
                yield from _line_rows(number, line, mapper, source)


def _line_rows(number: int, line: str, mapper: ColumnMapper, source: Source) -> Rows:
    try:
        value = _DECODER.decode(line)
    except RecursionError:
        yield BadRow(number, "record", limits.TOO_DEEP)
    except ValueError as error:
        cause = f"is not valid JSON ({getattr(error, 'msg', error)})"
        words = re.findall(r'[^\s",:{}]+', line[:1000])
        yield BadRow(number, "record", cause, words)
    else:
        for item in _unwrap(value, mapper):
            yield _row(number, item, mapper.kind_name, source)


def _unwrap(value: Any, mapper: ColumnMapper) -> list[Any]:
    """The records in a value: itself, its items, or those of `{"data": [...]}`."""
    if mapper.kind_name == "jobs" and isinstance(value, dict) and "id" not in value:
        if linked_data.is_container(value):
            return list(linked_data.postings(value))
        if isinstance(value.get("postings"), list):  # one of Lever's groups
            return list(value["postings"])
    if isinstance(value, dict) and "id" not in value and "title" not in value:
        for name in (*_WRAPPERS, mapper.kind_name):
            inner = value.get(name)
            if isinstance(inner, list) and _is_wrapper(value, inner, mapper):
                return inner
            if isinstance(inner, dict) and "attributes" in inner:
                return [inner]
    return value if isinstance(value, list) else [value]


def _is_wrapper(outer: dict[str, Any], items: list[Any], mapper: ColumnMapper) -> bool:
    """A search may have `results` too, but it names more fields than they do."""
    first = items[0] if items else {}
    if not isinstance(first, dict):
        return False
    return mapper.count_known(outer) <= max(1, mapper.count_known(first))


def _row(position: int, item: Any, kind: str, source: Source) -> Row | BadRow:
    if not isinstance(item, dict):
        return BadRow(position, "record", f"must be an object, not {quoted(item)}")
    if _too_deep(item, limits.MAX_NESTING - 1):
        return BadRow(position, "record", limits.TOO_DEEP)
    if kind == "projects" and ("scopes" in item or source.suffix == ".cv"):
        item = {"id": source.path.stem, "name": item.get("name"), "circuit": item}
    elif isinstance(item.get("attributes"), dict) and "type" in item and "title" not in item:
        item = _flatten(item)
    limits.check_width(len(item))
    return position, tuple(item), list(item.values())


def _flatten(resource: dict[str, Any]) -> dict[str, Any]:
    """A JSON:API resource, as CircuitVerse's API gives a project."""
    record = resource["attributes"] | {"id": resource.get("id")}
    match resource:
        case {"relationships": {"author": {"data": {"id": author}}}}:
            record.setdefault("author_id", author)
    return dict(record)


def _too_deep(value: dict[str, Any] | list[Any], levels_left: int) -> bool:
    for item in value.values() if isinstance(value, dict) else value:
        if type(item) in (dict, list) and (not levels_left or _too_deep(item, levels_left - 1)):
            return True
    return False
