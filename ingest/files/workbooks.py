"""XLSX workbooks."""

import itertools
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import openpyxl
from openpyxl.utils import get_column_letter
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import FORMULA_TAG, VALUE_TAG, WorkSheetParser

from ingest import limits
from ingest.columns import ColumnMapper, listed
from ingest.errors import IngestError
from ingest.files import ParsedFile, Rows
from ingest.files.source import Source, scratch_file
from ingest.files.strict_workbooks import is_strict, write_transitional
from ingest.files.tables import CELL_ERRORS, HEADER_WITHIN, HOLDS_ERROR, Header, check_cells, find_header

_MAX_ROWS = 1_048_576  # the format's own limit
_CALCULATE_ON_LOAD = re.compile(rb"""fullCalcOnLoad=["'](?:1|true)""")
_NOT_CALCULATED = "has a formula with no saved value. Open the workbook in a spreadsheet program and save it"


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
    with source.binary() as file, warnings.catch_warnings(), ExitStack() as copies:
        warnings.filterwarnings("ignore", module="openpyxl")  # about styles and such
        try:
            archive = zipfile.ZipFile(file)
            unpacked = sum(member.file_size for member in archive.infolist())
            limits.check_packing(unpacked, source.size)
            limits.check_size(unpacked, limits.MAX_WORKBOOK_BYTES)
            if is_strict(archive):
                file = copies.enter_context(scratch_file())
                write_transitional(archive, file)
            yield openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        except IngestError:
            raise
        except Exception as error:  # its zip, XML and number parsers each raise their own
            raise IngestError(f"It is not an XLSX workbook, or it is damaged ({error}).") from None


def _header(sheet: Any, mapper: ColumnMapper) -> Header:
    first_rows = itertools.takewhile(lambda row: row[0] <= HEADER_WITHIN, _sheet_rows(sheet))
    return find_header((row[:2] for row in first_rows), mapper)


def _rows(source: Source, title: str, header: Header, mapper: ColumnMapper) -> Rows:
    columns = header.columns
    with _workbook(source) as book:
        rows = _sheet_rows(book[title], has_placeholders=_saves_placeholders(book))
        for number, cells, errors in rows:
            if number == header.position and errors:
                cause = errors[min(errors)].removeprefix("in ")
                raise IngestError(f"In its header, {cause}.")
            if number <= header.position or tuple(cells) == columns:
                continue
            cells += [None] * (len(columns) - len(cells))
            has_error = errors and not errors.keys().isdisjoint(mapper.indexes(columns).values())
            if has_error or any(cell not in (None, "") for cell in cells):
                yield check_cells((number, columns, cells), errors, "row", mapper)


def _sheet_rows(sheet: Any, *, has_placeholders: bool = False) -> Iterator[tuple[int, list[Any], dict[int, str]]]:
    """Each stored row's number, its values and, by index, why some are not known."""
    with sheet._get_source() as xml:
        rows = _Parser(xml, sheet, has_placeholders).parse()
        for count, (number, cells) in enumerate(rows, 1):
            if max(count, number) > _MAX_ROWS:
                raise IngestError(f"It has more than {_MAX_ROWS:,} rows, which is the limit.")
            limits.check_width(sum(cell["value"] is not None or "error" in cell for cell in cells))
            values = {cell["column"]: cell["value"] for cell in cells}
            width = min(max(values, default=0), limits.MAX_COLUMNS)
            errors = {cell["column"] - 1: cell["error"] for cell in cells if "error" in cell}
            yield number, list(map(values.get, range(1, width + 1))), errors


class _Parser(WorkSheetParser):
    """openpyxl's own shows an uncalculated formula as an empty cell."""

    def __init__(self, xml: Any, sheet: Any, has_placeholders: bool) -> None:
        book = sheet.parent
        formats = {"date_formats": book._date_formats, "timedelta_formats": book._timedelta_formats}
        super().__init__(xml, sheet._shared_strings, data_only=True, epoch=book.epoch, **formats)
        self._has_placeholders = has_placeholders

    def parse_cell(self, element: Any) -> dict[str, Any]:
        cell: dict[str, Any] = super().parse_cell(element)
        if isinstance(cell["value"], str):
            cell["value"] = unescape(cell["value"]).strip()
        if element.find(FORMULA_TAG) is not None and not self._is_calculated(element):
            cause = _NOT_CALCULATED
        elif cell["data_type"] == "e" or cell["value"] in CELL_ERRORS:
            cause = HOLDS_ERROR.format(cell["value"])
        else:
            return cell
        address = f"{get_column_letter(cell['column'])}{cell['row']}"
        return cell | {"value": None, "error": f"in cell {address} {cause}"}

    def _is_calculated(self, element: Any) -> bool:
        saved, kind = element.findtext(VALUE_TAG), element.get("t")
        if kind == "inlineStr":
            return True
        if self._has_placeholders:
            return saved not in (None, "", "0")
        return bool(saved) or (saved == "" and kind == "str")


def _saves_placeholders(book: Any) -> bool:
    """XlsxWriter saves 0 for each formula, and sets a flag that openpyxl misreports."""
    parts = [name for name in book._archive.namelist() if name.endswith("workbook.xml")]
    return any(_CALCULATE_ON_LOAD.search(book._archive.read(name)) for name in parts)
