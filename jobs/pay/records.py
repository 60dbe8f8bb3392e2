"""How a record's `salary` fills its other pay fields."""

from typing import Any

from django.conf import settings

from core.records import fields
from core.records.batch import Record
from jobs.models import MAX_LINE
from jobs.pay import currencies
from jobs.pay.text import read_pay

_line = fields.line(MAX_LINE)
# In these currencies, a figure's size tells its period when the text names none.
_DOLLAR_SIZED = frozenset({"USD", "GBP", "EUR", "CAD", "AUD", "NZD", "CHF"})
_SURELY_HOURLY, _SURELY_YEARLY = 70, 20_000
# Figures that differ by more than this from the text's are for another period.
_SAME_PERIOD_RATIO = 3


def salary_text(value: Any) -> str:
    """The rule for pay as text."""
    text: str = _line(value)
    read_pay(text)
    return text


def with_pay(record: Record) -> Record:
    """The record with what its `salary` says. Its own `salary_min` and `salary_max` win."""
    if not record.get("salary"):
        return record
    pay = read_pay(record["salary"])
    top, own_top = pay.high or pay.low, record.get("salary_max") or record.get("salary_min")
    filled = record.copy()
    if not own_top:
        filled |= {"salary_min": pay.low, "salary_max": pay.high}
    if not top:
        return filled
    stated = record.get("currency", "")
    currency = currencies.meant_by(pay.currency, stated, record.get("country")) or stated
    if not own_top:
        own_currency = settings.KINDRED_CURRENCY
        period = pay.period or record.get("salary_period") or evident_period(top, currency or own_currency)
        filled |= {"salary_period": period} if period else {}
        filled |= {"currency": currency}
    else:
        is_alike = max(top, own_top) < _SAME_PERIOD_RATIO * min(top, own_top)
        if is_alike and pay.period and not record.get("salary_period"):
            filled["salary_period"] = pay.period
        if is_alike and currency and not record.get("currency"):
            filled["currency"] = currency
    return filled


def evident_period(top: float, currency: str) -> str | None:
    if currency not in _DOLLAR_SIZED:
        return None
    if top >= _SURELY_YEARLY:
        return "year"
    return "hour" if top <= _SURELY_HOURLY else None
