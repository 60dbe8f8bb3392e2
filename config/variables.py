"""Reading environment variables. An empty one is unset, and a wrong one is refused."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured
from dotenv.parser import parse_stream

Value = TypeVar("Value")


def read_file(path: Path) -> None:
    """Sets the variables that are not set yet. `load_dotenv` would skip a bad line."""
    if not path.is_file():
        return
    try:
        with path.open(encoding="utf-8-sig") as file:
            lines = list(parse_stream(file))
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", "it is not UTF-8")
        raise ImproperlyConfigured(f"{path} cannot be read: {cause}.") from None
    for line in reversed(lines):  # so that the last of two values wins
        if line.error:
            place = f"{path}, from line {line.original.line}"
            raise ImproperlyConfigured(f"{place}: expected NAME=value or NAME='value'.")
        if line.key and line.value is not None:
            os.environ.setdefault(line.key, line.value)


def text(name: str, default: str = "") -> str:
    """As it is written. django-environ would take a secret that starts with `$` for another variable's name."""
    return os.environ.get(name, "").strip() or default


def items(name: str) -> list[str]:
    return [item.strip() for item in text(name).split(",") if item.strip()]


def parsed(name: str, default: str, parse: Callable[[str], Value], expected: str) -> Value:
    try:
        return parse(text(name, default))
    except (ValueError, LookupError, OSError, ImproperlyConfigured):
        raise ImproperlyConfigured(f"{name} must be {expected}.") from None


def address(name: str, *schemes: str) -> str:
    """A URL with one of these schemes, or nothing."""
    prefixes = tuple(f"{scheme}://" for scheme in schemes)

    def parse(value: str) -> str:
        # Asking for the port refuses one that is not a number, as an unescaped sign in a password makes it.
        if value and (not value.startswith(prefixes) or urlsplit(value).port == 0):
            raise ValueError(value)
        return value

    return parsed(name, "", parse, f"a URL that starts with {' or '.join(prefixes)}")


def country(name: str) -> str:
    """A two-letter ISO code in capitals, or nothing."""

    def parse(value: str) -> str:
        if value and not (len(value) == 2 and value.isascii() and value.isalpha()):
            raise ValueError(value)
        return value.upper().replace("UK", "GB")

    return parsed(name, "", parse, "a country's two-letter ISO code, such as GB")


def whole_number(name: str, default: int, *, least: int = 0) -> int:
    def parse(value: str) -> int:
        if int(value) < least:
            raise ValueError(value)
        return int(value)

    return parsed(name, str(default), parse, f"a whole number, {least} or more")
