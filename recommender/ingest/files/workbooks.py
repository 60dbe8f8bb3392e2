"""XLSX workbooks."""

import itertools
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from recommender.ingest import limits
from recommender.ingest.columns import Columns, listed
from recommender.ingest.files.rows import HEADER_WITHIN, Contents, Header, Rows, check_width, find_header
from recommender.ingest.files.source import Source, check_packing, check_size
from recommender.ingest.options import Refusal

_MAX_ROWS = 1_048_576  # the format's own limit


def read_workbook(source: Source, columns: Columns, kind: str) -> Contents:
    wanted = columns.options.sheet
    with _workbook(source) as book:
        sheets = [sheet for sheet in book.worksheets if wanted or sheet.sheet_state == "visible"]
        headers = {
            sheet.title: find_header(itertools.islice(_cells(sheet), HEADER_WITHIN), columns) for sheet in sheets
        }
    title = _chosen(headers, wanted, kind)
    return Contents(partial(_rows, source, title, headers[title]), "row", headers[title].columns)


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
    import openpyxl  # slow to import, and most loads do without it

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


def _cells(sheet: Any) -> Iterator[tuple[int, list[Any]]]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # some programs state too small a range
    for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
        if number > _MAX_ROWS:
            raise Refusal(f"It has more than {_MAX_ROWS:,} rows, which is the limit.")
        check_width(len(row) - row.count(None))
        cells = row[: limits.MAX_COLUMNS]
        yield number, [unescape(cell).strip() if isinstance(cell, str) else cell for cell in cells]


def _rows(source: Source, title: str, header: Header) -> Rows:
    repeated_header = list(header.columns)
    with _workbook(source) as book:
        for number, cells in itertools.islice(_cells(book[title]), header.position, None):
            if any(cell not in (None, "") for cell in cells) and cells != repeated_header:
                yield number, header.columns, cells + [None] * (len(header.columns) - len(cells))
