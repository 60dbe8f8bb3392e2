"""Reading environment variables. An empty one is as good as unset, and a wrong one is refused by its name."""

import os
from collections.abc import Callable
from typing import TypeVar

from django.core.exceptions import ImproperlyConfigured

Value = TypeVar("Value")


def text(name: str, default: str = "") -> str:
    """As it is written. django-environ would take a secret that starts with `$` for another variable's name."""
    return os.environ.get(name, "").strip() or default


def items(name: str) -> list[str]:
    return [item.strip() for item in text(name).split(",") if item.strip()]


def parsed(name: str, default: str, parse: Callable[[str], Value], expected: str) -> Value:
    try:
        return parse(text(name, default))
    except (ValueError, LookupError, OSError):
        raise ImproperlyConfigured(f"{name} must be {expected}.") from None


def whole_number(name: str, default: int, *, least: int = 0) -> int:
    def parse(value: str) -> int:
        if int(value) < least:
            raise ValueError(value)
        return int(value)

    return parsed(name, str(default), parse, f"a whole number, {least} or more")
