"""Which column holds which field."""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from core.records.fields import quoted
from ingest.errors import IngestError
from ingest.importers import Importer
from ingest.options import Options
from text.normalise import fold

_MAX_LISTED = 50
_MAX_NAME_LENGTH = 200


def _key(name: str) -> str:
    """Equal for `job_id`, `Job ID` and `jobId`."""
    return re.sub(r"[\W_]+", "", fold(name[:_MAX_NAME_LENGTH]))


def listed(columns: Iterable[str]) -> str:
    names = [name if name.isprintable() and len(name) <= 60 else quoted(name) for name in columns]
    return ", ".join(names[:_MAX_LISTED]) + (", ..." if len(names) > _MAX_LISTED else "")


def map_option(field: str, column: str) -> str:
    return f"--map {field}={shlex.quote(column) if column.isprintable() else 'COLUMN'}"


class ColumnMapper:
    def __init__(self, importer: Importer, options: Options) -> None:
        self.options = options
        self.kind_name = importer.kind.name
        mapped = {_key(column) for column in options.columns.values()}
        own_names = {name: name for name in importer.kind.fields} | dict(importer.aliases)
        # Fields by their columns' keys. The second lookup overrides the first.
        self._lookups = [
            {_key(name): names[name] for name in names if _key(name) not in mapped}
            for names in (importer.publisher_names, own_names)
        ]
        self._known = mapped.union(*self._lookups)
        self.indexes = lru_cache(maxsize=256)(self._indexes)

    def count_known(self, names: Iterable[str]) -> int:
        """How many of these name a field."""
        return len(self._known.intersection(_key(name) for name in names if name))

    def _indexes(self, columns: Sequence[str]) -> dict[str, int]:
        """Each field's index among the columns."""
        constants = self.options.values
        found: dict[str, list[int]] = {}
        for lookup in self._lookups:
            found |= _match(lookup, columns)
        for field, wanted in self.options.columns.items():
            exact = [index for index, column in enumerate(columns) if column == wanted]
            found[field] = exact or _match({_key(wanted): field}, columns)[field]
        if found.get("access") and fold(constants.get("access", "")) == "public":
            raise IngestError(
                "The file says which projects are public, so --set access=public could publish private ones."
            )
        used = [field for field in found if found[field] and field not in constants]
        for field in used:
            if len(found[field]) > 1:
                raise IngestError(_ambiguous(field, [columns[i] for i in found[field]]))
        return {field: found[field][0] for field in used}


def _match(lookup: dict[str, str], columns: Sequence[str]) -> dict[str, list[int]]:
    found = defaultdict(list)
    for index, column in enumerate(columns):
        if field := lookup.get(_key(column)):
            found[field].append(index)
    return found


def _ambiguous(field: str, columns: Sequence[str]) -> str:
    if len(set(columns)) == 1:
        return f"{len(columns)} columns are called {quoted(columns[0])}. Rename or remove all but one."
    return f"The columns {listed(columns)} could each be {field}. Choose one, as with {map_option(field, columns[0])}."
