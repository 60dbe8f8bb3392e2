"""JSON and JSON Lines: bare records, an API's replies, and saved circuits."""

import json
import re
from collections.abc import Iterator
from functools import partial
from typing import IO, Any

from core.records.fields import quoted
from ingest import limits
from ingest.columns import Columns
from ingest.files.rows import Broken, Contents, Row, Rows, check_width, too_long
from ingest.files.source import Source
from ingest.options import Refusal

# Python and pandas write NaN for a missing value.
_DECODER = json.JSONDecoder(parse_constant=lambda word: None if word == "NaN" else float(word), strict=False)
_TOO_DEEP = f"is nested more than {limits.MAX_NESTING} levels deep"
_VISIBLE = re.compile(r"\S")
_WRAPPERS = ("data", "results", "records", "items")


def read_json(source: Source, columns: Columns, kind: str) -> Contents:
    def rows() -> Rows:
        with source.text() as text:
            items = (item for value in _Values(text) for item in _unwrapped(value, columns, kind))
            yield from (_row(index, item, kind, source) for index, item in enumerate(items))

    return Contents(rows, "index")


def read_json_lines(source: Source, columns: Columns, kind: str) -> Contents:
    def rows() -> Rows:
        with source.text() as text:
            for number, line in enumerate(iter(partial(text.readline, limits.MAX_RECORD_CHARACTERS + 1), ""), 1):
                if len(line) > limits.MAX_RECORD_CHARACTERS:
                    raise too_long(number)
                if not line.isspace():
                    yield from _line(number, line, columns, kind, source)

    return Contents(rows, "line")


def _line(number: int, line: str, columns: Columns, kind: str, source: Source) -> list[Row | Broken]:
    try:
        value = _DECODER.decode(line)
    except RecursionError:
        return [Broken(number, "record", _TOO_DEEP)]
    except ValueError as error:
        words = re.findall(r'[^\s",:{}]+', line[:1000])
        return [Broken(number, "record", f"is not valid JSON ({getattr(error, 'msg', error)})", words)]
    return [_row(number, item, kind, source) for item in _unwrapped(value, columns, kind)]


def _unwrapped(value: Any, columns: Columns, kind: str) -> list[Any]:
    """The records in a value: itself, its items, or those of a reply such as `{"data": [...]}`."""
    if isinstance(value, dict) and "id" not in value and "title" not in value:
        for name in (*_WRAPPERS, kind):
            inner = value.get(name)
            if isinstance(inner, list) and _wraps(value, inner[0] if inner else {}, columns):
                return inner
            if isinstance(inner, dict) and "attributes" in inner:
                return [inner]
    return value if isinstance(value, list) else [value]


def _wraps(outer: dict[str, Any], first: Any, columns: Columns) -> bool:
    """A record may have a list by a wrapper's name, as a search has `results`. It names more fields than its items."""
    return isinstance(first, dict) and columns.recognised(outer) <= max(1, columns.recognised(first))


def _row(position: int, item: Any, kind: str, source: Source) -> Row | Broken:
    if _too_deep(item):
        return Broken(position, "record", _TOO_DEEP)
    if not isinstance(item, dict):
        return Broken(position, "record", f"must be an object, not {quoted(item)}")
    if kind == "projects" and ("scopes" in item or source.suffix == ".cv"):
        item = {"id": source.path.stem, "name": item.get("name"), "circuit": item}
    elif isinstance(item.get("attributes"), dict) and "type" in item:
        item = _flattened(item)
    check_width(len(item))
    return position, tuple(item), list(item.values())


def _flattened(resource: dict[str, Any]) -> dict[str, Any]:
    """A JSON:API resource, as CircuitVerse's API gives a project."""
    record = resource["attributes"] | {"id": resource.get("id")}
    match resource:
        case {"relationships": {"author": {"data": {"id": author}}}}:
            record.setdefault("author_id", author)
    return dict(record)


def _too_deep(value: Any) -> bool:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(limits.MAX_NESTING):
        if not level:
            return False
        groups = (outer.values() if type(outer) is dict else outer for outer in level)
        level = [inner for group in groups for inner in group if type(inner) is dict or type(inner) is list]
    return bool(level)


class _Values:
    """The values in a JSON text. An array's come one at a time, so that it may be larger than memory."""

    def __init__(self, text: IO[str]) -> None:
        self._text, self._buffer, self._at, self._lines_before = text, "", 0, 0

    def __iter__(self) -> Iterator[Any]:
        while self._next_character():
            if not self._take("["):
                yield self._value()
                continue
            while not self._take("]"):
                yield self._value()
                if not self._take(",") and self._next_character() != "]":
                    raise self._invalid("Expecting ',' or ']'", self._at)

    def _read_on(self) -> bool:
        more = self._text.read(max(limits.MB, len(self._buffer) - self._at))
        if more:
            self._lines_before = self._line_at(self._at) - 1
            self._buffer, self._at = self._buffer[self._at :] + more, 0
        return bool(more)

    def _next_character(self) -> str:
        while not (visible := _VISIBLE.search(self._buffer, self._at)):
            self._at = len(self._buffer)
            if not self._read_on():
                return ""
        self._at = visible.start()
        return visible[0]

    def _take(self, character: str) -> bool:
        found = self._next_character() == character
        self._at += found
        return found

    def _value(self) -> Any:
        self._next_character()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._at)
            except RecursionError:
                raise Refusal(f"The record at line {self._line_at(self._at):,} {_TOO_DEEP}.") from None
            except json.JSONDecodeError as error:
                # A value that the buffer cuts short fails at the buffer's end, or in a string that does not end.
                if error.pos < len(self._buffer) - 16 and not error.msg.startswith("Unterminated"):
                    raise self._invalid(error.msg, error.pos) from None
                self._check_length(len(self._buffer))
                if not self._read_on():
                    raise self._invalid(error.msg, error.pos) from None
            except ValueError:
                raise self._invalid("A number is too long", self._at) from None
            else:
                self._check_length(end)
                self._at = end
                return value

    def _check_length(self, end: int) -> None:
        if end - self._at > limits.MAX_RECORD_CHARACTERS:
            raise too_long(self._line_at(self._at))

    def _line_at(self, place: int) -> int:
        return self._lines_before + self._buffer.count("\n", 0, place) + 1

    def _invalid(self, cause: str, place: int) -> Refusal:
        found = self._buffer[place : place + 20].partition("\n")[0]
        where = f"at {found!r}" if place < len(self._buffer) else "where the file ends"
        return Refusal(f"It is not valid JSON at line {self._line_at(place):,} ({cause}, {where}).")
