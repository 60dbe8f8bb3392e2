"""Lists in one cell: joined by bars, line breaks, semicolons or commas, or written as a literal."""

import ast
import csv
import json
import re
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from typing import Any

from core.records.fields import Invalid
from ingest.paths import as_list

_MAX_LENGTH = 110_000  # the most that any field takes is 500 names of 200 characters
# "Office (Word, Excel)" is one name.
_ITEMS = {mark: re.compile(rf"(?:\([^()]*\)|[^{mark}])+") for mark in ";,"}
_BRACKETS = ("[]", "{}")


class ListParser:
    """Reads one column."""

    def __init__(self, texts: Callable[[], Iterable[str]], *, commas_in_names: bool) -> None:
        self._texts, self._separators = texts, ";" if commas_in_names else ";,"

    def __call__(self, value: Any) -> Any:
        if isinstance(value, dict) and len(value) == 1:  # XML's <skills><skill>
            value = as_list(*value.values())
        items = self._split(value.strip()) if isinstance(value, str) else value
        if not isinstance(items, list):
            return items
        # APIs, CircuitVerse's among them, give each tag as an object.
        return [item.get("name", item) if isinstance(item, dict) else item for item in items]

    def _split(self, text: str) -> list[Any]:
        if len(text) > _MAX_LENGTH:
            raise Invalid(f"has {len(text):,} characters, and the limit is {_MAX_LENGTH:,}")
        if text[:1] + text[-1:] in _BRACKETS and (items := _literal(text)) is not None:
            return items
        for mark in "|\n":
            if mark in text:
                return text.split(mark)
        for mark in self._separators:
            if mark in text and not self._uses_bars_or_lines:
                return _ITEMS[mark].findall(text)
        return [text]

    @cached_property
    def _uses_bars_or_lines(self) -> bool:
        return any("|" in text or "\n" in text for text in self._texts())


def _literal(text: str) -> list[Any] | None:
    """The items of a list as JSON, Python or PostgreSQL writes it, or as someone types it."""
    inner = text[1:-1].strip()
    if inner.startswith(("'", '"', "{")):
        for parse in (json.loads, _python_list):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return list(parse(f"[{inner}]"))
    if any(mark in inner for mark in "[]{}|\n"):
        return None
    return next(csv.reader([inner], skipinitialspace=True, escapechar="\\"), [])


def _python_list(text: str) -> Any:
    # NumPy leaves out the commas, and Python would join such neighbours into one string.
    with_commas = re.sub(r"""(?<=['"])\s+(?=['"])""", ",", text)
    with warnings.catch_warnings(action="ignore"):
        return ast.literal_eval(with_commas)
