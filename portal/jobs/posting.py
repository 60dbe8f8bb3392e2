"""A job as schema.org's JobPosting, which search engines read."""

import json
from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.utils.safestring import SafeString, mark_safe
from django.utils.timezone import localtime

from core.work import Workplace
from jobs.models import Job
from jobs.pay.comparison import currency_of, has_pay
from jobs.places.locating import country_in
from portal.descriptions import safe_description
from text.normalise import fold_words

_TYPES = {
    "full time": "FULL_TIME",
    "part time": "PART_TIME",
    "contract": "CONTRACTOR",
    "freelance": "CONTRACTOR",
    "temporary": "TEMPORARY",
    "intern": "INTERN",
    "volunteer": "VOLUNTEER",
}
# JSON's own escapes, so that no text can end the script element.
_ESCAPES = {ord(sign): f"\\u{ord(sign):04x}" for sign in "<>&"}


def job_posting(job: Job, skills: Sequence[str], address: str) -> SafeString:
    """The content of a `<script type="application/ld+json">`."""
    kinds = [fold_words(name) for name in job.employment_types]
    is_remote = job.workplace_key == Workplace.REMOTE
    country = job.country or country_in(job.area_key) or settings.KINDRED_COUNTRY
    posting = {
        "@context": "https://schema.org",
        "@type": "JobPosting",
        "title": job.title,
        "description": safe_description(job.description or job.title),
        "url": address,
        "identifier": {"@type": "PropertyValue", "name": settings.KINDRED_SITE_NAME, "value": job.ref},
        "datePosted": localtime(job.posted_at).isoformat(),
        "validThrough": job.expires_at and localtime(job.expires_at).isoformat(timespec="seconds"),
        "hiringOrganization": job.company and {"@type": "Organization", "name": job.company},
        "jobLocation": job.location and _place(job, country),
        "jobLocationType": is_remote and "TELECOMMUTE",
        "applicantLocationRequirements": is_remote and country and {"@type": "Country", "name": country},
        "employmentType": sorted({code for words, code in _TYPES.items() if any(words in kind for kind in kinds)}),
        "occupationalCategory": job.categories,
        "skills": ", ".join(skills),
        "baseSalary": _salary(job),
    }
    return mark_safe(json.dumps({name: value for name, value in posting.items() if value}).translate(_ESCAPES))


def _place(job: Job, country: str) -> dict[str, Any]:
    address = {"@type": "PostalAddress", "addressLocality": job.location}
    return {"@type": "Place", "address": address | ({"addressCountry": country} if country else {})}


def _salary(job: Job) -> dict[str, Any] | None:
    ends = {name: amount for name, amount in (("minValue", job.salary_min), ("maxValue", job.salary_max)) if amount}
    value = {"@type": "QuantitativeValue", "unitText": job.salary_period.upper(), **ends}
    return {"@type": "MonetaryAmount", "currency": currency_of(job), "value": value} if has_pay(job) else None
