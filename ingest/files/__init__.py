"""Files as people save them, read as rows of named cells."""

from collections.abc import Callable, Generator, Sequence
from typing import Any, NamedTuple

# A position, the columns' names, and the cells. A plain tuple is the quickest to make.
Row = tuple[int, tuple[str, ...], Sequence[Any]]


class BadRow(NamedTuple):
    """A row that cannot be read as a record."""

    position: int
    field: str
    cause: str
    cells: Sequence[Any] = ()  # its id may be among them


Rows = Generator[Row | BadRow, None, None]


class ParsedFile(NamedTuple):
    rows: Callable[[], Rows]  # from the start, each time
    unit: str  # what a position counts
    header: tuple[str, ...] | None = None  # JSON records name their own columns
    delimiter: str = ""
    format: str = ""  # a publisher's, by name
    latest_only: bool = False  # it drops its older records, so one that it lacks may still be open
    next_page: Callable[[str], str] = lambda address: ""  # from this page's address; it may be relative
