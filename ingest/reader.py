"""One file's rows as records, ready for the rules of their kind."""

import hashlib
import re
from collections.abc import Callable, Collection, Generator, Iterator
from contextlib import closing, suppress
from functools import cached_property, lru_cache, partial
from itertools import filterfalse
from typing import Any

from rapidfuzz import process

from core.records.batch import BATCH_SIZE, Positioned, Record
from core.records.fields import Invalid, quoted
from ingest import limits
from ingest.columns import ColumnMapper, listed, map_option
from ingest.errors import IngestError
from ingest.files import BadRow, Row
from ingest.files.formats import parse_file
from ingest.files.source import Source
from ingest.importers import Importer
from ingest.options import Options
from ingest.parsers.dates import DateParser
from ingest.parsers.lists import ListParser
from ingest.parsers.numbers import NumberParser
from jobs.events import is_new_each_time
from text.normalise import fold

Parser = Callable[[Any], Any]
# Each field's index among a row's cells, and the parsers of those that have one.
Layout = tuple[list[tuple[str, int]], list[tuple[str, Parser]]]
_UNNAMED = re.compile(r"(Unnamed: \d+)?")  # a data frame's index, or an empty column
_BATCH_BYTES = 16 * limits.MB
_NUMERIC = ("number", "count")
# A job that is closed or extended is still the same job.
_NOT_IDENTIFYING = ("status", "expires_at")


class RecordReader:
    def __init__(self, source: Source, importer: Importer, options: Options) -> None:
        self.source, self.importer, self._options = source, importer, options
        self._kind = importer.kind
        self._mapper = ColumnMapper(importer, options)
        self.file = parse_file(source, self._mapper)
        self._layout = lru_cache(maxsize=256)(self._make_layout)
        self._found: dict[str, None] = {}  # the columns met so far, in order
        self._used: set[str] = set()
        self._parsers: dict[str, Parser | None] = {}  # of the fields met so far
        self._last_row: Row | BadRow | None = None

    @property
    def ignored(self) -> list[str]:
        return [column for column in self._found if column not in self._used]

    def lacks(self, field: str) -> bool:
        return field not in self._parsers and field not in self._options.values

    def missing_column(self, field: str) -> str:
        """Says that no column holds a field, and how to name one."""
        likely = process.extractOne(field, self.ignored, processor=fold, score_cutoff=70)
        return (
            f"No column holds {field}. The columns are: {listed(self._found) or 'none'}. "
            f"Name the right one with {map_option(field, likely[0] if likely else 'COLUMN')}, "
            f"or give every record one value with --set {field}=VALUE."
        )

    def last_column(self) -> tuple[str, str]:
        """The column in which a table stops, and its field. Either may be empty."""
        row = self._last_row
        if self.file.header is None or row is None or isinstance(row, BadRow):
            return "", ""
        _, columns, cells = row
        last = len(cells) - 1
        fields = {index: field for field, index in self._mapper.indexes(columns).items()}
        return columns[last] if last < len(columns) else "", fields.get(last, "")

    def batches(self) -> Generator[list[Positioned | BadRow], None, None]:
        if self.file.header is not None:
            self._layout(self.file.header)
            self._check_columns()
        constants = {field: self._constant(field) for field in self._options.values}
        batch: list[Positioned | BadRow] = []
        start = 0
        with closing(self.file.rows()) as rows:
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

    def _record(self, row: Row, constants: Record) -> Positioned | BadRow:
        position, columns, cells = row
        indexes, parsers = self._layout(columns)
        record = constants.copy()
        for field, index in indexes:
            record[field] = cells[index]
        for field, parser in parsers:
            try:
                record[field] = parser(record[field])
            except Invalid as cause:
                return BadRow(position, field, str(cause), cells)
        if not record.get("id"):
            self._assign_id(record, position)
        return position, record

    def _make_layout(self, columns: tuple[str, ...]) -> Layout:
        indexes = self._mapper.indexes(columns)
        if len(self._found) < limits.MAX_COLUMNS:
            self._found |= dict.fromkeys(filterfalse(_UNNAMED.fullmatch, columns))
        parsers = []
        for field, index in indexes.items():
            self._used.add(columns[index])
            if field not in self._parsers:
                self._parsers[field] = self._parser(field, columns[index], self._texts)
            if parser := self._parsers[field]:
                parsers.append((field, parser))
        return list(indexes.items()), parsers

    def _check_columns(self) -> None:
        for field, column in self._options.columns.items():
            if self.lacks(field):
                found = listed(self._found)
                raise IngestError(f"It has no column {quoted(column)} for {field}. The columns are: {found}.")
        for field in ("title",) if self._derives_ids else self._kind.always:
            if self.lacks(field):
                raise IngestError(self.missing_column(field))

    def _parser(self, field: str, column: str, texts: Callable[[list[str]], Iterator[str]]) -> Parser | None:
        """`texts` scans the file for some fields' cells, to settle an ambiguous one."""
        specs, options = self._kind.fields, self._options
        match specs[field].shape:
            case "time":
                return DateParser(column, partial(texts, [field]), options.date_order)
            case "list":
                return ListParser(partial(texts, [field]), commas_in_names=field == "location")
            case "number" | "count":
                numbers = partial(texts, [name for name in specs if specs[name].shape in _NUMERIC])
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
        return value

    def _cells(self, fields: Collection[str]) -> Iterator[Any]:
        with closing(self.file.rows()) as rows:
            for row in rows:
                if not isinstance(row, BadRow):
                    _, columns, cells = row
                    indexes = self._mapper.indexes(columns)
                    yield from (cells[indexes[name]] for name in fields if name in indexes)

    def _texts(self, fields: Collection[str]) -> Iterator[str]:
        return (cell for cell in self._cells(fields) if isinstance(cell, str))

    @cached_property
    def _derives_ids(self) -> bool:
        if self._kind.name != "jobs" or not self.lacks("id"):
            return False
        return self.file.header is not None or not any(True for _ in self._cells(["id"]))

    def _assign_id(self, record: Record, position: int) -> None:
        """Gives an id to a record that each load would otherwise store again."""
        if self._derives_ids:
            record["id"] = self._content_hash(record)
        elif self._kind.name == "events" and not record.get("at") and is_new_each_time(record):
            record["id"] = f"{self.source.digest}:{position}:{self._content_hash(record)}"

    def _content_hash(self, record: Record) -> str:
        """The same however the values are spelled, and whichever columns are empty."""
        content = []
        for field, value in sorted(record.items()):
            with suppress(Invalid):
                clean = self._kind.fields[field].rule(value) if value else None
                if clean and field not in _NOT_IDENTIFYING:
                    content.append(f"{field}={clean}")
        return hashlib.blake2b("\0".join(content).encode(), digest_size=10).hexdigest()
