"""Every fault of a load, as a CSV file."""

import csv
from collections.abc import Callable
from typing import IO

from ingest.outcome import Fault

_STARTS_A_FORMULA = ("=", "+", "-", "@", "\t", "\r", "\n", " ")


def fault_writer(file: IO[str]) -> Callable[[Fault], None]:
    # Every cell is quoted, so that a spreadsheet which splits at semicolons cannot start a cell within one.
    writer = csv.writer(file, quoting=csv.QUOTE_ALL)
    writer.writerow(Fault._fields)

    def write(fault: Fault) -> None:
        writer.writerow(f"'{cell}" if cell.startswith(_STARTS_A_FORMULA) else cell for cell in fault)

    return write
