"""The formats in which others publish jobs. `formats.py` holds their tables."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from core.records.fields import Invalid
from ingest.paths import ABSENT, as_list, name_key, root_key, value_at


def _first(*values: Any) -> Any:
    """The first that is neither empty nor an object."""
    for value in values:
        if as_list(value) and not isinstance(value, dict):
            return value
    return None


class Lookup(NamedTuple):
    """Makes a field's value from those at some paths."""

    make: Callable[..., Any]
    paths: tuple[str, ...]

    def read(self, item: dict[str, Any]) -> Any:
        """`ABSENT` if the item has none of the paths."""
        values = [value_at(item, path) for path in self.paths]
        if all(value is ABSENT for value in values):
            return ABSENT
        if error := next((value for value in values if isinstance(value, Invalid)), None):
            return error  # a spreadsheet's, in the cell
        return self.make(*(None if value is ABSENT else value for value in values))


def via(make: Callable[..., Any], paths: str) -> Lookup:
    return Lookup(make, tuple(paths.split()))


@dataclass(frozen=True)
class Format:
    name: str
    # By field: a `Lookup`, or paths with spaces between them, of which the first with a value is taken.
    table: Mapping[str, Lookup | str]
    # A record is in this format if it has all the columns of one of these, and none that has a minus before it.
    marks: tuple[str, ...] = ()
    # Changes a field's value, wherever it was read from.
    converters: Mapping[str, Callable[[Any], Any]] = field(default_factory=dict)
    # People add columns to a spreadsheet and remove them, so a missing one clears nothing.
    is_spreadsheet: bool = False
    latest_only: bool = False

    @cached_property
    def lookups(self) -> dict[str, Lookup]:
        return {name: via(_first, way) if isinstance(way, str) else way for name, way in self.table.items()}

    @cached_property
    def roots(self) -> set[str]:
        """The keys of the columns that it reads."""
        return {root_key(path) for lookup in self.lookups.values() for path in lookup.paths}

    def fits(self, columns: tuple[str, ...]) -> bool:
        keys = set(map(name_key, columns))

        def holds(name: str) -> bool:
            return (name_key(name) in keys) != name.startswith("-")

        return any(all(map(holds, mark.split())) for mark in self.marks)
