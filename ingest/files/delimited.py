"""CSV, with commas, semicolons, tabs or bars between its cells."""

import csv
import itertools
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import IO

from ingest import limits
from ingest.columns import ColumnMapper
from ingest.errors import IngestError
from ingest.files import BadRow, Line, ParsedFile, Rows
from ingest.files.source import Source
from ingest.files.tables import CELL_ERRORS, HEADER_WITHIN, HOLDS_ERROR, Header, check_cells, find_header

_DELIMITERS = ",;\t|"
_csv_reader = partial(csv.reader, skipinitialspace=True)


def read_delimited(source: Source, mapper: ColumnMapper) -> ParsedFile:
    csv.field_size_limit(limits.MAX_CELL_CHARACTERS)
    with source.text() as text:
        lines = text.read(limits.MB).split("\n", HEADER_WITHIN)[:HEADER_WITHIN]
    headers = {mark: find_header(_split(lines, mark), mapper) for mark in _DELIMITERS}
    delimiter = max(headers, key=lambda mark: headers[mark].score)
    header = headers[delimiter]
    limits.check_width(len(header.columns))
    if errors := CELL_ERRORS.intersection(header.columns):
        raise IngestError(f"In its header, a cell {HOLDS_ERROR.format(min(errors))}.")
    header_row = sum(line <= header.position for line, _ in _split(lines, delimiter))
    rows = partial(_rows, source, delimiter, header, header_row, mapper)
    return ParsedFile(rows, "line", header.columns, delimiter)


def _split(lines: list[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = _csv_reader((f"{line}\n" for line in lines), delimiter=delimiter)
    with suppress(csv.Error):
        yield from ((reader.line_num, cells) for cells in reader)


def _rows(source: Source, delimiter: str, header: Header, header_row: int, mapper: ColumnMapper) -> Rows:
    columns, width = header.columns, len(header.columns)
    min_width = max((count for count, name in enumerate(columns, 1) if name), default=0)
    # Joined exports repeat the header, perhaps after a byte-order mark.
    marked = [f"\ufeff{name}" for name in columns[:1]]
    headers = [list(columns), [*marked, *columns[1:]]]
    with source.text() as text:
        records = _records(text, delimiter, after=header.position)
        for row, (line, cells) in enumerate(records, header_row + 1):
            if not any(cells) or cells in headers:
                continue
            if line != row:
                line = Line(line)
                line.row = row
            if len(cells) < min_width or any(cells[width:]):
                cause = f"has {len(cells):,} cells, and the header has {width}"
                if len(cells) > width:
                    cause += f"; a cell that holds {delimiter!r} needs double quotes"
                yield BadRow(line, "record", cause, cells)
            elif CELL_ERRORS.isdisjoint(cells):
                yield line, columns, cells
            else:
                errors = {i: HOLDS_ERROR.format(cell) for i, cell in enumerate(cells) if cell in CELL_ERRORS}
                yield check_cells((line, columns, cells), errors, "line", mapper)


def _records(text: IO[str], delimiter: str, after: int) -> Iterator[tuple[int, list[str]]]:
    """Each record's first line and its cells."""
    first_line, length = after + 1, 0

    def lines() -> Iterator[str]:
        nonlocal length
        for line in limits.bounded_lines(text):
            length += len(line)
            limits.check_record_length(length, first_line)
            yield line

    body = itertools.islice(lines(), after, None)
    reader = _csv_reader(body, delimiter=delimiter, strict=True)
    try:
        for cells in reader:
            limits.check_width(len(cells))
            yield first_line, list(map(str.strip, cells))
            first_line, length = after + reader.line_num + 1, 0
    except csv.Error as error:
        raise IngestError(f"The record at line {first_line:,} {_cause(error)}") from None


def _cause(error: csv.Error) -> str:
    if "field limit" in str(error):
        return f"has a cell of more than {limits.MAX_CELL_CHARACTERS:,} characters, which is the limit."
    return 'has a double quote that is not closed, or text after a closing one. Within a quoted cell, write "" for ".'
