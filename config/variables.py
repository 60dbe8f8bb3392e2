"""Reading environment variables. An empty one is as good as unset, and a wrong one is refused by its name."""

import io
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

Value = TypeVar("Value")


def read_file(path: Path) -> None:
    """Sets the variables that are not set yet. django-environ alone passes over a file or line that it cannot read."""
    if not path.is_file():
        return
    try:
        content = path.read_text("utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise ImproperlyConfigured(f"{path} cannot be read: {getattr(error, 'strerror', 'it is not UTF-8')}.") from None
    if commented := re.search(r"""^[ \t]*(?:export )?(\w+)[ \t]*=(?!\s*(['"]).*\2\s*$).*[ \t]#""", content, re.M):
        raise ImproperlyConfigured(f"{path} has a # after {commented[1]}: move the comment, or quote the value.")
    lines = (re.sub(r"^((?:export )?\w+)\s*=\s*", r"\1=", line.strip()) for line in content.splitlines())
    environ.Env.read_env(io.StringIO("\n".join(lines)))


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

    def parse(value: str) -> str:
        # Asking for the port refuses one that is not a number, as an unescaped sign in a password makes it.
        if value and (not value.startswith(tuple(f"{scheme}://" for scheme in schemes)) or urlsplit(value).port == 0):
            raise ValueError(value)
        return value

    return parsed(name, "", parse, f"a URL that starts with {' or '.join(f'{scheme}://' for scheme in schemes)}")


def whole_number(name: str, default: int, *, least: int = 0) -> int:
    def parse(value: str) -> int:
        if int(value) < least:
            raise ValueError(value)
        return int(value)

    return parsed(name, str(default), parse, f"a whole number, {least} or more")
