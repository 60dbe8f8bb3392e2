"""JSON text, streamed with ijson so that an array may be larger than memory."""

import io
import json
import re
from collections.abc import Iterator
from typing import IO, Any

import ijson

from ingest import limits
from ingest.errors import IngestError

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_THROUGH_LAST_STRING = re.compile(rf'(?:[^"]*+{_STRING})*+', re.DOTALL)
_PLAIN_STRING = r'"(?:[^"\\\x00-\x1f]++|\\(?!u[dD]).)*+"'
_PLAIN_NUMBER = r"-?(?:\d++[.eE][-+\deE]*+|\d{1,18}+(?!\d))"
# A run of what ijson takes as it is, or else one token that it does not.
_TOKEN = re.compile(
    rf'((?:{_PLAIN_STRING}|[^-"NI,\d]++|,(?!\s*+])|{_PLAIN_NUMBER})++)'
    rf"|{_STRING}?|NaN|-?Infinity|-?\d++|,",
    re.DOTALL,
)
_STARTS = ("start_map", "start_array")
_SURROGATE = re.compile("[\ud800-\udfff]")


class JsonStream:
    """Yields each top-level value or, of a top-level array, each item.

    So it does for a top-level object's array called `streamed`. The rest of that object is then the `envelope`.
    """

    def __init__(self, text: IO[str], streamed: str | None = None) -> None:
        self._text, self._streamed = text, streamed
        self.envelope: dict[str, Any] = {}
        self._line = 1
        self._record_length = 0  # to within a block
        # `ijson.items` is not used, as its memory grows with the square of the nesting.
        lines = ijson.from_iter(self._lines())
        self._events = ijson.basic_parse(lines, multiple_values=True, use_float=True)

    def __iter__(self) -> Iterator[Any]:
        try:
            for event, value in self._events:
                for record in self._records(event, value):
                    self._record_length = 0
                    yield record
        except RecursionError:
            raise IngestError(f"The record at line {self._line:,} {limits.TOO_DEEP}.") from None
        except ijson.JSONError as error:
            raise IngestError(f"It is not valid JSON at line {self._line:,} ({_cause(error)}).") from None

    def _records(self, event: str, value: Any) -> Iterator[Any]:
        if event != "start_map":
            yield from self._items() if event == "start_array" else [value]
            return
        members, has_streamed = {}, False
        for _, key in iter(self._events.__next__, ("end_map", None)):
            event, value = next(self._events)
            if key == self._streamed and event == "start_array":
                has_streamed = True
                yield from self._items()
            else:
                members[key] = self._build(event, value)
        if has_streamed:
            self.envelope = members
        else:
            yield members

    def _items(self) -> Iterator[Any]:
        events = iter(self._events.__next__, ("end_array", None))
        return (self._build(event, value) for event, value in events)

    def _build(self, event: str, value: Any) -> Any:
        if event != "start_map":
            return list(self._items()) if event == "start_array" else value
        record, events = {}, self._events
        for event, key in events:
            if event == "end_map":
                break
            event, value = next(events)
            record[key] = self._build(event, value) if event in _STARTS else value
        return record

    def _lines(self) -> Iterator[bytes]:
        """ijson does not say where an error is, so it is fed a line at a time."""
        for block in self._blocks():
            for line in io.BytesIO(_TOKEN.sub(_standardise, block).encode()):
                yield line
                self._line += line.endswith(b"\n")

    def _blocks(self) -> Iterator[str]:
        """Each but the last ends with a string, so that no token is split."""
        rest = ""
        while block := self._text.read(limits.MB):
            self._record_length += len(block)
            rest += block
            end = next(_THROUGH_LAST_STRING.finditer(rest)).end()
            yield rest[:end]
            rest = rest[end:]
            limits.check_record_length(self._record_length, self._line)
        yield rest
        if '"' in rest:  # ijson overlooks a string left open after the last value
            raise ijson.JSONError("premature EOF")


def _standardise(match: re.Match[str]) -> str:
    """Rewrites what exports hold and ijson refuses, such as NaN or a raw line break."""
    token = match[0]
    if match[1]:
        return token
    if token[0] != '"':
        return {"NaN": "null", ",": ""}.get(token, f'"{token}"')
    try:
        string = json.loads(token, strict=False)
    except ValueError:
        return token
    # ijson would garble half of a character. As a NUL, it makes its record invalid.
    return json.dumps(_SURROGATE.sub("\0", string)) + "\n" * token.count("\n")


def _cause(error: ijson.JSONError) -> str:
    message = error.args[0]  # bytes, if its excerpt ends within a character
    text = message.decode(errors="ignore") if isinstance(message, bytes) else message
    cause, excerpt, *_ = f"{text}\n".split("\n")
    where = "where the file ends" if "EOF" in cause else f"near {excerpt.strip()!r}"
    return f"{cause.rstrip('.')}, {where}"
