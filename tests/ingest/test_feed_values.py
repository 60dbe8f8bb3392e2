"""Values as feeds and exports write them, in any file."""

import csv
import io
import zipfile
from datetime import UTC, datetime

import openpyxl
import pytest

from ingest.parsers.descriptions import readable
from jobs.models import Job
from jobs.records import job_records
from projects.models import Project

PAY = "salary_min", "salary_max", "salary_period", "currency"


def table(*rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0])
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def loaded(ingest, **cells):
    ingest("jobs", table({"id": "j", "title": "Cook", **cells}))
    return job_records([Job.objects.get()])[0]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"salary_min": "£2,000", "salary_max": "£2,500"}, (2000, 2500, "month", "GBP")),
        ({"salary_min": "2.000,50 EUR"}, (2000.5, None, "month", "EUR")),
        ({"salary_max": "$3000", "currency": "AUD"}, (None, 3000, "month", "AUD")),
        ({"salary_max": "$3000", "country": "CA"}, (None, 3000, "month", "CAD")),
        ({"salary_min": "$4,200 - $5,100 a month"}, (4200, 5100, "month", "USD")),
        ({"salary_min": "£11 an hour", "salary_max": "£13 an hour"}, (11, 13, "hour", "GBP")),
        ({"salary_min": "Negotiable", "salary_max": "DOE"}, (None, None, "month", "")),
        ({"salary_min": "700", "salary_period": "Per Week"}, (700, None, "week", "")),
        ({"Salary": "€45k–55k"}, (45_000, 55_000, "year", "EUR")),
    ],
)
def test_pay_cell_gives_up_its_currency_period_and_range(ingest, cells, expected):
    job = loaded(ingest, **cells)
    assert tuple(job[name] for name in PAY) == expected


@pytest.mark.parametrize("other", ["salary_max", "currency"])
def test_pay_in_two_currencies_is_left_empty_and_reported(ingest, other):
    cell = "€2500" if other == "salary_max" else "eur"
    said = ingest("jobs", f"title,salary_min,{other}\nCook,£2000,{cell}\n").out
    assert "salary is in two currencies, EUR and GBP" in said
    assert Job.objects.values_list("salary_min", "salary_max").get() == (None, None)


@pytest.mark.parametrize("cells", [{"salary_min": "-£5"}, {"salary_min": "lots"}])
def test_pay_cell_that_makes_no_sense_is_invalid(ingest, cells):
    assert "line 2: salary_min" in ingest.refused("jobs", table({"id": "j", "title": "Cook", **cells}))


def test_wanted_pay_in_another_currency_is_not_taken_for_the_sites(ingest, api):
    assert "salary_min must be in USD" in ingest("profiles", "id,salary_min\na,€3000\nb,$4000\n").out
    assert [api.get(f"users/{ref}/")["salary_min"] for ref in "ab"] == [None, 4000]


def test_summary_points_out_pay_that_is_not_compared(ingest):
    said = ingest("jobs", "id,title,salary_max\na,Cook,18\nb,Chef,€3000\nc,Vet,3000\n").out
    assert "too low to believe is not shown or compared: 1 of the site's jobs, such as 18 a month in 'a'" in said
    assert "Pay in EUR is shown, but not compared, since KINDRED_CURRENCY is USD: 1 of" in said


def test_file_with_other_meanings_for_the_newer_columns_still_loads(ingest):
    header = "id,title,salary,currency,level,latitude,attributes,Country,country"
    said = ingest("jobs", f"{header}\nj,Cook,Grade 7,#REF!,3,north,tall,GB,UK\n").out
    assert "1 created" in said
    assert all(f"Left {name} empty in 1 of" in said for name in ("salary", "currency", "level", "attributes"))


def test_coordinates_have_no_thousands_and_do_not_settle_the_pay(ingest):
    ingest("jobs", "id;title;latitude;longitude;salary_min;salary_max\nj;Cook;53.801;-1,549;2.000;2.500,5\n")
    assert Job.objects.values_list("latitude", "longitude", "salary_min").get() == (53.801, -1.549, 2000)


@pytest.mark.parametrize("spelling", ["fulltime", "FULL_TIME", "full-time", "FullTime", "FT"])
def test_kind_of_work_is_one_type_in_any_spelling(ingest, api, spelling):
    assert loaded(ingest, employment_type=f"{spelling}|Night shift")["employment_type"] == ["Full time", "Night shift"]
    assert len(api.get("jobs/", employment_type=spelling)["results"]) == 1


def test_api_turns_codes_into_names_and_keeps_a_senders_own_words(api):
    api.post("jobs/", {"id": "j", "title": "Cook", "employment_type": ["FULL_TIME", "fulltime", "part-time"]})
    assert api.get("jobs/j/")["employment_type"] == ["Full time", "part-time"]


@pytest.mark.parametrize(
    ("zone", "hour"), [("EST", 14), ("CST", 15), ("PDT", 16), ("UT", 9), ("CEST", 7), ("-0000", 9)]
)
def test_mail_style_date_may_name_its_zone(ingest, zone, hour):
    job = loaded(ingest, posted_at=f"Fri, 17 May 2024 09:30:00 {zone}")
    assert job["posted_at"] == datetime(2024, 5, 17, hour, 30, tzinfo=UTC)


def test_zone_with_several_meanings_is_refused(ingest):
    assert "zone IST" in ingest.refused("jobs", "id,title,posted_at\nj,Cook,17 May 2024 09:30 IST\n")


def test_entities_in_names_are_decoded_before_lists_are_split(ingest):
    job = loaded(ingest, title="M&amp;E Fitter &#8211; Days", location="Bishop&#039;s Cleeve", skills="Q&amp;A; SQL")
    assert (job["title"], job["location"], job["skills"]) == ("M&E Fitter – Days", "Bishop's Cleeve", ["Q&A", "SQL"])
    assert loaded(ingest, title="R&D; A&not B <b>")["title"] == "R&D; A&not B <b>"
    ingest("projects", "id,access,name\np,public,Sum &amp; carry\n")
    assert Project.objects.get().name == "Sum & carry"


@pytest.mark.parametrize("backslash", ["\\", "\\\\"])
def test_markdown_gives_a_formatted_page_and_its_skills(ingest, client, backslash):
    ingest("skills", "name\nC\nC++\nF#\nTest-Driven Development\n")
    text = "### About\n\n**Needed**\n\n* 2\\+ years of C\\+\\+ or F\\#\n* Test\\-driven development\n\n<script>x"
    job = loaded(
        ingest, description=text.replace("\\", backslash) + " [Us](https://example.org/us) [x](javascript:alert(1))"
    )
    assert sorted(job["extracted_skills"]) == ["C++", "F#", "Test-Driven Development"]
    page = client.get("/jobs/j/").text
    assert "<strong>Needed</strong>" in page
    assert "<li>2+ years of C++ or F#</li>" in page
    assert 'href="https://example.org/us"' in page
    assert "<script>x" not in page
    assert 'href="javascript' not in page


@pytest.mark.parametrize(
    "text",
    [
        "# of openings: 3\n\n- Lifting\n- Driving",
        "Knows 2**8 and 3**4, f(*args, **kwargs) and g(**more), and __init__.",
        "Rated 5* by 4* hotels.\n* Subject to checks",
        r"Files are in C:\jobs\_new\_old, and match \d+\.\d+\.",
        "Knows the &lt;p&gt; element, &lt;b&gt;bold&lt;/b&gt; and List&lt;T&gt;.",
        "<p>**Stars** and &lt;li&gt;tags&lt;/li&gt; in HTML&lt;/p&gt;</p>",
        "######## Welcome ########",
    ],
)
def test_text_that_only_looks_like_markup_stays_as_it_is(text):
    assert readable(text) == text


@pytest.mark.parametrize(
    "text", ["&lt;p&gt;Tea &amp;amp; cake&lt;/p&gt;", "&amp;lt;p&amp;gt;Tea &amp;amp;amp; cake&amp;lt;/p&amp;gt;"]
)
def test_escaped_html_is_html(text):
    assert readable(text) == "<p>Tea &amp; cake</p>"


def test_empty_status_does_not_reopen_a_closed_job(ingest):
    assert loaded(ingest, status="")["status"] == "open"
    assert loaded(ingest, status="Filled")["status"] == "closed"
    assert loaded(ingest, status="")["status"] == "closed"
    assert loaded(ingest, status="open")["status"] == "open"


@pytest.mark.parametrize(("before", "after"), [("{}", "{}.0"), ("{}.0", "{}"), ("00{}", "{}")])
def test_feed_whose_ids_are_written_in_another_way_closes_nothing(ingest, before, after):
    def feed(form):
        return table(*({"id": form.format(n), "title": "Cook"} for n in (1, 2, 3)))

    ingest("jobs", feed(before), "--full")
    assert "Export the column" in ingest.refused("jobs", feed(after), "--full")
    assert Job.objects.open().count() == Job.objects.count() == 3


def test_workbook_saved_as_strict_is_read(ingest):
    book = openpyxl.Workbook(iso_dates=True)
    book.active.append(["id", "title", "posted_at"])
    book.active.append(["j", "Cook", datetime(2024, 5, 17, 9)])  # noqa: DTZ001
    book.save(usual := io.BytesIO())
    with zipfile.ZipFile(usual) as old, zipfile.ZipFile(strict := io.BytesIO(), "w") as new:
        for name in old.namelist():
            part = old.read(name).decode()
            for kind in ("spreadsheetml", "officeDocument", "drawingml"):
                part = part.replace(f"schemas.openxmlformats.org/{kind}/2006/", f"purl.oclc.org/ooxml/{kind}/")
            new.writestr(name, part)
    ingest("jobs", strict.getvalue())
    assert Job.objects.values_list("title", "posted_at").get() == ("Cook", datetime(2024, 5, 17, 9, tzinfo=UTC))


def test_bad_row_is_named_by_its_spreadsheet_row_and_title_with_all_of_its_faults(ingest):
    good = {"id": "a", "title": "Cook", "description": "One\nTwo\nThree", "posted_at": "", "url": ""}
    good |= {"salary_min": "", "salary_max": ""}
    bad = good | {"id": "b", "title": "Chef", "posted_at": "31/02/2024", "url": "#REF!"}
    said = ingest.refused("jobs", table(good, bad | {"salary_min": 9000, "salary_max": 2000}))
    faults = [line for line in said.splitlines() if line.endswith("(row 3, “Chef”)")]
    assert [fault.split("line 5: ")[1].split()[0] for fault in faults] == ["posted_at", "salary_min", "url"]
