"""What real feeds hold that their specifications allow, or that their publishers write anyway."""

import json

import pytest

from jobs.models import Job
from jobs.pay.text import read_pay
from jobs.records import job_records

PAY = "salary_min", "salary_max", "salary_period", "currency"


def stored(*names):
    record = job_records([Job.objects.get()])[0]
    return tuple(record[name] for name in names)


def posting(**fields):
    return {"@type": "JobPosting", "identifier": "1", "title": "Cook"} | fields


def rss(*items):
    return "<rss><channel>{}</channel></rss>".format("".join(f"<item>{item}</item>" for item in items))


def greenhouse(low, high, currency, title):
    pay = {"min_cents": low * 100, "max_cents": high * 100, "currency_type": currency, "title": title}
    job = {"id": 1, "title": "Cook", "absolute_url": "https://example.org/1", "pay_input_ranges": [pay]}
    return json.dumps({"jobs": [job | {"departments": [{"name": "No Department"}]}]})


@pytest.mark.parametrize(
    "feed",
    [
        json.dumps([posting(hiringOrganization="Elm"), posting(title="Porter", hiringOrganization="Oak")]),
        rss(*(f"<title>{title}</title><link>https://example.org/jobs</link>" for title in ("Cook", "Porter"))),
    ],
)
def test_two_jobs_with_one_id_are_not_made_into_one(ingest, feed):
    said = ingest("jobs", feed, "--skip-invalid")
    assert "is that of another job in this feed" in said.err
    assert "Porter" in said.err
    assert stored("title") == ("Cook",)


def test_a_later_version_of_a_job_wins(ingest):
    ingest("jobs", json.dumps([posting(), posting(title="Head Cook")]))
    assert stored("title") == ("Head Cook",)


@pytest.mark.parametrize(
    ("pay", "period"),
    [((80, 120, "USD", "Hourly Pay Range"), "hour"), ((6_000_000, 7_000_000, "JPY", "Annual base"), "year")],
)
def test_greenhouse_names_the_period_in_its_ranges_title(ingest, pay, period):
    ingest("jobs", greenhouse(*pay))
    assert stored(*PAY, "category") == (*pay[:2], period, pay[2], [])


@pytest.mark.parametrize(
    "feed",
    [
        greenhouse(900_000, 1_200_000, "INR", "Zone 1"),
        rss("<guid>1</guid><title>Cook</title><salary>£350 - £400</salary>"),
    ],
)
def test_a_feeds_foreign_pay_does_not_take_the_sites_period(ingest, feed):
    assert "names no period" in ingest("jobs", feed).out
    assert stored("salary_min", "salary_max") == (None, None)
    ingest("jobs", feed, "--set", "salary_period=day")
    assert all(stored("salary_min", "salary_max"))


def test_a_feeds_pay_in_the_sites_currency_takes_its_period(ingest, settings):
    ingest("jobs", greenhouse(3_000, 4_000, settings.KINDRED_CURRENCY, "Zone 1"))
    assert stored(*PAY[:3]) == (3_000, 4_000, "month")


@pytest.mark.parametrize(
    ("text", "period"), [("£26,000 Day shifts", None), ("£24,000 year-round", None), ("£150 day", "day")]
)
def test_a_word_after_pay_need_not_be_its_period(text, period):
    assert read_pay(text).period == period


def test_pay_that_is_set_keeps_its_currency(ingest):
    ingest("jobs", "id,title\n1,Cook\n", "--set", "salary_min=£2,000.50")
    assert stored("salary_min", "currency") == (2000.5, "GBP")


@pytest.mark.parametrize("expiry", ["Ongoing", "Open until filled", "0001-01-01T00:00:00"])
def test_words_for_no_expiry(ingest, expiry):
    ingest("jobs", json.dumps(posting(validThrough=expiry)))
    assert stored("expires_at") == (None,)


def test_a_postings_placeholders_and_mail_link(ingest):
    address = {"addressLocality": "UNAVAILABLE", "addressRegion": "-", "addressCountry": "GB"}
    contact = {"email": "mailto:jobs@example.org"}
    job = posting(jobLocation={"address": address}, applicationContact=contact, skills="Baking, Icing, and Piping")
    ingest("jobs", json.dumps(job))
    assert stored("location", "apply_email", "skills") == ("GB", "jobs@example.org", ["Baking", "Icing", "Piping"])


def test_atom_with_binary_content_and_a_relation_in_full(ingest):
    ingest(
        "jobs",
        '<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>1</id><title>Cook</title>'
        '<content type="application/pdf">JVBERi0=</content><summary>Makes soup.</summary>'
        '<link rel="http://www.iana.org/assignments/relation/alternate" href="https://example.org/1"/></entry></feed>',
    )
    assert stored("description", "url") == ("Makes soup.", "https://example.org/1")
