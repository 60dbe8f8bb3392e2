"""Dates and times in other forms than ISO 8601."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from email.utils import parsedate_to_datetime
from functools import cached_property
from typing import Any

from dateutil import parser

from core.records.days import Day, from_iso
from core.records.fields import Invalid, quoted
from ingest.errors import IngestError
from ingest.parsers.numbers import is_missing

ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}

_NUMBER = re.compile(r"\d{5,13}(\.\d+)?")
_THREE_NUMBERS = re.compile(r"(?<![\d:.])(\d{1,4})(?:[/-]|\. ?)(\d{1,2})(?:[/-]|\. ?)(\d{1,4})(?![\d:])")
_ORDER_IS_PLAIN = re.compile(r"^\d{4}|\d{4}-\d\d-\d\d|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE)
# dateutil reads "GMT+2" as two hours behind, and stumbles on the zone's name that JavaScript adds.
_ZONE_NOISE = re.compile(r"(?:GMT|UTC)(?=[+-]\d)|\([^()]*\)$")
_MAIL_DATE = re.compile(
    r"(?P<time>(?:[a-z]{3,9},? +)?\d\d? +[a-z]{3,9} +(?:\d\d){1,2} +\d\d?:\d\d(?::\d\d)?)"
    r" +(?P<zone>[a-z]{1,4}|[+-]\d{4})",
    re.IGNORECASE,
)
# By their hours from UTC. RFC 822 defines the American ones for such dates. IST and the like are left out as ambiguous.
_MAIL_ZONES = {
    name: hours
    for hours, names in {
        -10: "HST",
        -9: "AKST",
        -8: "PST AKDT",
        -7: "MST PDT",
        -6: "CST MDT",
        -5: "EST CDT",
        -4: "EDT",
        0: "UT UTC GMT Z WET",
        1: "BST CET WEST",
        2: "CEST EET SAST",
        3: "EEST MSK",
        8: "SGT HKT AWST",
        9: "JST KST",
        10: "AEST",
        11: "AEDT",
        12: "NZST",
        13: "NZDT",
    }.items()
    for name in names.split()
}
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_MAX_LENGTH = 80
# What a text leaves out differs between its readings with these two.
_DEFAULTS = datetime(2000, 1, 1, 0), datetime(2004, 3, 3, 12)  # noqa: DTZ001


class DateParser:
    """Reads one column. What it cannot read it gives back, for the field's rule to refuse."""

    def __init__(self, column: str, texts: Callable[[], Iterable[str]], order: str) -> None:
        self._column, self._texts, self._given_order = column, texts, order

    def __call__(self, value: Any) -> Any:
        if isinstance(value, str):
            if value[4:5] == "-":
                try:
                    return from_iso(value)
                except ValueError:
                    pass
            return self._parse_text(_normalise(value)) if len(value) <= _MAX_LENGTH else value
        if isinstance(value, int | float):
            return self(str(value))
        if isinstance(value, datetime):
            return _from_spreadsheet(value)
        return Day.of(value) if isinstance(value, date) else value

    def _parse_text(self, text: str) -> Any:
        if is_missing(text) or text.startswith("0000-00-00"):
            return None
        if _NUMBER.fullmatch(text):
            return _from_number(float(text)) or text
        if at := _from_mail(text):
            return at
        if not (parts := _THREE_NUMBERS.search(text)):
            return _parse(text) or text
        readings = _readings(parts)
        order = "ymd" if len(parts[1]) == 4 else self._order(text, readings)
        if order not in readings:
            raise Invalid(f"is not a date{f' with the {ORDERS[order]}' if order else ''}: {quoted(text)}")
        return _parse(f"{text[: parts.start()]}{readings[order]}{text[parts.end() :]}") or text

    def _order(self, text: str, readings: dict[str, date]) -> str:
        if self._given_order or not readings:
            return self._given_order
        orders = self._orders_that_fit
        if not orders:
            raise IngestError(
                f"The column {quoted(self._column)} mixes orders of day, month and year. {_ask_for_order(ORDERS)}"
            )
        if len({readings[order] for order in orders}) > 1:
            days = " or ".join(f"{readings[order].day} {readings[order]:%B %Y}" for order in orders)
            raise IngestError(
                f"The dates in the column {quoted(self._column)} are ambiguous: "
                f"{quoted(text)} could be {days}. {_ask_for_order(orders)}"
            )
        return orders[0]

    @cached_property
    def _orders_that_fit(self) -> list[str]:
        orders = list(ORDERS)
        for text in self._texts():
            parts = _THREE_NUMBERS.search(_normalise(text)) if len(text) <= _MAX_LENGTH else None
            if parts and len(parts[1]) < 4 and (readings := _readings(parts)):
                orders = [order for order in orders if order in readings]
        return orders


def _normalise(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip()


def _ask_for_order(orders: Iterable[str]) -> str:
    return f"Say which with {' or '.join(f'--date-order {order} ({ORDERS[order]})' for order in orders)}."


def _readings(parts: re.Match[str]) -> dict[str, date]:
    readings = {}
    for order in ORDERS:
        year, month, day = (parts[order.index(unit) + 1] for unit in "ymd")
        if len(year) in (2, 4):
            century = 0 if len(year) == 4 else 1900 if int(year) >= 70 else 2000
            with suppress(ValueError):
                readings[order] = date(century + int(year), int(month), int(day))
    return readings


def _from_mail(text: str) -> datetime | None:
    """A date as mail and RSS write it: `Fri, 17 May 2024 09:30:00 EST`."""
    parts = _MAIL_DATE.fullmatch(text)
    if parts is None:
        return None
    zone = parts["zone"].upper()
    if zone in _MAIL_ZONES:
        zone = f"{_MAIL_ZONES[zone]:+03d}00"
    try:
        return None if zone.isalpha() else parsedate_to_datetime(f"{parts['time']} {zone.replace('-0000', '+0000')}")
    except ValueError:
        return None


def _from_number(number: float) -> datetime | None:
    """A spreadsheet's days, or Unix seconds or milliseconds. For the years 1973 to 2173 their ranges lie apart."""
    if number < 1e5:
        return _from_spreadsheet(_SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400)))
    if number >= 1e8:
        return datetime.fromtimestamp(number if number < 1e11 else number / 1000, UTC)
    return None


def _from_spreadsheet(at: datetime) -> datetime:
    """A spreadsheet holds a date as its midnight, and may write it to CSV as "1/4/2027 0:00"."""
    return Day.of(at) if at.time() == time.min else at


def _zone(name: str | None, offset: int | None) -> int | None:
    if name and offset is None:
        raise Invalid(f"names the time zone {name}, which means different things; write an offset such as -05:00")
    return offset


def _parse(text: str) -> datetime | None:
    """None unless the text states its year, month and day: dateutil would fill in the missing ones."""
    text = _ZONE_NOISE.sub("", text)
    if not _ORDER_IS_PLAIN.search(text):
        return None
    try:
        first, second = (parser.parse(text, default=default, tzinfos=_zone) for default in _DEFAULTS)
        if first.date() == second.date() and first.hour != second.hour:
            return Day.of(first)
        if first.tzinfo is None:
            return _from_spreadsheet(first.replace(tzinfo=UTC)) if first == second else None
        return first if first.astimezone(UTC) == second else None
    except Invalid:
        raise
    except (ValueError, ArithmeticError):
        return None
