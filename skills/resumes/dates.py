"""The periods that a résumé gives for its jobs, such as "Mar 2019 – present"."""

import re
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

_MONTHS = (
    "jan(?:uary|eiro|vier|uar)?|ene(?:ro)?",
    "feb(?:ruary?|rero)?|f[eé]v(?:ereiro|rier)?",
    "mar(?:ch|ço|zo|s)?|märz?",
    "a[pbv]r(?:il)?",
    "mayo?|maio?",
    "jun(?:e|ho|io?)?|juin",
    "jul(?:y|ho|io?)?|juil(?:let)?",
    "aug(?:ust)?|ago(?:sto)?|août",
    "sep(?:t|tember|tiembre|tembre)?|set(?:embro)?",
    "o[ck]t(?:ober|[ou]bre)?|out(?:ubro)?",
    "nov(?:ember|embro|i?embre)?",
    "d[eé][cz](?:ember|embr[eo])?|dic(?:iembre)?",
)
_MONTH = f"(?:{'|'.join(_MONTHS)})"
_YEAR = r"(?:19[5-9]\d|20\d\d)"
_DATE = rf"""
    (?:\d\d?[ ])? {_MONTH} [.,]? [ /-]? (?:de[ ]|\d\d?,[ ])? (?:{_YEAR}|['’]\d\d)
    | (?:\d\d?[/.]){{1,2}} {_YEAR}
    | {_YEAR} (?:[-/.](?:0[1-9]|1[0-2])\b)?
"""
_NOW = r"present[e]?|current(?:ly)?|now|today|date|ongoing|atual(?:mente)?|actual(?:idad)?|heute|aujourd.hui"
_TO = r"\s{0,3}(?:[-\u2010-\u2014−~]{1,2}|to|until|till|até|a|à|bis)\s{0,3}"
PERIOD = re.compile(
    rf"""\b(?:
        (?P<start>{_DATE}|{_MONTH}) {_TO} (?:(?P<end>{_DATE})|(?P<short>\d\d)(?![/.]\d)|{_NOW})\b
        | (?:since|desde|depuis|seit)[ ] (?P<since>{_DATE})\b
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_FULL_YEAR = re.compile(_YEAR)
_SHORT_YEAR = re.compile(r"['’](\d\d)")
_NAMED_MONTHS = re.compile("|".join(rf"({month})(?![^\W\d])" for month in _MONTHS), re.IGNORECASE)
_MIDYEAR = 6


class Period(NamedTuple):
    """In months since the year 0. `stop` is the month after the last."""

    start: int
    stop: int


def has_period(line: str) -> bool:
    return PERIOD.search(line) is not None


def period_in(line: str, today: date) -> Period | None:
    """The part of the line's first period that has passed. A bare year is taken at its middle."""
    found = PERIOD.search(line)
    if not found:
        return None
    now = today.year * 12 + today.month
    first = found["start"] or found["since"]
    year = _year(first, today) or _year(found["end"] or "", today)
    if not year:
        return None
    start, stop = year * 12 + _month(first) - 1, now
    if last := found["end"]:
        stop = _year(last, today) * 12 + _month(last)
    elif found["short"]:
        stop = (year + (int(found["short"]) - year) % 100) * 12 + _MIDYEAR
    return Period(start, min(stop, now)) if start < min(stop, now) else None


def months_covered(periods: Iterable[Period]) -> int:
    """Jobs held side by side count once, and the gaps between jobs not at all."""
    total = reached = 0
    for start, stop in sorted(periods):
        total += max(stop - max(start, reached), 0)
        reached = max(reached, stop)
    return total


def _year(written: str, today: date) -> int:
    if full := _FULL_YEAR.search(written):
        return int(full[0])
    short = _SHORT_YEAR.search(written)
    return today.year - (today.year - int(short[1])) % 100 if short else 0


def _month(written: str) -> int:
    if named := _NAMED_MONTHS.search(written):
        return named.lastindex or _MIDYEAR
    numbers = [int(number) for number in re.findall(r"\b\d\d?\b", written)]
    return next((number for number in reversed(numbers) if 1 <= number <= 12), _MIDYEAR)
