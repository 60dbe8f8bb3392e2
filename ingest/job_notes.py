"""What a load's summary points out about the site's jobs, which would otherwise go unnoticed."""

from collections import Counter

from django.conf import settings
from django.db.models import Q

from core.records.fields import quoted
from jobs.models import Job
from jobs.pay.comparison import has_pay


def job_notes() -> list[str]:
    return [*_scheduled(), *_uncompared_pay()]


def _scheduled() -> list[str]:
    """A wrong year, or a local time without its offset, would silently hide jobs."""
    count = Job.objects.scheduled().count()
    return [f"Not listed yet, since posted_at is in the future: {count:,} of the site's jobs."] if count else []


def _uncompared_pay() -> list[str]:
    states_pay = Q(salary_min__gt=0) | Q(salary_max__gt=0)
    jobs = Job.objects.not_ended().filter(states_pay, yearly_salary=0).order_by("pk")
    rows = jobs.values_list("ref", "salary_min", "salary_max", "salary_period", "currency", named=True)
    too_low, example = 0, ""
    currencies: Counter[str] = Counter()
    for job in rows:
        if not has_pay(job):
            too_low += 1
            top, period = job.salary_max or job.salary_min, Job.Period(job.salary_period).label
            example = example or f"{top:g} {period} in {quoted(job.ref)}"
        elif job.currency:
            currencies[job.currency] += 1
    notes = []
    if too_low:
        notes.append(
            f"Pay that is too low to believe is not shown or compared: {too_low:,} of the site's jobs, "
            f"such as {example}. Check their salary_period."
        )
    if currencies:
        notes.append(
            f"Pay in {', '.join(sorted(currencies))} is shown, but not compared, since KINDRED_CURRENCY is "
            f"{settings.KINDRED_CURRENCY}: {currencies.total():,} of the site's jobs."
        )
    return notes
