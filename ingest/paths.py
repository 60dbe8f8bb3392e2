"""Dotted paths into a nested record, such as `location.name`."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from text.normalise import fold

# What a path gives where there is nothing, not even a null.
ABSENT: Any = object()
_MAX_NAME_LENGTH = 200


@lru_cache(maxsize=10_000)
def _key(name: str) -> str:
    return re.sub(r"[\W_]+", "", fold(name))


def name_key(name: str) -> str:
    """Equal for `job_id`, `Job ID` and `jobId`."""
    return _key(name[:_MAX_NAME_LENGTH])


def root_key(path: str) -> str:
    """The key of the column in which a path starts."""
    return name_key(path.partition(".")[0])


def value_at(value: Any, path: str) -> Any:
    """A list on the way gives the values of all its items, unless a number picks one."""
    if value is None:
        return None
    step, _, rest = path.partition(".")
    if isinstance(value, list):
        if not (step.isdecimal() and len(step) < 9):
            return _values_in(value, path)
        inner = value[int(step)] if int(step) < len(value) else None
    elif not isinstance(value, dict):
        return ABSENT
    elif path in value:  # a name may hold dots
        return value[path]
    elif step == "0":  # XML cannot tell one item from a list of one
        inner = value.get(step, value)
    else:
        inner = _member(value, step)
    return value_at(inner, rest) if rest else inner


def _member(members: dict[str, Any], name: str) -> Any:
    if name in members:
        return members[name]
    wanted = name_key(name)
    return next((members[other] for other in members if name_key(other) == wanted), ABSENT)


def _values_in(items: list[Any], path: str) -> Any:
    found = [value for item in items if (value := value_at(item, path)) is not ABSENT]
    if items and not found:
        return ABSENT
    return [item for value in found for item in as_list(value)]


def as_list(value: Any) -> list[Any]:
    """The values that are not empty, of a list or of a single one."""
    values = value if isinstance(value, list) else [value]
    return [item for item in values if item is not ABSENT and item not in (None, "")]


def leaves(record: Mapping[str, Any], depth: int = 3) -> Iterator[str]:
    """The path to each plain value."""
    for name, value in record.items():
        inner = value[0] if isinstance(value, list) and value else value
        if isinstance(inner, dict) and inner and depth > 1:
            yield from (f"{name}.{path}" for path in leaves(inner, depth - 1))
        else:
            yield name
