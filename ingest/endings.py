"""Telling a file that was cut short from one that was saved without a last line break.

Both are common and look alike, so the last value is compared with the one that is stored.
"""

from datetime import datetime
from enum import Enum, auto
from typing import Any

from core.records import days
from core.records.batch import Record, RecordValidator
from core.records.fields import quoted
from ingest.files.rows import Broken
from ingest.kinds import Kind
from ingest.options import Refusal
from ingest.reader import Reader
from text.normalise import fold

WAY_ON = "Fetch the file again or, if it is whole, end it with a line break."
# A number that has lost a digit is a tenth of what it was, give or take a rise.
_LOST_DIGIT = 5


class Ending(Enum):
    WHOLE = auto()
    UNSURE = auto()
    INVALID = auto()  # it stops in a record that is invalid


def check_ending(reader: Reader, last: tuple[int, Record] | Broken, kind: Kind, *, full: bool) -> Ending:
    """Judges a file by its last record. Raises `Refusal` if that seems to hold only the start of a value."""
    if reader.contents.unit != "line" or reader.source.ends_with(b"\r\n"):
        return Ending.WHOLE
    if isinstance(last, Broken) or not (valid := RecordValidator(kind.records).validate([last])):
        return Ending.INVALID
    column, field = reader.last_column()
    if not column or reader.source.ends_with(b'"'):
        return Ending.WHOLE
    [record] = valid
    stored = kind.stored(record["id"]) if kind.stored else None
    if stored is None or field == "id" or field not in record or field not in stored:
        return Ending.UNSURE
    new, old = _comparable(record[field], stored[field])
    if new == old:
        return Ending.WHOLE
    if _has_lost_digits(new, old) or (full and _could_be_the_start(new, old)):
        raise Refusal(
            f"It seems to be cut short: it stops in line {last[0]:,} with no line break, "
            f"and has {_shown(record[field])} for {field} where {_shown(stored[field])} is stored. {WAY_ON}"
        )
    return Ending.UNSURE


def _comparable(new: Any, old: Any) -> tuple[Any, Any]:
    if isinstance(new, list):
        return fold("|".join(new)), fold("|".join(old))
    if isinstance(new, datetime) and old in (days.start_of(new), days.end_of(new)):
        return old, old
    return new, old


def _has_lost_digits(new: Any, old: Any) -> bool:
    are_numbers = isinstance(new, int | float) and isinstance(old, int | float)
    return are_numbers and new > 0 and _shown(old).startswith(_shown(new))


def _could_be_the_start(new: Any, old: Any) -> bool:
    if isinstance(old, int | float):
        return bool((new or 0) * _LOST_DIGIT < old)
    if isinstance(old, datetime):
        return new is not None and new < old
    return isinstance(old, str) and isinstance(new, str) and old.startswith(new)


def _shown(value: Any) -> str:
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M}"
    if isinstance(value, int | float):
        return str(value).removesuffix(".0")
    return quoted(value) if value else "nothing"
