"""Which column holds which field."""

import shlex
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from core.records.fields import quoted
from ingest.errors import IngestError
from ingest.importers import Importer
from ingest.options import Options
from ingest.paths import name_key, root_key
from ingest.publishers import Format, Lookup
from text.normalise import fold

_MAX_LISTED = 50


def listed(columns: Iterable[str]) -> str:
    names = [name if name.isprintable() and len(name) <= 60 else quoted(name) for name in columns]
    return ", ".join(names[:_MAX_LISTED]) + (", ..." if len(names) > _MAX_LISTED else "")


def map_option(field: str, column: str) -> str:
    return f"--map {field}={shlex.quote(column) if column.isprintable() else 'COLUMN'}"


class ColumnMapper:
    """`--set` and `--map` come first. Then a column with a field's name, unless the file's format reads it."""

    def __init__(self, importer: Importer, options: Options) -> None:
        self.options = options
        self.kind_name = importer.kind.name
        self.format: Format | None = None
        self._specs = importer.kind.fields
        mapped = {name_key(column) for column in options.columns.values() if column}
        own_names = {name: name for name in importer.kind.fields} | dict(importer.aliases)
        # Fields by their columns' keys. The second lookup overrides the first.
        self._lookups = [
            {name_key(name): names[name] for name in names if name_key(name) not in mapped}
            for names in (importer.publisher_names, own_names)
        ]
        self._known = mapped.union(*self._lookups)
        self.indexes = lru_cache(maxsize=256)(self._indexes)

    def use(self, known: Format | None) -> None:
        self.format = known
        self.indexes.cache_clear()

    def is_lenient(self, field: str) -> bool:
        return self._specs[field].lenient

    def count_known(self, names: Iterable[str]) -> int:
        """How many of these name a field."""
        return len(self._known.intersection(name_key(name) for name in names if name))

    def candidates(self, columns: Sequence[str]) -> dict[str, list[int]]:
        """The indexes of the columns that could each be a field."""
        found: dict[str, list[int]] = {}
        for lookup in self._lookups:
            found |= _match(lookup, columns)
        if known := self.format:
            for field in found.keys() & known.table.keys():
                found[field] = [index for index in found[field] if name_key(columns[index]) not in known.roots]
        for field, wanted in self.options.columns.items():
            exact = [index for index, column in enumerate(columns) if column == wanted]
            found[field] = (exact or _match({name_key(wanted): field}, columns)[field]) if wanted else []
        return {field: indexes for field, indexes in found.items() if indexes}

    def _indexes(self, columns: Sequence[str]) -> dict[str, int]:
        """Each field's index among the columns."""
        constants = self.options.values
        found = self.candidates(columns)
        states_access = "access" in found
        if states_access and fold(constants.get("access", "")) == "public":
            raise IngestError(
                "The file says which projects are public, so --set access=public could publish private ones."
            )
        used = [field for field in found if field not in constants]
        for field in used:
            if len(found[field]) > 1 and not self.is_lenient(field):
                raise IngestError(_ambiguous(field, [columns[i] for i in found[field]]))
        return {field: found[field][0] for field in used}

    def paths(self, columns: Sequence[str]) -> dict[str, str]:
        """The fields that `--map` reads from within a column."""
        direct, keys = self.candidates(columns), set(map(name_key, columns))
        mapped = self.options.columns.items()
        return {field: path for field, path in mapped if "." in path and field not in direct and root_key(path) in keys}

    def lookups(self, columns: Sequence[str]) -> dict[str, Lookup]:
        """The fields that the format gives."""
        if self.format is None:
            return {}
        settled = {*self.options.values, *self.options.columns, *self.candidates(columns)}
        lookups = {field: way for field, way in self.format.lookups.items() if field not in settled}
        if self.format.is_spreadsheet:
            keys = set(map(name_key, columns))
            return {field: way for field, way in lookups.items() if keys.intersection(map(root_key, way.paths))}
        return lookups


def _match(lookup: dict[str, str], columns: Sequence[str]) -> dict[str, list[int]]:
    found = defaultdict(list)
    for index, column in enumerate(columns):
        if field := lookup.get(name_key(column)):
            found[field].append(index)
    return found


def _ambiguous(field: str, columns: Sequence[str]) -> str:
    if len(set(columns)) == 1:
        return f"{len(columns)} columns are called {quoted(columns[0])}. Rename or remove all but one."
    return f"The columns {listed(columns)} could each be {field}. Choose one, as with {map_option(field, columns[0])}."
