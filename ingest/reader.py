"""One file's rows as records, ready for the rules of their kind."""

import hashlib
from collections.abc import Callable, Collection, Generator, Iterator
from contextlib import closing, suppress
from functools import cached_property, lru_cache, partial
from typing import Any

from core.records.batch import Record
from core.records.fields import Invalid, quoted
from ingest import limits
from ingest.columns import Columns, is_unnamed, listed, missing_column
from ingest.files.formats import read_contents
from ingest.files.rows import Broken, Row
from ingest.files.source import Source
from ingest.kinds import Kind
from ingest.options import Options, Refusal
from ingest.spellings.dates import Dates
from ingest.spellings.lists import Lists
from ingest.spellings.numbers import Numbers
from jobs.events import is_new_each_time

Spelling = Callable[[Any], Any]
_NUMERIC = ("number", "count")
# A job that is closed or extended is still the same job.
_NOT_IDENTIFYING = ("status", "expires_at")


class Reader:
    def __init__(self, source: Source, kind: Kind, options: Options) -> None:
        self.source, self._kind, self._options = source, kind, options
        columns = Columns(kind, options)
        self.contents = read_contents(source, columns, kind.name)
        self._places = lru_cache(maxsize=256)(columns.places)
        self._found: dict[str, None] = {}  # the columns met so far, in order
        self._used: set[str] = set()
        self._spellings: dict[str, Spelling | None] = {}  # of the fields met so far
        self._last_row: Row | Broken | None = None
        self._layout = lru_cache(maxsize=256)(self._laid_out)

    @property
    def ignored(self) -> list[str]:
        return [column for column in self._found if column not in self._used]

    def lacks(self, field: str) -> bool:
        return field not in self._spellings and field not in self._options.values

    def missing_column(self, field: str) -> str:
        return missing_column(field, list(self._found), self.ignored)

    def last_column(self) -> tuple[str, str]:
        """The column of a table in which the rows that were read stop, and its field. Either may be empty."""
        if self.contents.header is None or self._last_row is None or isinstance(self._last_row, Broken):
            return "", ""
        _, columns, cells = self._last_row
        place = len(cells) - 1
        fields = {at: field for field, at in self._places(columns).items()}
        return columns[place] if place < len(columns) else "", fields.get(place, "")

    def records(self) -> Generator[tuple[int, Record] | Broken, None, None]:
        """Each record with its position."""
        if self.contents.header is not None:
            self._layout(self.contents.header)
            self._check_columns()
        constants = {field: self._constant(field, text) for field, text in self._options.values.items()}
        with closing(self.contents.rows()) as rows:
            for row in rows:
                self._last_row = row
                yield row if isinstance(row, Broken) else self._record(row, constants)
        if self._found:
            self._check_columns()

    def _record(self, row: Row, constants: Record) -> tuple[int, Record] | Broken:
        position, columns, cells = row
        places, spellings = self._layout(columns)
        record = constants.copy()
        for field, place in places:
            record[field] = cells[place]
        for field, spelling in spellings:
            try:
                record[field] = spelling(record[field])
            except Invalid as cause:
                return Broken(position, field, str(cause), cells)
        if not record.get("id"):
            self._identify(record, position)
        return position, record

    def _laid_out(self, columns: tuple[str, ...]) -> tuple[list[tuple[str, int]], list[tuple[str, Spelling]]]:
        places = self._places(columns)
        if len(self._found) < limits.MAX_COLUMNS:
            self._found |= dict.fromkeys(column for column in columns if not is_unnamed(column))
        for field, place in places.items():
            self._used.add(columns[place])
            if field not in self._spellings:
                self._spellings[field] = self._spelling(field, columns[place], self._texts)
        return list(places.items()), [(field, spelling) for field in places if (spelling := self._spellings[field])]

    def _check_columns(self) -> None:
        for field, column in self._options.columns.items():
            if self.lacks(field):
                raise Refusal(f"It has no column {quoted(column)} for {field}. The columns are: {listed(self._found)}.")
        for field in ("title",) if self._derives_ids else self._kind.records.always:
            if self.lacks(field):
                raise Refusal(self.missing_column(field))

    def _spelling(self, field: str, column: str, texts: Callable[[Collection[str]], Iterator[str]]) -> Spelling | None:
        """`texts` gives all that the file holds for some fields. It is asked only when a cell leaves a doubt."""
        fields = self._kind.records.fields
        match fields[field].shape:
            case "time":
                return Dates(column, partial(texts, [field]), self._options.date_order)
            case "list":
                return Lists(partial(texts, [field]), commas_in_names=field == "location")
            case "number" | "count":
                numbers = partial(texts, [name for name, rule in fields.items() if rule.shape in _NUMERIC])
                commas, whole = self.contents.delimiter == ",", fields[field].shape == "count"
                return Numbers(column, numbers, self._options.decimal, comma_separated=commas, whole=whole)
        return self._kind.translations.get(field)

    def _constant(self, field: str, text: str) -> Any:
        spelling = self._spelling(field, f"--set {field}", lambda _: iter([text]))
        try:
            value = spelling(text) if spelling else text
            if value:
                self._kind.records.fields[field].rule(value)
        except Invalid as cause:
            raise Refusal(f"--set {field} {cause}.") from None
        return value

    def _cells(self, fields: Collection[str]) -> Iterator[Any]:
        with closing(self.contents.rows()) as rows:
            for row in rows:
                if not isinstance(row, Broken):
                    places = self._places(row[1])
                    yield from (row[2][places[field]] for field in fields if field in places)

    def _texts(self, fields: Collection[str]) -> Iterator[str]:
        return (cell for cell in self._cells(fields) if isinstance(cell, str))

    @cached_property
    def _derives_ids(self) -> bool:
        if self._kind.name != "jobs" or not self.lacks("id"):
            return False
        return self.contents.header is not None or not any(True for _ in self._cells(["id"]))

    def _identify(self, record: Record, position: int) -> None:
        """Gives an id to a record that would otherwise be stored again each time that the file is loaded."""
        if self._derives_ids:
            record["id"] = self._id_from_content(record)
        elif self._kind.name == "events" and not record.get("at") and is_new_each_time(record):
            record["id"] = f"{self.source.digest}:{position}:{self._id_from_content(record)}"

    def _id_from_content(self, record: Record) -> str:
        """The same however the file spells the values, and whichever empty columns it has."""
        content = []
        for field, value in sorted(record.items()):
            with suppress(Invalid):
                clean = self._kind.records.fields[field].rule(value) if value else None
                if clean and field not in _NOT_IDENTIFYING:
                    content.append(f"{field}={clean}")
        return hashlib.blake2b("\0".join(content).encode(), digest_size=10).hexdigest()
