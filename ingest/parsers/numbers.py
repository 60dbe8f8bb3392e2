"""Numbers with thousands marks, a decimal comma or a currency sign."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

from django.conf import settings

from core.records.fields import quoted
from ingest.errors import IngestError

DECIMALS = {"point": ".", "comma": ","}

_MISSING = frozenset({"", "-", "–", "—", "n/a", "na", "<na>", "nan", "nat", "null", "none", "\\n"})
# Groups of two, before the last, are how lakhs and crores are written.
_FORMS = {
    name: re.compile(rf"(\d*|[1-9]\d{{0,2}}(?:[{other} '’]\d{{2,3}})*[{other} '’]\d{{3}})(?:[{mark}](\d+))? ?([kK]?)")
    for name, mark, other in (("point", ".", ","), ("comma", ",", "."))
}
_MAX_LENGTH = 40


def is_missing(text: str) -> bool:
    """Whether this is how a database or a spreadsheet writes a missing value."""
    return text.strip().lower() in _MISSING


def is_number(text: str) -> bool:
    return bool(_readings(text))


def coordinate(value: Any) -> Any:
    """Degrees have no thousands, so either mark is the decimal one."""
    if not isinstance(value, str):
        return value
    return None if is_missing(value) else value.replace(",", ".").replace("−", "-")


class NumberParser:
    """Reads one column. What it cannot read it gives back, for the field's rule to refuse."""

    def __init__(
        self, column: str, texts: Callable[[], Iterable[str]], decimal: str, *, comma_separated: bool, whole: bool
    ) -> None:
        self._column, self._texts, self._whole = column, texts, whole
        self._given_decimal, self._comma_separated = decimal, comma_separated

    def __call__(self, value: Any) -> Any:
        if not isinstance(value, str) or value.isdigit():
            return value
        if is_missing(value):
            return None
        readings = _readings(value)
        if len(set(readings.values())) > 1:
            return readings[self._decimal(value, readings)]
        return next(iter(readings.values()), value)

    def _decimal(self, text: str, readings: dict[str, float]) -> str:
        if self._given_decimal:
            return self._given_decimal
        if len(self._decimals_seen) == 1:
            return next(iter(self._decimals_seen))
        whole = [name for name, number in readings.items() if number.is_integer()]
        if self._whole and len(whole) == 1:
            return whole[0]
        # Where the comma is the decimal mark, spreadsheets put semicolons between cells.
        if not self._decimals_seen and self._comma_separated and "," in text:
            return "point"
        choices = " or ".join(f"{number:g} (--decimal {name})" for name, number in readings.items())
        raise IngestError(
            f"The numbers in the column {quoted(self._column)} are ambiguous: {quoted(text)} is {choices}."
        )

    @cached_property
    def _decimals_seen(self) -> set[str]:
        """The decimal marks of the file's numbers that can be read in one way only."""
        return {next(iter(readings)) for text in self._texts() if len(readings := _readings(text)) == 1}


def _readings(text: str) -> dict[str, float]:
    if len(text) > _MAX_LENGTH:
        return {}
    plain = unicodedata.normalize("NFKC", text).replace(settings.KINDRED_CURRENCY, "")
    plain = "".join(c for c in plain if unicodedata.category(c) != "Sc").strip()
    readings = {}
    for name, form in _FORMS.items():
        if (parts := form.fullmatch(plain)) and (parts[1] or parts[2]):
            whole = re.sub(r"\D", "", parts[1])
            readings[name] = float(f"0{whole}.{parts[2] or 0}e{3 if parts[3] else 0}")
    return readings
