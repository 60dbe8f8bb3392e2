"""CSV, with commas, semicolons, tabs or bars between its cells."""

import csv
import itertools
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import IO

from ingest import limits
from ingest.columns import Columns
from ingest.files.rows import (
    CELL_ERRORS,
    HEADER_WITHIN,
    Broken,
    Contents,
    Header,
    Rows,
    broken_row,
    check_width,
    find_header,
    holds_error,
    too_long,
)
from ingest.files.source import Source
from ingest.options import Refusal

_DELIMITERS = ",;\t|"


def read_delimited(source: Source, columns: Columns) -> Contents:
    csv.field_size_limit(limits.MAX_CELL_CHARACTERS)
    with source.text() as text:
        lines = text.read(limits.MB).split("\n", HEADER_WITHIN)[:HEADER_WITHIN]
    headers = {delimiter: find_header(_split(lines, delimiter), columns) for delimiter in _DELIMITERS}
    delimiter = max(headers, key=lambda delimiter: headers[delimiter].merit)
    header = headers[delimiter]
    check_width(len(header.columns))
    if errors := CELL_ERRORS.intersection(header.columns):
        raise Refusal(f"In its header, a cell {holds_error(min(errors))}.")
    return Contents(partial(_rows, source, delimiter, header, columns), "line", header.columns, delimiter)


def _split(lines: list[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
    with suppress(csv.Error):
        yield from ((reader.line_num, cells) for cells in reader)


def _rows(source: Source, delimiter: str, header: Header, columns: Columns) -> Rows:
    names, width = header.columns, len(header.columns)
    places = columns.places(names)
    least = max((place + 1 for place, name in enumerate(names) if name), default=0)
    # Exports that are joined end to end repeat the header, each perhaps after its byte-order mark.
    headers = [[f"{mark}{name}" for name in names[:1]] + list(names[1:]) for mark in ("", "\ufeff")]
    with source.text() as text:
        for line, cells in _records(text, delimiter, after=header.position):
            if not any(cells) or cells in headers:
                continue
            if len(cells) < least or any(cells[width:]):
                advice = f"; a cell that holds {delimiter!r} needs double quotes" if len(cells) > width else ""
                yield Broken(line, "record", f"has {len(cells):,} cells, and the header has {width}{advice}", cells)
            elif not CELL_ERRORS.isdisjoint(cells) and (causes := _errors(cells, places)):
                yield broken_row(line, "line", causes, cells, places, columns)
            else:
                yield line, names, cells


def _errors(cells: list[str], places: dict[str, int]) -> dict[str, str]:
    read = {field: cells[place] for field, place in places.items()}
    return {field: holds_error(cell) for field, cell in read.items() if cell in CELL_ERRORS}


def _records(text: IO[str], delimiter: str, after: int) -> Iterator[tuple[int, list[str]]]:
    """Each record's first line and its cells."""
    first, room = after + 1, limits.MAX_RECORD_CHARACTERS

    def lines() -> Iterator[str]:
        nonlocal room
        while line := text.readline(limits.MAX_RECORD_CHARACTERS + 1):
            room -= len(line)
            if room < 0:
                raise too_long(first)
            yield line

    reader = csv.reader(itertools.islice(lines(), after, None), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            check_width(len(cells))
            yield first, list(map(str.strip, cells))
            first, room = after + reader.line_num + 1, limits.MAX_RECORD_CHARACTERS
    except csv.Error as error:
        raise Refusal(f"The record at line {first:,} {_cause(error)}") from None


def _cause(error: csv.Error) -> str:
    if "field limit" in str(error):
        return f"has a cell of more than {limits.MAX_CELL_CHARACTERS:,} characters, which is the limit."
    return 'has a double quote that is not closed, or text after a closing one. Within a quoted cell, write "" for ".'
