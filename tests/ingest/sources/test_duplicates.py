"""The same advert from two sources is listed once."""

import json
import re
from urllib.parse import unquote

import pytest

from jobs import duplicates
from jobs.models import Job

TEXT = (
    "You will lead a team of six on our surgical ward, plan each patient's care, "
    "teach students on placement and work closely with the theatre staff."
)
OTHER_TEXT = "You will run evening clinics for children with asthma, and visit their schools once a term."
NURSE = {"id": "1", "title": "Ward Nurse", "company": "Elm Care", "location": "Leeds", "description": TEXT}
LINK = "https://elm.example/jobs?id=7"


@pytest.fixture
def load(ingest):
    def run(source, *jobs):
        ingest("jobs", json.dumps(jobs), "--source", source, "--full", "--allow-shrink", name="feed.json")

    return run


@pytest.fixture
def listed(api):
    def ids():
        results = api.get("recommendations/jobs/")["results"]
        return sorted(job["id"] for job in results)

    return ids


def adverts():
    return Job.objects.open().values("advert").distinct().count()


@pytest.mark.parametrize(
    "copy",
    [
        {},
        {"title": "WARD NURSE", "company": "Elm Care Ltd.", "location": "Leeds, West Yorkshire, GB"},
        {"description": f"<p><b>{TEXT}</b></p><p>Apply through JobFinder today.</p>"},
        {"description": TEXT[:90] + "…"},
        {"description": ""},
        {"company": "", "location": "", "description": "Ward post.", "url": f"{LINK}&utm_source=rss"},
    ],
)
def test_a_copy_takes_no_second_place(load, listed, open_ids, copy):
    load("ats", NURSE | {"url": LINK})
    load("board", NURSE | copy)
    assert (len(listed()), open_ids()) == (1, ["ats:1", "board:1"])


@pytest.mark.parametrize(
    "other",
    [
        {"location": "York"},
        {"location": "York", "url": LINK},
        {"company": "Oak Care"},
        {"title": "Senior Ward Nurse"},
        {"description": OTHER_TEXT},
        {"description": OTHER_TEXT, "url": LINK + "8"},
    ],
)
def test_another_job_keeps_its_place(load, listed, other):
    load("ats", NURSE | {"url": LINK})
    load("board", NURSE | other)
    assert listed() == ["ats:1", "board:1"]


@pytest.mark.parametrize("query", ["", "nurse"])
def test_the_search_page_shows_one_copy(load, client, query):
    load("ats", NURSE)
    load("board", NURSE | {"company": "Elm Care Ltd"})
    page = unquote(client.get("/jobs/", {"q": query}).text)
    assert len(set(re.findall(r"/jobs/(\w+):1/", page))) == 1


def test_a_copy_is_found_of_a_job_whose_fingerprint_an_earlier_version_made(load):
    load("ats", NURSE)
    Job.objects.update(advert=7)
    load("board", NURSE)
    assert adverts() == 1


def test_an_advert_that_is_posted_many_times_is_still_one(load):
    load("ats", *(NURSE | {"id": n} for n in range(60)))
    load("board", NURSE | {"company": "Elm Care Ltd"})
    load("other", *(NURSE | {"id": n, "location": "Leeds, UK"} for n in range(60)))
    assert adverts() == 1


def test_two_towns_of_one_name_are_two_places(load):
    load("ats", NURSE | {"location": "Portland, OR", "latitude": 45.5, "longitude": -122.7})
    load("board", NURSE | {"location": "Portland, ME", "latitude": 43.7, "longitude": -70.3})
    assert adverts() == 2


def test_the_copy_takes_over_when_the_first_closes(load, listed):
    load("ats", NURSE)
    load("board", NURSE | {"company": "Elm Care Ltd"})
    load("ats")
    assert listed() == ["board:1"]


def test_copies_part_when_one_becomes_another_job(load):
    load("ats", NURSE)
    load("board", NURSE | {"company": "Elm Care Ltd"})
    load("board", NURSE | {"description": OTHER_TEXT})
    assert adverts() == 2


def test_a_copy_with_no_text_does_not_join_two_jobs_of_one_source(load):
    load("ats", NURSE, NURSE | {"id": "2", "description": OTHER_TEXT})
    load("board", NURSE | {"description": ""})
    assert adverts() == 2
    assert Job.objects.get(ref="ats:1").advert != Job.objects.get(ref="ats:2").advert


def test_three_sources_and_a_repost_are_one_advert_and_loading_again_changes_nothing(load, ingest):
    ingest("jobs", json.dumps([NURSE | {"company": "Elm Care PLC"}]), name="feed.json")
    load("ats", NURSE, NURSE | {"id": "2"})
    load("board", NURSE | {"location": "Leeds, UK"})
    assert adverts() == 1
    before = list(Job.objects.order_by("pk").values_list("revision"))
    load("other", NURSE | {"title": "Porter"})
    assert list(Job.objects.order_by("pk").values_list("revision"))[:4] == before


def test_only_the_titles_that_changed_are_compared_again(load, monkeypatch):
    cook = NURSE | {"id": "2", "title": "Cook"}
    load("elm", NURSE, cook)
    for _ in range(2):
        load("board", NURSE | {"company": "Elm Care Ltd"})
    read, copy = set(), duplicates._copy
    monkeypatch.setattr(duplicates, "_copy", lambda job, tags: read.add(job.title) or copy(job, tags))
    load("agency", cook | {"company": "Elm Care Ltd"})
    assert read == {"Cook"}
    assert adverts() == 2


def test_a_load_that_changes_nothing_links_what_an_interrupted_one_left(load, monkeypatch):
    load("elm", NURSE)
    with monkeypatch.context() as patch:
        patch.setattr("ingest.loading.link_duplicates", lambda: None)
        load("board", NURSE | {"company": "Elm Care Ltd"})
    assert adverts() == 2
    load("board", NURSE | {"company": "Elm Care Ltd"})
    assert adverts() == 1
