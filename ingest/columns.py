"""Which column holds which field."""

import re
import shlex
from collections.abc import Iterable, Sequence

from rapidfuzz import fuzz, process

from core.records.fields import quoted
from ingest.kinds import Kind
from ingest.options import Options, Refusal
from text.normalise import fold

_MOST_LISTED = 50
_LONGEST_NAME = 200


def _key(name: str) -> str:
    """Equal for `job_id`, `Job ID` and `jobId`."""
    return re.sub(r"[\W_]+", "", fold(name[:_LONGEST_NAME]))


def listed(columns: Iterable[str]) -> str:
    names = [name if name.isprintable() and len(name) <= 60 else quoted(name) for name in columns]
    return ", ".join(names[:_MOST_LISTED]) + (", ..." if len(names) > _MOST_LISTED else "")


def is_unnamed(column: str) -> bool:
    """As the index column of a data frame is, or an empty column at the end."""
    return re.fullmatch(r"(Unnamed: \d+)?", column) is not None


def map_option(field: str, column: str) -> str:
    return f"--map {field}={shlex.quote(column) if column.isprintable() else 'COLUMN'}"


class Columns:
    def __init__(self, kind: Kind, options: Options) -> None:
        self.options = options
        mapped = {_key(column) for column in options.columns.values()}
        own = {name: name for name in kind.records.fields} | dict(kind.stand_ins)
        self._own, self._foreign = (
            {_key(name): field for name, field in names.items() if _key(name) not in mapped}
            for names in (own, kind.foreign)
        )
        self._known = mapped | self._own.keys() | self._foreign.keys()

    def recognised(self, cells: Iterable[object]) -> int:
        """How many of these cells name a field: the header is the row with the most."""
        return len(self._known.intersection(_key(cell) for cell in cells if isinstance(cell, str) and cell))

    def places(self, columns: Sequence[str]) -> dict[str, int]:
        """Each field's place among the columns."""
        found: dict[str, list[int]] = {}
        for names in (self._foreign, self._own):
            found |= self._named(names, columns)
        for field, wanted in self.options.columns.items():
            exact = [place for place, column in enumerate(columns) if column == wanted]
            found[field] = exact or self._named({_key(wanted): field}, columns).get(field, [])
        if found.get("access") and fold(self.options.values.get("access", "")) == "public":
            raise Refusal("The file says which projects are public, so --set access=public could publish private ones.")
        found = {field: places for field, places in found.items() if places and field not in self.options.values}
        for field, places in found.items():
            if len(places) > 1:
                raise Refusal(_rivals(field, [columns[place] for place in places]))
        return {field: places[0] for field, places in found.items()}

    @staticmethod
    def _named(fields: dict[str, str], columns: Sequence[str]) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for place, column in enumerate(columns):
            if field := fields.get(_key(column)):
                found.setdefault(field, []).append(place)
        return found


def _rivals(field: str, columns: Sequence[str]) -> str:
    if len(set(columns)) == 1:
        return f"{len(columns)} columns are called {quoted(columns[0])}. Rename or remove all but one."
    return f"The columns {listed(columns)} could each be {field}. Choose one, as with {map_option(field, columns[0])}."


def missing_column(field: str, found: Sequence[str], unused: Sequence[str]) -> str:
    """Says that no column holds a field, and how to name one."""
    likely = process.extractOne(field, unused, scorer=fuzz.WRatio, processor=fold, score_cutoff=70)
    return (
        f"No column holds {field}. The columns are: {listed(found) or 'none'}. "
        f"Name the right one with {map_option(field, likely[0] if likely else 'COLUMN')}, "
        f"or give every record one value with --set {field}=VALUE."
    )
