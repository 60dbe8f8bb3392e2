"""The cells of a worksheet.

openpyxl shows an uncalculated formula as an empty cell, so its parser is extended.
"""

import re
from collections.abc import Iterator
from typing import Any

from openpyxl.utils import get_column_letter
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import FORMULA_TAG, VALUE_TAG, WorkSheetParser

from ingest import limits
from ingest.errors import IngestError
from ingest.files.tables import CELL_ERRORS, HOLDS_ERROR

_MAX_ROWS = 1_048_576  # the format's own limit
_CALCULATE_ON_LOAD = re.compile(rb"""fullCalcOnLoad=["'](?:1|true)""")
_NOT_CALCULATED = "has a formula with no saved value. Open the workbook in a spreadsheet program and save it"


def sheet_rows(sheet: Any, *, has_placeholders: bool = False) -> Iterator[tuple[int, list[Any], dict[int, str]]]:
    """Each stored row's number, its values and, by index, why some are not known."""
    with sheet._get_source() as xml:
        rows = _Parser(xml, sheet, has_placeholders).parse()
        for count, (number, cells) in enumerate(rows, 1):
            if max(count, number) > _MAX_ROWS:
                raise IngestError(f"It has more than {_MAX_ROWS:,} rows, which is the limit.")
            limits.check_width(sum(cell["value"] is not None for cell in cells))
            values = {cell["column"]: cell["value"] for cell in cells}
            width = min(max(values, default=0), limits.MAX_COLUMNS)
            errors = {cell["column"] - 1: cell["error"] for cell in cells if "error" in cell}
            yield number, list(map(values.get, range(1, width + 1))), errors


class _Parser(WorkSheetParser):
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


def saves_placeholders(book: Any) -> bool:
    """XlsxWriter saves 0 for each formula, and sets a flag that openpyxl misreports."""
    parts = [name for name in book._archive.namelist() if name.endswith("workbook.xml")]
    return any(_CALCULATE_ON_LOAD.search(book._archive.read(name)) for name in parts)
