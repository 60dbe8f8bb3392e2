"""Which pay is shown, and which is compared."""

from typing import Protocol

from django.conf import settings

from core.records.periods import PERIODS_IN_A_YEAR

# No currency is worth so much that a year's work pays less. "25 a month" is a placeholder, or is for an hour.
MIN_YEARLY = 1_000


class Paid(Protocol):
    @property
    def salary_min(self) -> float | None: ...
    @property
    def salary_max(self) -> float | None: ...
    @property
    def salary_period(self) -> str: ...
    @property
    def currency(self) -> str: ...


def yearly(salary: float | None, period: str) -> float:
    return (salary or 0.0) * PERIODS_IN_A_YEAR[period]


def currency_of(job: Paid) -> str:
    return job.currency or str(settings.KINDRED_CURRENCY)


def has_pay(job: Paid) -> bool:
    """Whether it states pay that can be believed. No other is shown or published."""
    return yearly(job.salary_max or job.salary_min, job.salary_period) >= MIN_YEARLY


def comparable_pay(job: Paid) -> float:
    """The top of its range for a year, or 0 unless that is in the site's currency."""
    if not has_pay(job) or currency_of(job) != settings.KINDRED_CURRENCY:
        return 0.0
    return yearly(job.salary_max or job.salary_min, job.salary_period)
