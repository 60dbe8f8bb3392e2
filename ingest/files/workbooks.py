"""XLSX workbooks."""

import itertools
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import openpyxl

from ingest import limits
from ingest.columns import Columns, listed
from ingest.files.rows import HEADER_WITHIN, Contents, Header, Rows, broken_row, find_header
from ingest.files.sheets import BadCell, saves_placeholders, sheet_rows
from ingest.files.source import Source, check_packing, check_size
from ingest.options import Refusal


def read_workbook(source: Source, columns: Columns, kind: str) -> Contents:
    wanted = columns.options.sheet
    with _workbook(source) as book:
        sheets = [sheet for sheet in book.worksheets if wanted or sheet.sheet_state == "visible"]
        headers = {sheet.title: _header(sheet, columns) for sheet in sheets}
    title = _chosen(headers, wanted, kind)
    return Contents(partial(_rows, source, title, headers[title], columns), "row", headers[title].columns)


def _chosen(headers: dict[str, Header], wanted: str, kind: str) -> str:
    """The sheet that was asked for, or the one named after the kind, or the only one that names fields."""
    if not headers:
        raise Refusal("It has no visible sheet.")
    for title, header in headers.items():
        if title.casefold() == (wanted or kind).casefold() and (wanted or header.recognised):
            return title
    if wanted:
        raise Refusal(f"It has no sheet called {wanted!r}. Its sheets are: {listed(headers)}.")
    best = max(headers, key=lambda title: headers[title].merit)
    rivals = [title for title, header in headers.items() if header.recognised >= min(2, headers[best].recognised or 1)]
    if len(rivals) > 1:
        raise Refusal(f"The sheets {listed(rivals)} could each hold {kind}. Choose one with --sheet NAME.")
    return best


@contextmanager
def _workbook(source: Source) -> Iterator[Any]:
    with source.binary() as file, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # about styles and other parts that are not read
        try:
            unpacked = sum(member.file_size for member in zipfile.ZipFile(file).infolist())
            check_packing(unpacked, source.size)
            check_size(unpacked, limits.MAX_WORKBOOK_BYTES)
            yield openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        except Refusal:
            raise
        except Exception as error:  # a damaged workbook raises whatever its zip, XML or number parser does
            raise Refusal(f"It is not an XLSX workbook, or it is damaged ({error}).") from None


def _header(sheet: Any, columns: Columns) -> Header:
    first_rows = itertools.takewhile(lambda row: row[0] <= HEADER_WITHIN, sheet_rows(sheet))
    return find_header(((number, _without_bad(cells)) for number, cells in first_rows), columns)


def _without_bad(cells: list[Any]) -> list[Any]:
    return [None if isinstance(cell, BadCell) else cell for cell in cells]


def _rows(source: Source, title: str, header: Header, columns: Columns) -> Rows:
    repeated_header = list(header.columns)
    places = columns.places(header.columns)
    with _workbook(source) as book:
        for number, stored in sheet_rows(book[title], has_placeholders=saves_placeholders(book)):
            bad = {place: cell.cause for place, cell in enumerate(stored) if isinstance(cell, BadCell)}
            if number == header.position and bad:
                raise Refusal(f"In its header, {bad[min(bad)]}.")
            if number <= header.position:
                continue
            cells = _without_bad(stored) if bad else stored
            if bad and (causes := {field: f"in {bad[place]}" for field, place in places.items() if place in bad}):
                yield broken_row(number, "row", causes, cells, places, columns)
            elif any(cell not in (None, "") for cell in cells) and cells != repeated_header:
                yield number, header.columns, cells + [None] * (len(header.columns) - len(cells))
