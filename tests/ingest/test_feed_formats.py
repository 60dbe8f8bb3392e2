import io
import json
import tracemalloc
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.records.batch import RecordValidator
from ingest import limits
from ingest.errors import IngestError
from ingest.files import BadRow
from ingest.files.source import open_source
from ingest.importers import IMPORTERS
from ingest.options import Options
from ingest.reader import RecordReader
from jobs.models import Job
from jobs.records import JOBS, job_records

FEEDS = {path.name: path.read_text("utf-8") for path in sorted((Path(__file__).parent / "feeds").iterdir())}


def at(*parts):
    return datetime(*parts, tzinfo=UTC)


def pay(low, high, period, currency):
    return {"salary_min": low, "salary_max": high, "salary_period": period, "currency": currency}


NO_PAY = {"salary_min": None, "salary_max": None}
EXPECTED = {
    "indeed.xml": {
        "007": {
            "title": "Café Manager",
            "company": "Hart & Vale",
            "location": "Phoenix, AZ",
            "country": "US",
            "description": "<p>Run the café.</p><ul><li>Payroll</li></ul>",
            "category": ["Food", "Retail"],
            "employment_type": ["Full time", "Part time"],
            "workplace": "hybrid",
            "url": "https://example.org/jobs?id=7&source=Indeed",
            "apply_email": "",
            "posted_at": at(2024, 5, 17, 14, 30),
            "expires_at": at(2094, 11, 8, 23, 59, 59, 999_999),
            **pay(4200, 5100, "month", "USD"),
        },
        "p2": {"title": "Porter – Nights", "salary": "Competitive", **NO_PAY},
    },
    "rss.xml": {
        "job-1": {
            "title": "R&D Chemist",
            "company": "Hart & Vale",
            "location": "Leeds",
            "description": "<p>Coatings and résins.</p>",
            "category": ["Science, Applied"],
            "employment_type": ["Full time"],
            "url": "https://example.org/jobs/1",
            "posted_at": at(2024, 5, 17, 16, 30),
            **pay(30_000, 35_000, "year", "GBP"),
        },
        "https://example.org/jobs/2": {"url": "https://example.org/jobs/2", "posted_at": at(2024, 5, 18, 7)},
    },
    "atom.xml": {
        "tag:example.org,2024:1": {
            "title": "Café Manager",
            "description": "<div><p>Tea &amp; <b>cake</b></p></div>",
            "category": ["Food", "Retail"],
            "url": "https://example.org/jobs/1",
            "posted_at": at(2024, 5, 17, 8, 30),
        },
        "tag:example.org,2024:2": {"description": "<p>Knows &lt;p&gt; from &lt;br&gt;</p>", "url": ""},
    },
    "posting.json": {
        "n1": {
            "company": "Hart & Vale",
            "location": "Leeds",
            "country": "GB",
            "latitude": 53.801,
            "longitude": -1.549,
            "description": "<p>Run the café.</p>",
            "skills": ["Payroll", "Office (Word, Excel)"],
            "employment_type": ["Full time", "Contract"],
            "expires_at": at(2094, 11, 8, 17),
            **pay(12.5, 14, "hour", "GBP"),
        },
        "https://example.org/jobs/2": {
            "company": "Acme",
            "location": "Canada",
            "workplace": "remote",
            "skills": [],
            **pay(90_000, 90_000, "year", "CAD"),
        },
    },
    "greenhouse.json": {
        "5100": {
            "company": "Acme",
            "location": "York",
            "category": ["Tooling, Métal"],
            "description": "<h3>Requirements</h3><ul><li>Welding &amp; Python</li></ul>"
            "<h3>Benefits</h3><ul><li>Coaching</li></ul>",
            "url": "https://example.org/5100",
            "posted_at": at(2024, 5, 17, 14),
            **pay(50_000, 75_000, "year", "USD"),
        },
        "5101": {"location": "", "posted_at": at(2024, 5, 18, 8), **NO_PAY},
    },
    "lever.json": {
        "5ac2-1": {
            "title": "Café Manager",
            "location": "Leeds; York",
            "country": "GB",
            "workplace": "onsite",
            "category": ["Shops", "Food"],
            "employment_type": ["Full time"],
            "description": "<div><div>Run the café.</div></div><div><h3>Skills &amp; tools</h3>"
            "<ul><li>Payroll</li></ul></div><div><div>Apply soon.</div></div>",
            "url": "https://example.org/5ac2-1",
            "posted_at": at(2024, 5, 17, 14, 30),
            **pay(30_000, 35_000, "year", "GBP"),
        },
        "5ac2-2": {"workplace": "", **NO_PAY},
    },
    "jobspy.csv": {
        "in-1": {
            "description": "<p>Self-starter</p>",
            "employment_type": ["Full time", "Contract"],
            "workplace": "remote",
            "level": "entry",
            "url": "https://example.org/1",
            "posted_at": at(2024, 5, 17),
            **pay(31_000, 36_500, "year", "GBP"),
        },
        "in-2": {"description": "Moves beds.", "workplace": "", "level": "", **pay(11.75, 13, "hour", "GBP")},
        "in-3": pay(900, 1200, "week", "EUR"),
    },
}


def stored():
    return {job["id"]: job for job in job_records(list(Job.objects.all()))}


def assert_stored(expected):
    found = {ref: {name: job[name] for name in expected.get(ref, ())} for ref, job in stored().items()}
    assert found == expected


def reading(content, use):
    with open_source("fetched", io.BytesIO(content.encode()), "") as source:
        return use(RecordReader(source, IMPORTERS["jobs"], Options()))


def read(content):
    return reading(content, lambda reader: [row for batch in reader.batches() for row in batch])


def next_page(content, address="https://example.org/feed"):
    return reading(content, lambda reader: reader.file.next_page(address))


@pytest.mark.parametrize("name", FEEDS)
def test_feed_is_read_with_no_options_whatever_it_is_called(ingest, name):
    ingest("jobs", FEEDS[name], name="download")
    assert_stored(EXPECTED[name])
    assert "0 created, 0 updated" in ingest("jobs", FEEDS[name].strip(), "--full", name=name).out


@pytest.mark.parametrize("name", [name for name in FEEDS if not name.endswith(".csv")])
def test_feed_that_is_cut_short_is_refused(name):
    text = FEEDS[name].strip()
    for end in range(10, len(text), 13):
        with pytest.raises(IngestError):
            read(text[:end])


@pytest.mark.parametrize("empty", ["<source/>", "<rss><channel/></rss>", "<feed/>", '{"jobs": []}', "[]"])
def test_empty_feed_has_no_jobs_and_is_no_error(empty):
    assert read(empty) == []


def test_greenhouse_requirements_give_skills_and_its_benefits_do_not(ingest):
    ingest("skills", "name\nPython\nCoaching\n")
    ingest("jobs", FEEDS["greenhouse.json"])
    assert stored()["5100"]["extracted_skills"] == ["Python"]


def test_pay_for_a_period_that_kindred_lacks_is_left_out_and_reported(ingest):
    said = ingest("jobs", FEEDS["lever.json"]).out
    assert "index 1: salary is for a period that Kindred lacks, 'bi-week-salary' (“Porter”)" in said


def test_feed_that_drops_its_pay_clears_it_but_one_without_descriptions_keeps_them(ingest):
    ingest("jobs", FEEDS["greenhouse.json"])
    feed = json.loads(FEEDS["greenhouse.json"])
    del feed["jobs"][0]["content"], feed["jobs"][0]["pay_input_ranges"]
    ingest("jobs", json.dumps(feed))
    job = stored()["5100"]
    assert (job["salary_max"], "Welding" in job["description"]) == (None, True)


def test_greenhouse_with_fewer_jobs_than_it_says_closes_nothing(ingest):
    short = FEEDS["greenhouse.json"].replace('"total": 2', '"total": 3')
    assert "holds 2 jobs, and says that there are 3" in ingest.refused("jobs", short, "--full")


def test_postings_in_levers_groups_are_jobs_and_the_groups_are_not(ingest):
    ingest("jobs", json.dumps([{"title": "Shops", "postings": json.loads(FEEDS["lever.json"])}]))
    assert_stored(EXPECTED["lever.json"])


def test_postings_are_found_in_a_web_page(ingest):
    script = '<script type="application/ld+json">{}</script>'.format
    page = f"<!DOCTYPE html><html><head>{script('{broken')}{script(FEEDS['posting.json'])}</head><p>Hi</html>"
    ingest("jobs", page)
    assert_stored(EXPECTED["posting.json"])
    assert "cut short" in ingest.refused("jobs", page[:-10])
    assert "no schema.org JobPosting" in ingest.refused("jobs", "<html><body>Down for repairs</body></html>")


def test_postings_are_found_in_a_list_and_beside_other_nodes():
    job = {"@type": "JobPosting", "identifier": "a", "title": "Cook", "baseSalary": {"value": "£12 an hour"}}
    listed = {"@type": "ItemList", "itemListElement": [{"@type": "ListItem", "item": job}]}
    for document in (job, listed, [{"@type": "WebSite", "name": "Jobs"}, job]):
        [(_, record)] = read(json.dumps(document))
        assert (record["id"], record["salary"]) == ("a", "£12 an hour")


def test_type_and_currency_are_read_in_any_case(ingest):
    ingest("jobs", FEEDS["posting.json"].replace('"JobPosting"', '"jobposting "').replace("CAD", "cad"))
    assert_stored(EXPECTED["posting.json"])


def test_rss_1_is_read_and_a_long_guid_gives_a_short_steady_id():
    item = f'<item rdf:about="https://example.org/{"x" * 300}"><title>Cook</title></item>'
    feed = f'<rdf:RDF xmlns:rdf="urn:rdf" xmlns="http://purl.org/rss/1.0/"><channel/>{item}</rdf:RDF>'
    [(_, record)] = read(feed)
    assert (len(record["id"]), record["title"]) == (32, "Cook")
    assert read(feed.replace("Cook", "Chef"))[0][1]["id"] == record["id"]


def test_next_page_is_where_the_publisher_says():
    lever = "https://example.org/v0/postings/acme?mode=json"
    assert next_page(FEEDS["rss.xml"]) == "feed?page=2"
    assert next_page(FEEDS["atom.xml"]) == "https://example.org/jobs/feed?page=2"
    assert next_page(FEEDS["lever.json"], f"{lever}&skip=4&limit=2") == f"{lever}&limit=2&skip=6"
    assert next_page(FEEDS["lever.json"], f"{lever}&limit=3") == next_page(FEEDS["lever.json"], lever) == ""
    assert next_page(FEEDS["greenhouse.json"]) == next_page(FEEDS["indeed.xml"]) == ""
    for name in ("jobs", "results"):
        reply = {name: [{"id": 1, "title": "Cook"}], "links": {"next": "?page=2"}}
        assert next_page(json.dumps(reply)) == "?page=2"


def test_dotted_path_reaches_a_nested_value(ingest):
    job = {"id": "j", "title": "Cook", "location": {"name": "Hull"}, "teams": [{"name": "Food"}, {"name": "Bar"}]}
    content = json.dumps([job])
    assert "--map location=location.name" in ingest.refused("jobs", content)
    assert "no column 'location.town'" in ingest.refused("jobs", content, "--map", "location=location.town")
    paths = "location=location.name", "category=teams.name", "company=teams.1.name"
    assert "Ignored" not in ingest("jobs", content, *(f"--map={path}" for path in paths)).out
    assert_stored({"j": {"location": "Hull", "category": ["Food", "Bar"], "company": "Bar"}})


def test_map_and_set_come_before_a_format(ingest):
    ingest("jobs", FEEDS["indeed.xml"], "--map=apply_email=email", "--map=salary=", "--set=company=Acme")
    assert_stored({"007": {"apply_email": "account@example.org", "company": "Acme", **NO_PAY}, "p2": {}})


def test_other_xml_is_read_by_its_elements_names(ingest):
    job = '<job id="j"><title>Cook</title><skills><skill>Baking</skill></skills><at><town>Hull</town></at></job>'
    ingest("jobs", f"<export><jobs>{job}</jobs></export>", "--map", "location=at.town")
    assert_stored({"j": {"title": "Cook", "skills": ["Baking"], "location": "Hull"}})


@pytest.mark.parametrize(
    "extra", [{"absolute_url": "/j/"}, {"reference_number": "R1"}, {"text": "Cooks", "categories": []}]
)
def test_own_records_that_resemble_a_publishers_are_read_by_their_own_names(ingest, extra):
    job = {"title": "Cook", "url": "https://example.org/j", "salary_min": 2000, "category": ["Food"]}
    ingest("jobs", json.dumps([{"id": "j", **job, **extra}]))
    assert_stored({"j": job})


def test_job_with_attributes_and_a_type_is_not_taken_for_a_json_api_resource(ingest):
    ingest("jobs", json.dumps([{"id": "j", "type": "x", "title": "Cook", "attributes": {"team": 1}}]))
    assert_stored({"j": {"title": "Cook", "attributes": {"team": 1}}})


@pytest.mark.parametrize("declaration", ['<!ENTITY e "lol">', '<!ENTITY e SYSTEM "{}">', '<!ENTITY % e SYSTEM "{}">'])
def test_declared_entities_are_refused(ingest, declaration):
    doctype = f"<!DOCTYPE source [{declaration.format(ingest.file('private'))}]>"
    assert "declares XML entities" in ingest.refused("jobs", f"{doctype}<source><job><title>&e;</title></job></source>")


def test_xml_is_read_as_templates_write_it(ingest):
    job = "<job><referencenumber>j</referencenumber><title>Caf&eacute;\x0bcook</title></job>"
    ingest("jobs", f'\n\n<?xml version="1.0"?><!DOCTYPE source SYSTEM "feed.dtd"><source>{job}</source>')
    assert_stored({"j": {"title": "Café cook"}})
    russian = f'<?xml version="1.0" encoding="windows-1251"?><source>{job}</source>'.replace("cook", "повар")
    ingest("jobs", russian.encode("cp1251"))
    assert_stored({"j": {"title": "Café повар"}})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<source>\n<job><title>R&D</title></job></source>", "not valid XML at line 2"),
        ("<source><job><title>&nonsense;</title></job></source>", "undefined entity"),
        ("<source><job>" + "<a>" * 100, "nested more than 64"),
        ("<source><job>" + "<a/>" * 60_000, "more than 50,000 elements"),
        ("<source><job><title>" + "x" * 400_000, "longer than 300,000 characters"),
        ("<source>\n\n<job><referencenumber>j</referencenumber></job></source>", "line 3: title is required"),
    ],
    ids=lambda text: text[:30],
)
def test_bad_xml_is_refused_with_its_cause(ingest, monkeypatch, content, cause):
    monkeypatch.setattr(limits, "MAX_RECORD_CHARACTERS", 300_000)
    assert cause in ingest.refused("jobs", content)


def test_wrapped_jobs_may_be_larger_than_a_record(monkeypatch):
    monkeypatch.setattr(limits, "MB", 100)
    monkeypatch.setattr(limits, "MAX_RECORD_CHARACTERS", 500)
    assert len(read(json.dumps({"jobs": [{"id": n, "title": "Cook"} for n in range(100)]}))) == 100


def test_memory_does_not_grow_with_an_xml_feed():
    def peak(jobs):
        job = f"<job><referencenumber>j</referencenumber><title>{'x' * 2000}</title></job>"

        def traced(reader):
            tracemalloc.start()
            try:
                assert sum(1 for _ in reader.rows()) == jobs
                return tracemalloc.get_traced_memory()[1]
            finally:
                tracemalloc.stop()

        return reading(f"<source>{job * jobs}</source>", traced)

    assert peak(3000) < 1.5 * peak(300)


JUNK = st.recursive(
    st.none() | st.booleans() | st.integers(-5, 10**17) | st.sampled_from(["", "x", "£5", "2024-05-17", "<p>"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(
            st.sampled_from(["name", "value", "address", "min", "text", "@id", "location"]), inner, max_size=2
        )
    ),
    max_leaves=4,
)
ITEMS = [
    json.loads(FEEDS["posting.json"])["@graph"][1],
    json.loads(FEEDS["greenhouse.json"])["jobs"][0],
    json.loads(FEEDS["lever.json"])[0],
]


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.sampled_from([(item, key) for item in ITEMS for key in item]), JUNK)
@pytest.mark.django_db
def test_any_value_at_any_path_gives_a_job_or_an_error(place, junk):
    item, key = place
    try:
        rows = read(json.dumps([item, item | {key: junk}]))
    except IngestError:
        return
    validator = RecordValidator(JOBS)
    records = validator.validate(row for row in rows if not isinstance(row, BadRow))
    assert len(records) + len({error.position for error in validator.errors}) == len(rows)
