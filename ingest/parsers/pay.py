"""What the cells for `salary_min` and `salary_max` hold besides a number: a currency, a period or a range."""

import re
from contextlib import suppress
from typing import Any

from django.conf import settings

from core.records.batch import Record
from core.records.fields import Invalid, amount, quoted
from core.records.periods import period
from ingest.parsers.numbers import is_missing, is_number
from jobs.models import MAX_LINE
from jobs.pay import currencies
from jobs.pay.records import evident_period, salary_text, with_pay
from jobs.pay.text import Pay, read_pay, says_unstated

_CURRENCY = re.compile(currencies.PATTERN, re.IGNORECASE)
_ENDS = "salary_min", "salary_max"


def read_pay_cells(record: Record) -> None:
    """Moves each part to its own field. What is not understood stays, for the field's rule to refuse."""
    signs = []
    for end in _ENDS:
        cell = record.get(end)
        if isinstance(cell, str) and cell and not cell.isdigit() and len(cell) <= MAX_LINE:
            signs.append(_read_cell(record, end, cell))
    if not any(signs):
        return
    stated = currencies.candidates(str(record.get("currency") or "")[:10])
    country = record.get("country")
    codes = {currencies.meant_by(sign, next(iter(stated), ""), country) for sign in signs if sign}
    if len(codes) > 1 or (stated and codes.isdisjoint(stated)):
        record.update(dict.fromkeys(_ENDS))
        record["salary"] = Invalid(f"is in two currencies, {' and '.join(sorted({*codes, *stated[:1]}))}")
    else:
        record["currency"] = codes.pop()


def _read_cell(record: Record, end: str, cell: str) -> str:
    """Returns the currency, as it is written."""
    sign = _CURRENCY.search(cell)
    number = cell.replace(sign[0], "", 1).strip() if sign else cell
    if is_number(number):
        record[end] = number
        return sign[0] if sign else ""
    try:
        pay = read_pay(cell)
    except Invalid:
        return ""
    if pay == Pay():
        if says_unstated(cell):
            record[end] = None
            record.setdefault(_other(end), None)
        return ""
    is_negative = cell.startswith(("-", "−", "("))
    if not is_negative:
        _spread(record, end, pay)
    return pay.currency


def _other(end: str) -> str:
    return _ENDS[end == "salary_min"]


def _spread(record: Record, end: str, pay: Pay) -> None:
    figures = dict(zip(_ENDS, (pay.low, pay.high), strict=True))
    other = _other(end)
    if record.get(other):
        record[end] = figures[end] or figures[other]
    elif pay.low == pay.high and other in record:
        record[end] = figures[end]
    else:
        record.update(figures)
    if pay.period:
        record["salary_period"] = pay.period


def check_wanted_pay(profile: Record) -> None:
    """A profile has no currency but the site's."""
    cell = profile.get("salary_min")
    sign = _CURRENCY.search(cell[:MAX_LINE]) if isinstance(cell, str) else None
    if sign and currencies.meant_by(sign[0]) != settings.KINDRED_CURRENCY:
        profile["salary_min"] = Invalid(f"must be in {settings.KINDRED_CURRENCY}, not {quoted(cell)}")


def settle_period(record: Record) -> None:
    """For a publisher's pay, which cannot be mended, and whose period is not the site's default."""
    stated: Any = record.get("salary_period")
    top = record.get("salary_max") or record.get("salary_min")
    if isinstance(stated, str) and is_missing(stated):
        stated = record["salary_period"] = None
    if stated and not isinstance(stated, Invalid):
        try:
            period(stated)
        except Invalid:
            record.update(dict.fromkeys((*_ENDS, "salary_period")))
            if top:
                record["salary"] = Invalid(f"is for a period that Kindred lacks, {quoted(stated)}")
    elif top and not stated:
        with suppress(Invalid):
            if evident := evident_period(amount(top), currencies.currency(record.get("currency"))):
                record["salary_period"] = evident
    if not record.get("salary_period"):
        _drop_if_foreign(record)


def _drop_if_foreign(record: Record) -> None:
    """The site's default period says nothing of pay in another currency."""
    with suppress(Invalid):
        pay = record | {"currency": currencies.currency(record["currency"]) if record.get("currency") else ""}
        pay |= {end: amount(record[end]) for end in _ENDS if record.get(end)}
        pay = with_pay(pay | {"salary": salary_text(record["salary"])}) if record.get("salary") else pay
        has_figure = any(pay.get(end) for end in _ENDS)
        if has_figure and not pay.get("salary_period") and pay["currency"] not in ("", settings.KINDRED_CURRENCY):
            record.update(dict.fromkeys(_ENDS))
            record["salary"] = Invalid(
                f"is in {pay['currency']} and names no period. Give one with --set salary_period=…"
            )
