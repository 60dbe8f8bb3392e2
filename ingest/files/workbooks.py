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
from ingest.columns import ColumnMapper, listed
from ingest.errors import IngestError
from ingest.files import BadRow, ParsedFile, Rows
from ingest.files.sheets import saves_placeholders, sheet_rows
from ingest.files.source import Source
from ingest.files.tables import HEADER_WITHIN, Header, check_cells, find_header


def read_workbook(source: Source, mapper: ColumnMapper) -> ParsedFile:
    wanted = mapper.options.sheet
    with _workbook(source) as book:
        sheets = [sheet for sheet in book.worksheets if wanted or sheet.sheet_state == "visible"]
        headers = {sheet.title: _header(sheet, mapper) for sheet in sheets}
    title = _choose_sheet(headers, wanted, mapper.kind_name)
    rows = partial(_rows, source, title, headers[title], mapper)
    return ParsedFile(rows, "row", headers[title].columns)


def _choose_sheet(headers: dict[str, Header], wanted: str, kind: str) -> str:
    """The one asked for, or named after the kind, or alone in naming fields."""
    if not headers:
        raise IngestError("It has no visible sheet.")
    known = {title: header.score[0] for title, header in headers.items()}
    for title in headers:
        if title.casefold() == (wanted or kind).casefold() and (wanted or known[title]):
            return title
    if wanted:
        raise IngestError(f"It has no sheet called {wanted!r}. Its sheets are: {listed(headers)}.")
    best = max(headers, key=lambda title: headers[title].score)
    enough = min(2, known[best] or 1)
    rivals = [title for title in headers if known[title] >= enough]
    if len(rivals) > 1:
        raise IngestError(f"The sheets {listed(rivals)} could each hold {kind}. Choose one with --sheet NAME.")
    return best


@contextmanager
def _workbook(source: Source) -> Iterator[Any]:
    with source.binary() as file, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # about styles and such
        try:
            members = zipfile.ZipFile(file).infolist()
            unpacked = sum(member.file_size for member in members)
            limits.check_packing(unpacked, source.size)
            limits.check_size(unpacked, limits.MAX_WORKBOOK_BYTES)
            yield openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        except IngestError:
            raise
        except Exception as error:  # its zip, XML and number parsers each raise their own
            raise IngestError(f"It is not an XLSX workbook, or it is damaged ({error}).") from None


def _header(sheet: Any, mapper: ColumnMapper) -> Header:
    first_rows = itertools.takewhile(lambda row: row[0] <= HEADER_WITHIN, sheet_rows(sheet))
    return find_header((row[:2] for row in first_rows), mapper)


def _rows(source: Source, title: str, header: Header, mapper: ColumnMapper) -> Rows:
    columns = header.columns
    with _workbook(source) as book:
        rows = sheet_rows(book[title], has_placeholders=saves_placeholders(book))
        for number, cells, errors in rows:
            if number == header.position and errors:
                cause = errors[min(errors)].removeprefix("in ")
                raise IngestError(f"In its header, {cause}.")
            if number <= header.position or tuple(cells) == columns:
                continue
            cells += [None] * (len(columns) - len(cells))
            row = check_cells((number, columns, cells), errors, "row", mapper)
            if isinstance(row, BadRow) or any(cell not in (None, "") for cell in cells):
                yield row
