"""What every format's reader gives."""

from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ingest import limits
from ingest.columns import Columns
from ingest.options import Refusal

HEADER_WITHIN = 30  # rows
# A spreadsheet's errors as text, which they become in CSV and in a program that copies values.
CELL_ERRORS = {"#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A", "#SPILL!", "#CALC!", "#ERROR!"}

# A position, the names of the columns, and their cells. A plain tuple, since there may be ten million.
Row = tuple[int, tuple[str, ...], Sequence[Any]]


class Broken(NamedTuple):
    """A record that cannot be read."""

    position: int
    field: str
    cause: str
    cells: Sequence[Any] = ()  # its id may be among them


Rows = Generator[Row | Broken, None, None]


@dataclass(frozen=True)
class Contents:
    rows: Callable[[], Rows]  # from the start, each time
    unit: str  # what a position counts
    header: tuple[str, ...] | None = None  # of a table; JSON records name their own columns
    delimiter: str = ""


class Header(NamedTuple):
    recognised: int
    named: int
    position: int
    columns: tuple[str, ...]

    @property
    def merit(self) -> tuple[int, int]:
        return self.recognised, self.named


def find_header(first_rows: Iterable[tuple[int, Sequence[Any]]], columns: Columns) -> Header:
    """The first row that names the most fields. Titles and notes may stand above it."""
    headers = [Header(0, 0, 0, ())]
    for position, cells in first_rows:
        names = tuple("" if cell is None else str(cell).strip() for cell in cells[: limits.MAX_COLUMNS + 1])
        headers.append(Header(columns.recognised(names), sum(map(bool, names)), position, names))
    return max(headers, key=lambda header: header.merit)


def holds_error(value: Any) -> str:
    return f"holds the error {value!r:.30}. Mend it or empty it"


def broken_row(
    number: int, unit: str, causes: dict[str, str], cells: list[Any], places: dict[str, int], columns: Columns
) -> Broken:
    """A row in which the values of some fields are not known, for these causes."""
    field = "id" if "id" in causes else next(iter(causes))
    if columns.options.full and (field == "id" or "id" not in places):
        # To skip such a row would be to take its record for one that the feed lacks.
        raise Refusal(f"The id of {unit} {number:,} is not known: {field} {causes[field]}.")
    return Broken(number, field, causes[field], cells)


def check_width(columns: int) -> None:
    if columns > limits.MAX_COLUMNS:
        raise Refusal(f"It has more than {limits.MAX_COLUMNS:,} columns, which is the limit.")


def too_long(line: int) -> Refusal:
    return Refusal(
        f"The record at line {line:,} is longer than {limits.MAX_RECORD_CHARACTERS:,} characters, which is the limit."
    )
