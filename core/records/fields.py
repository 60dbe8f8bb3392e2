"""Rules for single values. Each returns the clean value or raises `Invalid`.

An empty value (null, or only white space) never reaches a rule: see `FieldSpec.empty`.
"""

import math
import re
import reprlib
import unicodedata
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any
from uuid import UUID

import orjson
from django.core.exceptions import ValidationError
from django.core.validators import URLValidator, validate_email

from core.records import days
from text.normalise import fold

Rule = Callable[[Any], Any]

MAX_ID = 200
MAX_NAME = 200
MAX_QUERY = 300
MAX_TAGS_IN_HTML = 5_000  # each costs every view of the page a little
EARLIEST, LATEST = datetime(1970, 1, 1, tzinfo=UTC), datetime(9999, 1, 1, tzinfo=UTC)

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_web_address = URLValidator(["http", "https"])
_TRUTH = dict.fromkeys(("true", "t", "yes", "y", "1"), True) | dict.fromkeys(("false", "f", "no", "n", "0"), False)


class Invalid(ValueError):
    """A value that breaks a rule. The message is the cause, and follows the field's name."""


def quoted(value: Any) -> str:
    """A value as a message quotes it."""
    literal = reprlib.repr(value) if isinstance(value, list | dict) else repr(value)  # however deep it is nested
    return literal if len(literal) <= 60 else f"{literal[:57]}..."


def _string(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise Invalid(f"must be text, not {quoted(value)}")
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def _check_length(limit: int, value: str) -> str:
    if len(value) > limit:
        raise Invalid(f"has {len(value):,} characters, and the limit is {limit:,}")
    return value


def identifier(value: Any) -> str:
    if type(value) is str and value.isprintable() and "." not in value and len(value) <= MAX_ID:
        return value  # nearly every id, and a load may check twenty million
    if isinstance(value, float) and abs(value) >= 2**53:
        raise Invalid("is too long a number to keep its digits; send it as text")
    ref = _check_length(MAX_ID, _string(value))
    if _CONTROL.search(ref):
        raise Invalid("must not hold control characters")
    if "." in ref and not {".", ".."}.isdisjoint(ref.split("/")):
        raise Invalid("must not be or hold '.' or '..' between slashes")
    return ref


def text(limit: int) -> Rule:
    """Any text, with its line breaks."""

    def rule(value: Any) -> str:
        lines = _string(value).replace("\r\n", "\n").replace("\r", "\n")
        stripped = _check_length(limit, lines.strip())
        # macOS stores accents apart from their letters. NFC can lengthen a text.
        cleaned = _check_length(limit, unicodedata.normalize("NFC", stripped))
        if _UNSTORABLE.search(cleaned):
            raise Invalid("holds a NUL or half of a Unicode character, which cannot be stored")
        return cleaned

    return rule


def description(limit: int) -> Rule:
    """Text or HTML."""
    as_text = text(limit)

    def rule(value: Any) -> str:
        cleaned = str(as_text(value))
        if cleaned.count("<") > MAX_TAGS_IN_HTML:
            raise Invalid(f"has more than {MAX_TAGS_IN_HTML:,} HTML tags")
        return cleaned

    return rule


def line(limit: int) -> Rule:
    """Text on one line, with single spaces."""
    as_text = text(limit)
    return lambda value: as_text(" ".join(_string(value).split()))


def names(most: int, limit: int = MAX_NAME) -> Rule:
    """A list of names without repeats. Text stands for its parts between `|`."""
    as_line = line(limit)

    @lru_cache(maxsize=20_000)  # a million profiles name the same few thousand skills
    def keyed(name: str) -> tuple[str, str]:
        cleaned = as_line(name)
        return _check_length(limit, fold(cleaned)), cleaned

    def rule(value: Any) -> list[str]:
        items = value if isinstance(value, list | tuple) else _string(value).split("|")
        if len(items) > most:
            raise Invalid(f"has {len(items):,} items, and the limit is {most:,}")
        unique: dict[str, str] = {}
        for item in items:
            key, name = keyed("" if item is None else " ".join(_string(item).split()))
            if key:
                unique.setdefault(key, name)
        return list(unique.values())

    return rule


def choice(options: Iterable[str]) -> Rule:
    allowed = tuple(map(str, options))

    def rule(value: Any) -> str:
        word = value if value in allowed else _string(value).strip().lower()
        if word not in allowed:
            raise Invalid(f"must be one of {', '.join(allowed)}, not {quoted(value)}")
        return str(word)

    return rule


def flag(value: Any) -> bool:
    truth = value if isinstance(value, bool) else _TRUTH.get(_string(value).strip().lower())
    if truth is None:
        raise Invalid(f"must be true or false, not {quoted(value)}")
    return truth


def amount(value: Any) -> float:
    try:
        number = math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not 0 <= number <= 1e12:
        raise Invalid(f"must be a number from 0 to a million million, not {quoted(value)}")
    return number


def count(value: Any) -> int:
    number = amount(value)
    if not number.is_integer():
        raise Invalid(f"must be a whole number, not {quoted(value)}")
    return int(number)


def moment(value: Any) -> datetime:
    """A time in ISO 8601. One with no zone is in UTC, and a date alone is a `days.Day`."""
    try:
        at = value if isinstance(value, datetime) else days.from_iso(value.strip())
    except (AttributeError, ValueError):
        raise Invalid(f"must be a date or time such as 2024-05-17T09:30:00Z, not {quoted(value)}") from None
    if at.tzinfo is None:
        at = at.replace(tzinfo=UTC)
    if at < EARLIEST:
        raise Invalid(f"must not be before 1970, as {quoted(at.date().isoformat())} is")
    # 9999-12-31 is a common way to write "never", and overflows when a zone is applied.
    if at >= LATEST:
        return LATEST
    return at if isinstance(at, days.Day) else at.astimezone(UTC)


def web_address(value: Any) -> str:
    address = _string(value).strip().replace(" ", "%20")
    try:
        _web_address(address.replace("_", "x"))  # Django refuses an underscore in a host; browsers do not.
    except ValidationError:
        raise Invalid(f"must be an http:// or https:// address, not {quoted(value)}") from None
    return str(text(2048)(address))


def email_address(value: Any) -> str:
    address = str(line(254)(value))
    try:
        validate_email(address)
    except ValidationError:
        raise Invalid(f"must be an email address, not {quoted(value)}") from None
    return address


def json_object(limit: int) -> Rule:
    """The sender's own object, or its JSON text, of up to `limit` bytes."""

    def rule(value: Any) -> dict[str, Any]:
        try:
            found = orjson.loads(value) if isinstance(value, str) else value
            encoded = orjson.dumps(found)
        except (ValueError, TypeError):
            found = None
        if not isinstance(found, dict):
            raise Invalid(f"must be a JSON object, not {quoted(value)}")
        if len(encoded) > limit:
            raise Invalid(f"has {len(encoded):,} bytes, and the limit is {limit:,}")
        if rb"\u0000" in encoded.replace(rb"\\", b""):
            raise Invalid("holds a NUL, which cannot be stored")
        return dict(orjson.loads(encoded))

    return rule


def list_id(value: Any) -> UUID | None:
    """Text that cannot be a list's id names no list. The event still happened, and credits nothing."""
    try:
        return value if isinstance(value, UUID) else UUID(_string(value).strip())
    except ValueError:
        return None
