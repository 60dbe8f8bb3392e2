"""Telling a truncated file from one that was saved without a last line break.

Both are common and look alike, so the last value is compared with the stored one.
"""

from datetime import datetime
from typing import Any

from core.records import days
from core.records.batch import Record
from core.records.fields import quoted
from ingest.errors import IngestError
from ingest.reader import RecordReader
from text.normalise import fold

ADVICE = "Fetch the file again or, if it is whole, end it with a line break."
# A number that has lost a digit is a tenth of what it was, give or take a rise.
_LOST_DIGIT_RATIO = 5


def is_whole(reader: RecordReader, line: int, record: Record, *, full: bool) -> bool:
    """Whether the last record is surely whole. Raises if its last value looks cut."""
    column, field = reader.last_column()
    if not column or reader.source.ends_with(b'"'):
        return True
    stored = reader.importer.get_stored(record.get("id", ""))
    if stored is None or field == "id" or field not in record or field not in stored:
        return False
    new, old = _comparable(record[field], stored[field])
    if new == old:
        return True
    if _has_lost_digits(new, old) or (full and _could_be_the_start(new, old)):
        raise IngestError(
            f"It seems to be cut short: it stops in line {line:,} with no line break, "
            f"and has {_format(record[field])} for {field} where {_format(stored[field])} is stored. {ADVICE}"
        )
    return False


def _comparable(new: Any, old: Any) -> tuple[Any, Any]:
    if isinstance(new, list):
        return fold("|".join(new)), fold("|".join(old))
    if isinstance(new, datetime) and old in (days.start_of(new), days.end_of(new)):
        return old, old
    return new, old


def _has_lost_digits(new: Any, old: Any) -> bool:
    are_numbers = isinstance(new, int | float) and isinstance(old, int | float)
    return are_numbers and new > 0 and _format(old).startswith(_format(new))


def _could_be_the_start(new: Any, old: Any) -> bool:
    if isinstance(old, int | float):
        return bool((new or 0) * _LOST_DIGIT_RATIO < old)
    if isinstance(old, datetime):
        return new is not None and new < old
    return isinstance(old, str) and isinstance(new, str) and old.startswith(new)


def _format(value: Any) -> str:
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M}"
    if isinstance(value, int | float):
        return str(value).removesuffix(".0")
    return quoted(value) if value else "nothing"
