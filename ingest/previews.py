"""The start of an upload's first file, as it would be read. It is made in a request, so its work is bounded."""

import gzip
import io
import logging
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from django.core.files.storage import default_storage

from core.records.batch import Record, RecordValidator
from ingest import limits
from ingest.columns import ColumnMapper
from ingest.errors import IngestError, RowError
from ingest.files import BadRow
from ingest.files.source import GZIP, Source
from ingest.importers import IMPORTERS, Importer
from ingest.models import Upload
from ingest.options import Options
from ingest.paths import ABSENT, as_list, leaves, root_key, value_at
from ingest.reader import RecordReader
from ingest.row_errors import row_errors
from jobs.feed import JobFeed

logger = logging.getLogger(__name__)

ROWS_READ = 200
RECORDS_SHOWN = 5
MAX_COLUMNS_SHOWN = 150
_HEAD_BYTES = limits.MAX_RECORD_CHARACTERS + limits.MB
_MAX_WORKBOOK_BYTES = 100 * limits.MB  # unpacked


@dataclass
class Column:
    name: str  # or a path into one
    values: list[Any] = field(default_factory=list)  # the first rows' that are not empty
    fields: list[str] = field(default_factory=list)  # under the upload's options
    automatic: list[str] = field(default_factory=list)  # with no --map
    is_part_of_format: bool = False  # it adds to another column's field, as a state does to a city

    @property
    def is_ignored(self) -> bool:
        return not (self.fields or self.is_part_of_format)


@dataclass
class Preview:
    format: str = ""
    columns: list[Column] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)  # the first valid ones
    rows_read: int = 0
    repeats: int = 0
    errors: list[RowError] = field(default_factory=list)
    warnings: list[RowError] = field(default_factory=list)
    makes_ids: bool = False
    problem: str = ""  # why the file cannot be read in this way

    @property
    def ignored(self) -> list[str]:
        return [column.name for column in self.columns if column.is_ignored]


class Sample:
    """Reads an upload's first file once, for any number of previews."""

    def __init__(self, upload: Upload) -> None:
        self._name, self._kind = upload.names[0], upload.kind
        self._content, self._problem = b"", ""
        try:
            self._content = _head(upload.paths[0])
        except IngestError as error:
            self._problem = str(error)

    def preview(self, options: Options) -> Preview:
        preview = Preview(problem=self._problem)
        if self._problem:
            return preview
        try:
            with self._reader(options, ROWS_READ) as reader:
                preview.format = reader.file.format
                items, preview.rows_read = self._items(reader)
                preview.columns = _columns(reader, items)
            is_cut = len(self._content) == _HEAD_BYTES
            with self._reader(options, preview.rows_read if is_cut else ROWS_READ) as reader:
                _read(preview, reader, self._name)
        except IngestError as error:
            preview.problem = str(error)
        return preview

    @contextmanager
    def _reader(self, options: Options, most_rows: int) -> Iterator[RecordReader]:
        importer = IMPORTERS[self._kind]
        if self._kind == "jobs":
            importer = replace(importer, kind=JobFeed(options.source).kind)
        source = Source(self._name, io.BytesIO(self._content), options.encoding)
        yield RecordReader(source, importer, options, most_rows)

    def _items(self, reader: RecordReader) -> tuple[list[dict[str, Any]], int]:
        """The rows by column, and how many there are before any fault in the file. `_read` tells of that."""
        items, count = [dict.fromkeys(reader.file.header or ())], 0
        try:
            with closing(reader.rows()) as rows:
                for row in rows:
                    count += 1
                    if not isinstance(row, BadRow):
                        items.append(dict(zip(row[1], row[2], strict=False)))
        except IngestError:
            if not count and reader.file.header is None:
                raise
        return items, count


def _head(path: str) -> bytes:
    try:
        with default_storage.open(path) as file:
            is_packed = file.read(len(GZIP)) == GZIP
            file.seek(0)
            content = bytes((gzip.GzipFile(fileobj=file, mode="rb") if is_packed else file).read(_HEAD_BYTES))
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise IngestError(f"It is a gzip file that is damaged or cut short ({error}).") from None
    except Exception as error:  # Each storage has errors of its own.
        logger.exception("An upload could not be read.")
        raise IngestError("The storage did not give the file back. Reload this page, or send it again.") from error
    if content.startswith(b"PK") and (len(content) == _HEAD_BYTES or _unpacked(content) > _MAX_WORKBOOK_BYTES):
        raise IngestError("The workbook is too large to show. Save it as CSV to see it first, or only check it.")
    return content


def _unpacked(content: bytes) -> int:
    try:
        return sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(content)).infolist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return 0  # the reader says what is wrong with it


def _columns(reader: RecordReader, items: list[dict[str, Any]]) -> list[Column]:
    mapper, importer = reader.mapper, reader.importer
    names = [name for name in dict.fromkeys(name for item in items for name in item) if name][: limits.MAX_COLUMNS]
    unmapped = ColumnMapper(importer, replace(mapper.options, columns={}))
    unmapped.use(mapper.format)
    current, automatic = _fields_by_column(mapper, names), _fields_by_column(unmapped, names)
    roots = {root_key(path) for lookup in mapper.lookups(names).values() for path in lookup.paths}
    format_roots = {root_key(path) for lookup in unmapped.lookups(names).values() for path in lookup.paths}
    shown = dict.fromkeys(
        path
        for name in names
        for path in ([name] if root_key(name) in format_roots else _parts(name, items, automatic, importer))
    )
    columns = [Column(name) for name in shown | dict.fromkeys(automatic) | dict.fromkeys(current)]
    for column in columns:
        column.fields, column.automatic = current.get(column.name, []), automatic.get(column.name, [])
        column.is_part_of_format = root_key(column.name) in roots and not column.fields
    # Every column that holds a field is shown, however many others there are.
    others = [column for column in columns if not (column.fields or column.automatic)]
    dropped = {column.name for column in others[MAX_COLUMNS_SHOWN:]}
    columns = [column for column in columns if column.name not in dropped]
    for column in columns:
        values = (value_at(item, column.name) for item in items)
        column.values = [value for value in values if value is not ABSENT and as_list(value)]
    return columns


def _fields_by_column(mapper: ColumnMapper, names: list[str]) -> dict[str, list[str]]:
    pairs = [(names[index], name) for name, indexes in mapper.candidates(names).items() for index in indexes]
    pairs += [(path, name) for name, path in mapper.paths(names).items()]
    by_root = {root_key(name): name for name in reversed(names)}
    for name, lookup in mapper.lookups(names).items():
        present = [by_root[key] for key in map(root_key, lookup.paths) if key in by_root]
        pairs += [(column, name) for column in present[:1]]
    found: dict[str, list[str]] = {}
    for column, name in pairs:
        if name not in mapper.options.values:
            found.setdefault(column, []).append(name)
    return found


def _parts(name: str, items: list[dict[str, Any]], automatic: dict[str, list[str]], importer: Importer) -> list[str]:
    """The paths into a column of objects, unless its field takes them whole."""
    if any(importer.kind.fields[own].shape in ("list", "json") for own in automatic.get(name, ())):
        return [name]
    paths = (path for item in items[:20] if item.get(name) for path in leaves({name: item[name]}))
    return list(dict.fromkeys(paths)) or [name]


def _read(preview: Preview, reader: RecordReader, name: str) -> None:
    validator = RecordValidator(reader.importer.kind)
    rows = [row for batch in reader.batches() for row in batch]
    records = validator.validate(row for row in rows if not isinstance(row, BadRow))
    faults = sorted([*validator.errors, *(row[:3] for row in rows if isinstance(row, BadRow))])
    preview.errors = list(row_errors(name, reader, rows, faults))
    preview.warnings = list(row_errors(name, reader, rows, validator.warnings))
    preview.records = records[:RECORDS_SHOWN]
    preview.makes_ids = reader.derives_ids
    if key := reader.importer.key:
        preview.repeats = len(records) - len(set(map(key, records)))
