"""Files as people save them, read as rows of named cells."""

from collections.abc import Callable, Generator, Mapping, Sequence
from typing import Any, NamedTuple

# A position, the columns' names, and the cells. A plain tuple is the quickest to make.
Row = tuple[int, tuple[str, ...], Sequence[Any]]


class Line(int):
    """The line on which a record starts. Each has its own object, since all of an XML feed may be on one line."""

    row: int = 0  # of a CSV record, where line breaks in cells make that differ from its line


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
    has_end_tag: bool = False  # so that it cannot be cut short unnoticed
    format: str = ""  # a publisher's, by name
    latest_only: bool = False  # it drops its older records, so one that it lacks may still be open
    next_page: Callable[[str], str] = lambda address: ""  # from this page's address; it may be relative
    envelope: Mapping[str, Any] = {}  # what a JSON reply holds beside its records, once they have all been read
