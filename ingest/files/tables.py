"""What CSV files and worksheets share: a header, and cells that hold errors."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from core.records.fields import Invalid
from ingest import limits
from ingest.columns import ColumnMapper
from ingest.errors import IngestError
from ingest.files import Row

HEADER_WITHIN = 30  # rows
# A spreadsheet's errors as text, as in CSV and in a program that copies values.
CELL_ERRORS = {"#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A", "#SPILL!", "#CALC!", "#ERROR!"}
HOLDS_ERROR = "holds the error {!r:.30}. Mend it or empty it"


class Header(NamedTuple):
    score: tuple[int, int]  # how many of its cells name a field, and how many are filled
    position: int
    columns: tuple[str, ...]


def find_header(rows: Iterable[tuple[int, Sequence[Any]]], mapper: ColumnMapper) -> Header:
    """The first row that names the most fields. Titles and notes may stand above it."""
    headers = [Header((0, 0), 0, ())]
    for position, cells in rows:
        cells = cells[: limits.MAX_COLUMNS + 1]
        names = tuple("" if cell is None else str(cell).strip() for cell in cells)
        score = mapper.count_known(names), sum(map(bool, names))
        headers.append(Header(score, position, names))
    return max(headers, key=lambda header: header.score)


def check_cells(row: Row, errors: dict[int, str], unit: str, mapper: ColumnMapper) -> Row:
    """Puts each of `errors`, which are by index, in its cell. The rules report those of cells that are read."""
    if not errors:
        return row
    position, columns, cells = row
    indexes = mapper.indexes(columns)
    causes = {field: errors[i] for field, i in indexes.items() if i in errors and not mapper.is_lenient(field)}
    # If it were skipped, its record would be taken for one that the feed lacks.
    if causes and mapper.options.full and ("id" in causes or "id" not in indexes):
        field = "id" if "id" in causes else next(iter(causes))
        raise IngestError(f"The id of {unit} {position:,} is not known: {field} {causes[field]}.")
    return position, columns, [Invalid(errors[i]) if i in errors else cell for i, cell in enumerate(cells)]
