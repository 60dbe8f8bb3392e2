import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.records.fields import Invalid
from core.records.periods import period
from jobs.pay.text import read_pay

PAY_FIELDS = "salary_min", "salary_max", "salary_period", "currency"


def stored_pay(api, **job):
    api.post("jobs/", {"id": "j", "title": "Cook", **job})
    stored = api.get("jobs/j/")
    return tuple(stored[name] for name in PAY_FIELDS)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("£30k–35k a year", (30_000, 35_000, "year", "£")),
        ("$4,200 - $5,100 a month", (4_200, 5_100, "month", "$")),
        ("30-35K p.a.", (30_000, 35_000, "year", "")),
        ("Up to $18.50/hr", (None, 18.5, "hour", "$")),
        ("From £11.44 an hour", (11.44, None, "hour", "£")),
        ("$50,000+ per year", (50_000, None, "year", "$")),
        ("£12ph", (12, 12, "hour", "£")),
        ("£450 - £500 p/d", (450, 500, "day", "£")),
        ("$20/hr - $25/hr", (20, 25, "hour", "$")),
        ("$20.00 Hour", (20, 20, "hour", "$")),
        ("45.000 - 55.000 € pro Jahr", (45_000, 55_000, "year", "€")),
        ("2 500,50 € par mois", (2_500.5, 2_500.5, "month", "€")),
        ("CHF 80'000 to 95'000 annually", (80_000, 95_000, "year", "CHF")),
        ("R$ 3.500,00 por mês", (3_500, 3_500, "month", "R$")),
        ("₹5,00,000 - ₹7,50,000 a year", (500_000, 750_000, "year", "₹")),
        ("6-8 LPA", (600_000, 800_000, "year", "INR")),
        ("$70,000 - $80,000 a year (CAD)", (70_000, 80_000, "year", "CAD")),
        ("USD 900 weekly", (900, 900, "week", "USD")),
        ("1500 EUR - 1800 EUR per week", (1_500, 1_800, "week", "EUR")),
        ("Between £25,000 and £28,000 per annum", (25_000, 28_000, "year", "£")),
        ("Hourly rate: £14", (14, 14, "hour", "£")),
        ("Band 5: £28,407 to £34,581 a year pro rata", (28_407, 34_581, "year", "£")),
        ("£30,000 + £2,000 monthly bonus", (30_000, 30_000, None, "£")),
        ("£25,000, 37.5 hours per week", (25_000, 25_000, None, "£")),
        ("37.5 hours per week, £25,000", (25_000, 25_000, None, "£")),
        ("£30,000 paid monthly", (30_000, 30_000, None, "£")),
        ("£30,000 and 25 days of holiday", (30_000, 30_000, None, "£")),
        ("$90k - 10% bonus", (90_000, 90_000, None, "$")),
        ("40000.0", (40_000, 40_000, None, "")),
        ("Competitive", (None, None, None, "")),
        ("Competitive + £2,000 bonus", (None, None, None, "")),
        ("DOE, 401k", (None, None, None, "")),
    ],
)
def test_pay_is_read_as_adverts_write_it(text, expected):
    assert read_pay(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Grade 7",
        "$2,000 bi-weekly",
        "$2,000 every 2 weeks",
        "£90 per shift",
        "£40,000 - £30,000",
        "£30,000 - €40,000",
        "$20 an hour - $50,000 a year",
        "$15.625 an hour",
        "£500 signing bonus",
        "40 hours a week",
    ],
)
def test_figures_that_are_not_plainly_a_salary_are_not_guessed_at(text):
    with pytest.raises(Invalid):
        read_pay(text)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from([*"0159.,-+/ k£$%", "000", " a year", "EUR", " to ", "٣", "²"]), max_size=14))
def test_any_text_gives_an_ordered_range_or_a_refusal(parts):
    try:
        low, high, *_ = read_pay("".join(parts))
    except Invalid:
        return
    assert not (low and high) or low <= high


@pytest.mark.parametrize(
    ("expected", "words"),
    [
        ("hour", "hourly|HOUR|per hour|/hr|per-hour-wage|HUR"),
        ("day", "Daily|per diem|day rate"),
        ("week", "weekly|WEEK|p/w"),
        ("month", "monthly|pcm|per_month"),
        ("year", "yearly|Annual|annually|per annum|p.a.|PA|per-year-salary|1 YEAR"),
    ],
)
def test_a_period_is_read_in_its_usual_words(expected, words):
    assert {period(word) for word in words.split("|")} == {expected}


def test_text_fills_the_other_pay_fields_and_takes_them_with_it(api):
    assert stored_pay(api, salary="£30k–35k a year") == (30_000, 35_000, "year", "GBP")
    assert api.post("jobs/", api.get("jobs/j/"))["unchanged"] == 1
    assert stored_pay(api, salary="Competitive")[:2] == (None, None)
    assert stored_pay(api, salary="900 a week") == (900, 900, "week", "")
    assert stored_pay(api, salary="45000") == (45_000, 45_000, "year", "")
    assert stored_pay(api, salary="")[:2] == (None, None)


def test_figures_win_over_text(api):
    assert stored_pay(api, salary="£30k a year", salary_min=32_000) == (32_000, None, "year", "GBP")
    hourly_text = {"salary": "£15 an hour", "salary_min": 2_600, "salary_period": None}
    assert stored_pay(api, **hourly_text)[:3] == (2_600, None, "month")


def test_a_dollar_is_the_jobs_own_then_the_sites(api, settings):
    settings.KINDRED_CURRENCY = "SGD"
    assert stored_pay(api, salary="$25,000") == (25_000, 25_000, "month", "SGD")
    assert stored_pay(api, salary="$60,000", currency="cad") == (60_000, 60_000, "year", "CAD")


def test_an_unreadable_value_is_left_empty_and_reported(api):
    job = {"id": "j", "title": "Cook", "currency": "beans", "salary": "Grade 7", "attributes": [1]}
    reply = api.post("jobs/", job)
    assert (reply["created"], reply["errors"]) == (1, [])
    assert [warning["field"] for warning in reply["warnings"]] == ["currency", "salary", "attributes"]
    stored = api.get("jobs/j/")
    assert (stored["currency"], stored["salary"], stored["attributes"]) == ("", "", {})
    assert "'beans'" in api.ok("PATCH", "jobs/j/", {"currency": "beans"})["warnings"][0]["message"]


def test_attributes_come_back_unchanged(api):
    attributes = {"team": "Ünit <b>", "tags": [1, 2.5, None, {"a": True}], "path": "c:\\u0000"}
    api.post("jobs/", {"id": "j", "title": "Cook", "attributes": attributes})
    assert api.get("jobs/j/")["attributes"] == attributes


def test_another_currency_is_shown_and_never_compared(api, client, settings):
    yen = {"id": "yen", "title": "Cook", "salary": "¥4,000,000 a year"}
    api.post("jobs/", [yen, {"id": "own", "title": "Chef", "salary": "$60,000 a year"}])
    assert [job["id"] for job in api.get("jobs/", salary_min=4_000)["results"]] == ["own"]
    page = client.get("/jobs/yen/").text
    assert "¥4,000,000 a year" in page
    assert '"currency": "JPY"' in page
    settings.KINDRED_CURRENCY = "JPY"
    assert api.post("jobs/", yen)["updated"] == 1
    assert "yen" in [job["id"] for job in api.get("jobs/", salary_min=4_000)["results"]]


def test_pay_too_low_to_believe_is_neither_shown_nor_published_nor_compared(api, client):
    assert stored_pay(api, salary_min=12, salary_max=25) == (12, 25, "month", "")
    page = client.get("/jobs/j/").text
    assert "a month" not in page
    assert "baseSalary" not in page
    assert api.get("jobs/", salary_min=20)["results"] == []
