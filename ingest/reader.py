"""One file's rows as records, ready for the rules of their kind."""

import re
from collections.abc import Callable, Collection, Generator, Iterator
from contextlib import closing
from functools import cached_property, lru_cache, partial
from itertools import filterfalse, islice
from typing import Any, NamedTuple

from core.records.batch import BATCH_SIZE, Positioned, Record
from core.records.fields import Invalid, quoted
from ingest import limits
from ingest.columns import ColumnMapper, listed, map_option
from ingest.content_ids import JobIds, event_hash
from ingest.errors import IngestError
from ingest.files import BadRow, Row, Rows
from ingest.files.formats import parse_file
from ingest.files.source import Source
from ingest.importers import Importer
from ingest.options import Options
from ingest.parsers.dates import DateParser
from ingest.parsers.entities import decoded
from ingest.parsers.lists import ListParser
from ingest.parsers.numbers import NumberParser, coordinate
from ingest.paths import ABSENT, as_list, leaves, name_key, root_key, value_at
from ingest.proposals import propose
from ingest.publishers import Lookup
from ingest.shared_ids import SharedIds
from jobs.events import is_new_each_time

Parser = Callable[[Any], Any]
_UNNAMED = re.compile(r"(Unnamed: \d+)?")  # a data frame's index, or an empty column
_BATCH_BYTES = 16 * limits.MB
_NUMERIC = ("number", "count")
# A publisher's record that lacks any other field has none. These it may only have left out.
_KEPT_IF_ABSENT = ("company", "description", "category", "skills")


class Layout(NamedTuple):
    """Where the fields are, in rows with the same columns."""

    indexes: list[tuple[str, int]]
    paths: dict[str, str]  # given by --map
    lookups: dict[str, Lookup]  # given by the format


class RecordReader:
    def __init__(self, source: Source, importer: Importer, options: Options, most_rows: int | None = None) -> None:
        self.source, self.importer, self._options = source, importer, options
        self._kind, self._most_rows = importer.kind, most_rows
        self.mapper = ColumnMapper(importer, options)
        self.file = parse_file(source, self.mapper)
        self._layout = lru_cache(maxsize=256)(self._make_layout)
        self._found: dict[str, None] = {}  # the columns met so far, in order
        self._used: set[str] = set()
        self._fields: set[str] = set()  # those met so far
        self._parsers: dict[str, Parser] = {}
        self._last_row: Row | BadRow | None = None
        self._job_ids = JobIds()
        self._shared_ids = SharedIds()
        self._amounts: Record = {}  # those of --set as they were typed, since a sign gives the currency
        self._nested: dict[str, str] = {}  # by field: a path into the object that its column holds

    @property
    def ignored(self) -> list[str]:
        return [column for column in self._found if column not in self._used]

    def lacks(self, field: str) -> bool:
        return field not in self._fields and field not in self._options.values

    def advice(self, field: str) -> str:
        """The option that may mend a field's errors, if there is one."""
        if field in self._nested:
            return f"Its {field} is an object. Name the part to read, as with {map_option(field, self._nested[field])}."
        if not self.lacks(field):
            return ""
        likely = self._likely_columns(self.ignored)
        maps = " ".join(map_option(*pair) for pair in ({field: "COLUMN"} | likely).items())
        return (
            f"No column holds {field}. The columns are: {listed(self._found) or 'none'}. "
            f"Name the right ones with {maps}, or give every record one value with --set {field}=VALUE."
        )

    def last_column(self) -> tuple[str, str]:
        """The column in which a table stops, and its field. Either may be empty."""
        row = self._last_row
        if self.file.header is None or row is None or isinstance(row, BadRow):
            return "", ""
        _, columns, cells = row
        last = len(cells) - 1
        if last >= len(columns):
            return "", ""
        layout = self._layout(columns)
        fields = [field for field, index in layout.indexes if index == last]
        fields += [field for field, way in layout.lookups.items() if root_key(way.paths[0]) == name_key(columns[last])]
        return columns[last], next(iter(fields), "")

    def rows(self) -> Rows:
        with closing(self.file.rows()) as rows:
            yield from islice(rows, self._most_rows)

    def batches(self) -> Generator[list[Positioned | BadRow], None, None]:
        if self.file.header is not None:
            self._layout(self.file.header)
            self._check_columns()
        constants = {field: self._constant(field) for field in self._options.values}
        batch: list[Positioned | BadRow] = []
        start = 0
        with closing(self.rows()) as rows:
            for row in rows:
                self._last_row = row
                batch.append(row if isinstance(row, BadRow) else self._record(row, constants))
                # The position costs a system call, so it is asked for only now and then.
                is_heavy = len(batch) % 8 == 0 and self.source.position - start > _BATCH_BYTES
                if len(batch) == BATCH_SIZE or is_heavy:
                    yield batch
                    batch, start = [], self.source.position
        if self._found:
            self._check_columns()
        if batch:
            yield batch

    def _record(self, row: Row, constants: Record) -> Positioned:
        position, columns, cells = row
        layout = self._layout(columns)
        record = self._stated(row, layout, constants)
        published = self._published(row, layout) if layout.lookups else {}
        if not record.get("id") and self.derives_ids:
            details = {name: cell for name, cell in zip(columns, cells, strict=False) if name in self._unread_fields}
            record["id"] = self._job_ids.make(self._parsed(record.copy()), published | details)
        record |= published | self._amounts
        self._interpret(record)
        if self.file.format and self.file.header is None:
            self._shared_ids.check(record)
        if self._kind.name == "events" and not (record.get("id") or record.get("at")) and is_new_each_time(record):
            # Each load would otherwise store it again.
            record["id"] = f"{self.source.digest}:{position}:{event_hash(record, self._kind)}"
        return position, record

    def _stated(self, row: Row, layout: Layout, constants: Record) -> Record:
        """The values that are named as fields, by their columns or by an option."""
        _, columns, cells = row
        record = constants.copy()
        for field, index in layout.indexes:
            record[field] = cells[index]
        for field, path in layout.paths.items():
            value = value_at(dict(zip(columns, cells, strict=False)), path)
            if value is not ABSENT:
                record[field] = self._shaped(field, value)
                self._meet(field, path)
        return record

    def _published(self, row: Row, layout: Layout) -> Record:
        """The values that the file's format gives."""
        item = dict(zip(row[1], row[2], strict=False))
        values = {}
        for field, lookup in layout.lookups.items():
            value = lookup.read(item)
            if value is not ABSENT:
                values[field] = self._shaped(field, value)
            elif field not in _KEPT_IF_ABSENT:
                values[field] = None
        return values

    def _shaped(self, field: str, value: Any) -> Any:
        """A path through a list gives a list, whatever the field takes."""
        if not isinstance(value, list) or self._kind.fields[field].shape in ("list", "json"):
            return value
        values = as_list(value)
        if field == "location" and all(isinstance(place, str) for place in values):
            return "; ".join(dict.fromkeys(values))
        return values[0] if values else None

    def _interpret(self, record: Record) -> None:
        importer, known = self.importer, self.mapper.format
        for field in importer.escaped:
            if field in record:
                record[field] = decoded(record[field])
        if known:
            record |= {field: convert(record[field]) for field, convert in known.converters.items() if field in record}
        if importer.before_parsing:
            importer.before_parsing(record)
        self._parsed(record)
        if importer.after_parsing:
            importer.after_parsing(record, known is not None)

    def _parsed(self, record: Record) -> Record:
        """A value that cannot be read becomes its error, so that the rules report it with the record's others."""
        for field, parser in self._parsers.items():
            if field in record:
                try:
                    record[field] = parser(record[field])
                except Invalid as cause:
                    record[field] = cause
                except IngestError as cause:
                    if not self._kind.fields[field].lenient:
                        raise
                    record[field] = Invalid(f"cannot be read. {str(cause).rstrip('.')}")
        return record

    def note_objects(self, record: Record, fields: Collection[str]) -> None:
        """Lets `advice` name a path for those of these fields whose columns hold objects."""
        for field in fields:
            if isinstance(record.get(field), dict) and record[field] and field not in self._options.columns:
                paths = list(leaves({field: record[field]}))
                self._nested.setdefault(field, f"{field}.name" if f"{field}.name" in paths else paths[0])

    def _make_layout(self, columns: tuple[str, ...]) -> Layout:
        mapper = self.mapper
        indexes, paths, lookups = mapper.indexes(columns), mapper.paths(columns), mapper.lookups(columns)
        if len(self._found) < limits.MAX_COLUMNS:
            self._found |= dict.fromkeys(filterfalse(_UNNAMED.fullmatch, columns))
        for field, index in indexes.items():
            self._used.add(columns[index])
            self._meet(field, columns[index])
        for field, lookup in lookups.items():
            self._meet(field, lookup.paths[0])
        roots = {root_key(path) for lookup in lookups.values() for path in lookup.paths}
        roots |= set(map(root_key, paths.values()))
        self._used.update(column for column in columns if root_key(column) in roots)
        return Layout(list(indexes.items()), paths, lookups)

    def _meet(self, field: str, column: str) -> None:
        if field not in self._fields:
            self._fields.add(field)
            if parser := self._parser(field, column, self._texts):
                # A new dict, since a parser may read ahead, and so meet a field, while the old one is looped over.
                self._parsers = self._parsers | {field: parser}

    def _check_columns(self) -> None:
        for field, column in self._options.columns.items():
            if column and self.lacks(field):
                found = listed(self._found)
                raise IngestError(f"It has no column {quoted(column)} for {field}. The columns are: {found}.")
        for field in ("title",) if self.derives_ids else self._kind.always:
            if self.lacks(field):
                raise IngestError(self.advice(field))

    def _likely_columns(self, columns: list[str]) -> dict[str, str]:
        return propose(self._kind.name, list(filter(self.lacks, self._kind.fields)), columns)

    @cached_property
    def _unread_fields(self) -> set[str]:
        """The ignored columns that seem to hold fields."""
        return set(self._likely_columns(self.ignored).values())

    def _parser(self, field: str, column: str, texts: Callable[[list[str]], Iterator[str]]) -> Parser | None:
        """`texts` scans the file for some fields' cells, to settle an ambiguous one."""
        specs, options = self._kind.fields, self._options
        match specs[field].shape:
            case "time":
                return DateParser(column, partial(texts, [field]), options.date_order)
            case "list":
                commas_in_names = field in ("location", "hidden_companies")
                return ListParser(partial(texts, [field]), commas_in_names=commas_in_names)
            case "number" if field in ("latitude", "longitude"):
                return coordinate
            case "number" | "count":
                strict = [name for name, spec in specs.items() if spec.shape in _NUMERIC and not spec.lenient]
                numbers = partial(texts, [*strict, field])
                commas, whole = self.file.delimiter == ",", specs[field].shape == "count"
                return NumberParser(column, numbers, options.decimal, comma_separated=commas, whole=whole)
        return self.importer.converters.get(field)

    def _constant(self, field: str) -> Any:
        text = self._options.values[field]
        parser = self._parser(field, f"--set {field}", lambda _: iter([text]))
        try:
            value = parser(text) if parser else text
            if value:
                self._kind.fields[field].rule(value)
        except Invalid as cause:
            raise IngestError(f"--set {field} {cause}.") from None
        if parser and self._kind.fields[field].shape == "number":
            self._amounts[field] = text
            self._parsers = self._parsers | {field: parser}
        return value

    def _cells(self, fields: Collection[str]) -> Iterator[Any]:
        with closing(self.rows()) as rows:
            for row in rows:
                if not isinstance(row, BadRow):
                    layout = self._layout(row[1])
                    wanted = {field: way for field, way in layout.lookups.items() if field in fields}
                    values = self._stated(row, layout, {})
                    if wanted:
                        values |= self._published(row, layout._replace(lookups=wanted))
                    yield from (values[field] for field in fields if field in values)

    def _texts(self, fields: Collection[str]) -> Iterator[str]:
        return (cell for cell in self._cells(fields) if isinstance(cell, str))

    @cached_property
    def derives_ids(self) -> bool:
        if self._kind.name != "jobs" or not self.lacks("id"):
            return False
        return self.file.header is not None or not any(True for _ in self._cells(["id"]))
