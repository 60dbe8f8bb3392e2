import pytest

from core import revisions
from jobs.models import Event, Job
from tests.support.api import ago


def test_job_comes_back_as_sent_with_the_skills_its_text_names(api):
    api.post("skills/", [{"name": "Python"}, {"name": "PostgreSQL", "aliases": ["Postgres"]}])
    job = {"id": "ats:2024/17", "title": "Engineer", "description": "<p>Postgres, Python</p>", "skills": ["SQL", "sql"]}

    assert api.post("jobs/", job)["created"] == 1

    stored = api.get("jobs/ats%3A2024%2F17/")
    assert (stored["id"], stored["skills"], stored["status"]) == ("ats:2024/17", ["SQL"], "open")
    assert stored["extracted_skills"] == ["PostgreSQL", "Python"]


def test_later_record_wins_within_a_batch(api):
    api.post("jobs/", [{"id": "j1", "title": "First", "company": "Acme"}, {"id": "j1", "title": "Second"}])

    assert list(Job.objects.values_list("title", "company")) == [("Second", "Acme")]


def test_saving_an_unchanged_job_changes_nothing(api):
    job = {"id": 7, "title": "Cook", "skills": ["Baking"], "posted_at": "", "salary_min": "10"}
    api.post("jobs/", job)
    before = revisions.current(), api.get("jobs/7/")

    assert api.post("jobs/", job) | {"errors": 0} == {
        "created": 0,
        "updated": 0,
        "unchanged": 1,
        "dropped": 0,
        "errors": 0,
    }
    assert (revisions.current(), api.get("jobs/7/")) == before


def test_field_that_is_left_out_keeps_its_value_and_an_empty_one_is_cleared(api):
    api.post("jobs/", {"id": "j", "title": "Cook", "company": "Inn", "location": "York", "skills": ["Baking"]})

    job = api.ok("PATCH", "jobs/j/", {"location": ""})

    assert (job["title"], job["company"], job["location"], job["skills"]) == ("Cook", "Inn", "", ["Baking"])


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"id": "a/../b"}, "id"),
        ({"id": "a\nb"}, "id"),
        ({"id": "x" * 201}, "id"),
        ({"title": " "}, "title"),
        ({"title": {"a": 1}}, "title"),
        ({"title": "a\0b"}, "title"),
        ({"url": "javascript:alert(1)"}, "url"),
        ({"apply_email": "a@b.example\nBcc: c@d.example"}, "apply_email"),
        ({"salary_min": 5, "salary_max": 4}, "salary_min"),
        ({"salary_max": "NaN"}, "salary_max"),
        ({"posted_at": "yesterday"}, "posted_at"),
        ({"status": "deleted"}, "status"),
        ({"description": "<div>" * 6000}, "description"),
    ],
)
def test_invalid_record_names_its_index_and_field_and_nothing_is_stored(api, change, field):
    reply = api.call("POST", "jobs/", [{"id": "good", "title": "Cook"}, {"id": "bad", "title": "Cook"} | change])

    assert reply.status_code == 400
    assert [(error["index"], error["field"]) for error in reply.json()["errors"]] == [(1, field)]
    assert not Job.objects.exists()


def test_skip_invalid_stores_the_rest(api):
    reply = api.post("jobs/", [{"id": "untitled"}, {"id": "good", "title": "Cook"}], skip_invalid="true")

    assert reply["created"] == 1
    assert reply["errors"] == [{"index": 0, "field": "title", "message": "title is required on a new record"}]


def test_deleting_blanks_the_job_and_keeps_its_events(api):
    api.post("jobs/", {"id": "j", "title": "Cook", "description": "Secret", "skills": ["Baking"]})
    api.post("events/", {"user": "u", "kind": "view", "job": "j", "at": ago(days=1)})

    api.ok("DELETE", "jobs/j/")

    assert api.call("GET", "jobs/j/").status_code == 404
    assert list(Job.objects.values_list("title", "description", "job_skills")) == [("", "", None)]
    assert Event.objects.count() == 1
    assert api.get("jobs/", q="cook")["results"] == []
    assert api.post("jobs/", {"id": "j", "title": "Chef"})["created"] == 1
    assert api.get("jobs/", q="chef")["results"][0]["id"] == "j"
