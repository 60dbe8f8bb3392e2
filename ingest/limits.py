"""How much a load takes. docs/data.md states these."""

from collections.abc import Iterator
from functools import partial
from typing import IO

from ingest.errors import IngestError
from projects.circuits import MAX_BYTES as MAX_CIRCUIT_BYTES

MB = 1_000_000

MAX_FILE_BYTES = 4_000 * MB  # unpacked; some 30 million events in JSON Lines
MAX_WORKBOOK_BYTES = 500 * MB  # unpacked; its texts are held in memory
MAX_UPLOAD_BYTES = 500 * MB
# Real exports pack to between a fifth and a thirtieth, and a bomb to a thousandth.
MAX_PACKING_RATIO = 200
UNPACKED_AT_ANY_RATIO = 50 * MB
MAX_CELL_CHARACTERS = MAX_CIRCUIT_BYTES
MAX_RECORD_CHARACTERS = 20 * MB
MAX_COLUMNS = 2_000
MAX_NESTING = 64
TOO_DEEP = f"is nested more than {MAX_NESTING} levels deep"


def check_size(size: int, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        raise IngestError(f"It holds more than {limit // MB:,} MB, which is the limit. Split it into several files.")


def check_packing(unpacked: int, packed: int) -> None:
    if unpacked > max(UNPACKED_AT_ANY_RATIO, packed * MAX_PACKING_RATIO):
        raise IngestError(f"It unpacks to more than {MAX_PACKING_RATIO} times its size, which is the limit.")


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise IngestError(f"It has more than {MAX_COLUMNS:,} columns, which is the limit.")


def bounded_lines(text: IO[str]) -> Iterator[str]:
    """A line that is too long is cut just past the limit, and never held whole."""
    return iter(partial(text.readline, MAX_RECORD_CHARACTERS + 1), "")


def check_record_length(length: int, line: int) -> None:
    if length > MAX_RECORD_CHARACTERS:
        limit = f"{MAX_RECORD_CHARACTERS:,} characters, which is the limit"
        raise IngestError(f"The record at line {line:,} is longer than {limit}.")
