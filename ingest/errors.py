"""The two kinds of error: one stops a load, and one makes a row invalid."""

import codecs
import csv
from typing import IO, NamedTuple

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", " ")


class IngestError(Exception):
    """A reason to store nothing. It names the cause, and any option that settles it."""


class RowError(NamedTuple):
    file: str
    place: str  # such as "line 7"
    field: str
    cause: str
    row: int = 0  # in a spreadsheet program, if the file is a table
    title: str = ""

    @property
    def aside(self) -> str:
        """What tells the record besides its place."""
        has_other_row = self.row and not self.place.endswith(f" {self.row}")
        parts = [f"row {self.row}"] * bool(has_other_row) + [f"“{self.title}”"] * bool(self.title)
        return f" ({', '.join(parts)})" if parts else ""

    def __str__(self) -> str:
        return f"{self.file}, {self.place}: {self.field} {self.cause}{self.aside}"


class ErrorReport:
    """Counts row errors, keeps the first few, and writes them all to a CSV file."""

    def __init__(self, file: IO[bytes], keep: int) -> None:
        self.count = 0
        self.first: list[RowError] = []
        self._keep = keep
        text = codecs.getwriter("utf-8-sig")(file, "backslashreplace")
        # Quoted, or a spreadsheet that splits at semicolons could start a formula.
        self._csv = csv.writer(text, quoting=csv.QUOTE_ALL)
        self._csv.writerow(("file", "place", "field", "cause"))

    def add(self, error: RowError) -> None:
        self.count += 1
        if self.count <= self._keep:
            self.first.append(error)
        cells = error.file, error.place + error.aside, error.field, error.cause
        self._csv.writerow(map(_escape_formula, cells))


def _escape_formula(cell: str) -> str:
    return f"'{cell}" if cell.startswith(_FORMULA_STARTS) else cell
