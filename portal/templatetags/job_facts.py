"""How a job's facts read on a page."""

from datetime import date, datetime
from functools import cache, lru_cache
from urllib.parse import quote, urlsplit

from django import template
from django.conf import settings
from django.urls import get_script_prefix, reverse
from django.utils import timezone
from django.utils.formats import date_format, number_format
from django.utils.http import RFC3986_SUBDELIMS
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from core.work import Workplace
from jobs.models import Job
from jobs.pay.comparison import currency_of, has_pay
from jobs.rows import JobSummary
from text.hashing import hash_term

register = template.Library()

_SIGNS = {"USD": "$", "GBP": "£", "EUR": "€", "INR": "₹", "JPY": "¥"}
HUES = 360
DAYS_TOLD = 30


def _money(currency: str, *amounts: float) -> str:
    """One amount or a range, with hundredths on both ends or neither."""
    sign = _SIGNS.get(currency, f"{currency}\N{NO-BREAK SPACE}")
    places = 2 if any(amount % 1 for amount in amounts) else 0
    figures = (number_format(round(amount, 2), places, force_grouping=True) for amount in amounts)
    return sign + "–".join(dict.fromkeys(figures))


@register.filter
def pay(job: Job | JobSummary) -> str:
    if not has_pay(job):
        return ""
    return _pay(job.salary_min, job.salary_max, job.salary_period, currency_of(job))


def pay_from(amount: float, period: str) -> str:
    return _pay(amount, None, period, settings.KINDRED_CURRENCY)


# Wording a figure or a day is a fifth of what a card costs. The same few recur, and a site has one language.
@lru_cache(maxsize=10_000)
def _pay(low: float | None, high: float | None, period: str, currency: str) -> str:
    if low and high:
        amount = _money(currency, low, high)
    elif low:
        amount = _("From %(amount)s") % {"amount": _money(currency, low)}
    elif high:
        amount = _("Up to %(amount)s") % {"amount": _money(currency, high)}
    else:
        return ""
    return f"{amount} {Job.Period(period).label}"


@register.filter
def distance(km: float) -> str:
    """A town's point is its middle, so a finer figure would mislead."""
    if km < 1:
        return _("nearby")
    return _("%(distance)s km away") % {"distance": number_format(round(km), force_grouping=True)}


@register.filter
def workplace(job: Job | JobSummary) -> str:
    """Nothing for work on site, which goes without saying, or if the location says it."""
    name = job.workplace_key if isinstance(job, Job) else job.workplace
    if name not in (Workplace.HYBRID, Workplace.REMOTE) or name in job.location.lower():
        return ""
    return str(Workplace(name).label)


@register.filter
def day(moment: datetime) -> str:
    """A recent day in words, and any other as a date."""
    zone = timezone.get_default_timezone()
    return _day(moment.astimezone(zone).date(), timezone.now().astimezone(zone).date())


@lru_cache(maxsize=1_000)
def _day(then: date, today: date) -> str:
    days = (today - then).days
    if not 0 <= days <= DAYS_TOLD:
        return date_format(then)
    if days > 1:
        return ngettext("%d day ago", "%d days ago", days) % days
    return _("yesterday") if days == 1 else _("today")


@register.filter
def posted(moment: datetime) -> str:
    return _posted(day(moment))


@lru_cache(maxsize=1_000)
def _posted(when: str) -> str:
    return _("Posted %(when)s") % {"when": when}


@register.filter
def address(ref: str, route: str) -> str:
    """What `{% url route ref %}` gives, for a route that ends in a job's id. A page of cards has sixty of them."""
    return f"{_stem(route, get_script_prefix())}{quoted_ref(ref)}/"


def quoted_ref(ref: str) -> str:
    return quote(ref, safe=RFC3986_SUBDELIMS + "/~:@")


@cache
def _stem(route: str, _script_prefix: str) -> str:
    return reverse(route, args=["id"]).removesuffix("id/")


@register.filter
def host(url: str) -> str:
    return urlsplit(url).hostname or ""


@register.filter
def hue(name: str) -> str:
    """A company's own colour, in place of a logo."""
    return str(hash_term(name) % HUES)
