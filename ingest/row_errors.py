"""Names the records of a batch that have errors."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from core.records.batch import Positioned
from ingest.errors import RowError
from ingest.files import BadRow, Line
from ingest.reader import RecordReader

_MAX_TITLE = 60


def row_errors(
    name: str, reader: RecordReader, batch: Sequence[Positioned | BadRow], errors: Iterable[tuple[int, str, str]]
) -> Iterator[RowError]:
    counts = Counter(_key(row[0]) for row in batch)
    rows = {_key(row[0]): row for row in batch}
    for position, field, cause in errors:
        row = rows[_key(position)]
        if not isinstance(row, BadRow):
            reader.note_objects(row[1], [field])
        is_table = reader.file.header is not None
        number = position.row if isinstance(position, Line) else position * is_table
        title = _short(_title(reader, row)) if counts[_key(position)] == 1 else ""
        yield RowError(name, f"{reader.file.unit} {position}", field, cause, number, title)


def _key(position: int) -> tuple[int, int]:
    return position, id(position) if isinstance(position, Line) else 0


def _title(reader: RecordReader, row: Positioned | BadRow) -> Any:
    field = reader.importer.title_field
    if not isinstance(row, BadRow):
        return row[1].get(field)
    index = reader.mapper.indexes(reader.file.header or ()).get(field, len(row.cells))
    return row.cells[index] if index < len(row.cells) else None


def _short(title: Any) -> str:
    if not isinstance(title, str):
        return ""
    words = " ".join(title[: 10 * _MAX_TITLE].split())
    text = "".join(filter(str.isprintable, words))
    return text if len(text) <= _MAX_TITLE else f"{text[: _MAX_TITLE - 1]}…"
