"""When a job is open: from its `posted_at`, through its `expires_at`."""

import io
import json
from datetime import UTC, date, datetime, timedelta
from importlib import import_module
from zoneinfo import ZoneInfo

import pytest
from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.test import override_settings
from django.utils import timezone
from hypothesis import example, given
from hypothesis import strategies as st

from core import revisions
from core.records import days
from jobs.feed import JobFeed
from jobs.models import Event, Job
from recommender.datasets.jobs import job_data
from recommender.engine.jobs.build import MODELS
from recommender.serving import job_overlay
from recommender.serving.jobs import JobService
from recommender.serving.users import Requester
from recommender.training.rebuild import rebuild
from skills.profiles import skills_of
from tests.support.api import ago
from tests.support.clock import set_clock
from tests.support.forms import form_on
from tests.support.site import FIELDS, fill_board, listed, make_member, words

ZONES = ["UTC", "America/Los_Angeles", "Pacific/Kiritimati", "America/Santiago", "America/Havana", "Asia/Kolkata"]
MATRON = {"id": "matron", "title": "Nurse Matron", "company": "Ward", "skills": FIELDS["Nurse"][:5]}


def found(api, **query):
    return [job["id"] for job in api.get("jobs/", **query)["results"]]


@given(st.dates(date(1996, 1, 1), date(2060, 1, 1)), st.sampled_from(ZONES))
@example(date(2024, 9, 8), "America/Santiago")  # a day with no midnight
@example(date(2024, 11, 3), "America/Havana")  # and one with two
def test_a_day_runs_from_its_first_local_moment_to_its_last(day, zone):
    with override_settings(TIME_ZONE=zone):
        start, end = days.start_of(days.Day.of(day)), days.end_of(days.Day.of(day))
    moments = start - timedelta.resolution, start, end, end + timedelta.resolution

    assert [(at.astimezone(ZoneInfo(zone)).date() - day).days for at in moments] == [-1, 0, 0, 1]


@pytest.mark.parametrize(("zone", "offset"), [("UTC", "+00:00"), (ZONES[1], "-08:00"), (ZONES[2], "+14:00")])
def test_a_job_is_open_through_its_days_in_the_sites_zone(api, client, settings, monkeypatch, zone, offset):
    settings.TIME_ZONE = zone
    api.post("jobs/", {"id": "j", "title": "Cook", "posted_at": "2030-11-02", "expires_at": "2031-01-09"})

    set_clock(monkeypatch, f"2031-01-09T23:59:00{offset}")
    page = client.get("/jobs/j/")
    assert "Posted 2 Nov 2030 Closes 9 Jan 2031" in words(page)
    assert f'"validThrough": "2031-01-09T23:59:59{offset}"' in page.text
    assert '"datePosted": "2030-11-02T00:00:00' in page.text
    assert found(api) == api.ids("jobs") == ["j"]
    assert api.post("jobs/", api.get("jobs/j/"))["unchanged"] == 1

    set_clock(monkeypatch, f"2031-01-10T00:00:00{offset}")
    assert found(api) == api.ids("jobs") == []


def test_the_admin_takes_a_date_without_a_time_and_keeps_it_through_an_edit(admin_client, api, settings):
    settings.TIME_ZONE = "America/Los_Angeles"
    dates = {"posted_at_0": "2031-01-02", "posted_at_1": "", "expires_at_0": "2031-01-09"}
    form = form_on(admin_client.get("/admin/jobs/job/add/"))
    admin_client.post("/admin/jobs/job/add/", form | dates | {"ref": "j", "title": "Cook"})
    address = f"/admin/jobs/job/{Job.objects.get().pk}/change/"
    admin_client.post(address, form_on(admin_client.get(address)) | {"title": "Chef"})

    job = api.get("jobs/j/")
    assert job["title"] == "Chef"
    assert (job["posted_at"], job["expires_at"]) == ("2031-01-02T08:00:00Z", "2031-01-10T07:59:59.999999Z")


def test_upgrade_makes_whole_days_of_the_open_jobs_midnights(api, settings, monkeypatch):
    settings.TIME_ZONE = "America/Los_Angeles"
    set_clock(monkeypatch, "2031-01-09T20:00:00Z")
    expiries = {"today": "2031-01-09T00:00Z", "timed": "2031-02-01T09:00Z", "over": "2030-06-01T00:00Z"}
    expiries |= {"never": "9999-12-31"}
    posted = {"title": "Cook", "posted_at": "2030-05-01T00:00Z"}
    api.post("jobs/", [{"id": ref, "expires_at": at, **posted} for ref, at in expiries.items()])
    rebuild("jobs")
    assert set(api.ids("jobs")) == {"timed", "never"}

    apps = MigrationLoader(connection).project_state(("jobs", "0007_whole_days")).apps
    import_module("jobs.migrations.0007_whole_days").to_whole_days(apps, connection.schema_editor())

    assert {job.ref: (job.posted_at.hour, job.expires_at) for job in Job.objects.all()} == {
        "today": (7, datetime(2031, 1, 10, 7, 59, 59, 999_999, tzinfo=UTC)),
        "timed": (7, datetime(2031, 2, 1, 9, tzinfo=UTC)),
        "over": (0, datetime(2030, 6, 1, tzinfo=UTC)),
        "never": (7, datetime(9999, 1, 1, tzinfo=UTC)),
    }
    assert set(api.ids("jobs")) == {"today", "timed", "never"}


@pytest.fixture
def ada(api, client):
    fill_board(api)
    user = make_member(api)
    client.force_login(user)
    return user


def places_with_the_matron(api, client, ada):
    call_command("export", "jobs", "--limit", "50", stdout=(out := io.StringIO()))
    lists = {
        "newest": found(api, limit=50),
        "search": found(api, q="matron"),
        "search page": listed(client.get("/jobs/?q=matron")),
        "home": listed(client.get("/")),
        "similar": api.ids("similar-jobs", job="nurse/0", limit=50),
        "filtered": api.ids("jobs", user=ada.ref, limit=50, location="Hull"),
        "export": [job["id"] for job in json.loads(out.getvalue())["results"]],
        **{model: api.ids("jobs", user=ada.ref, model=model, limit=50) for model in MODELS},
    }
    return {name for name, ids in lists.items() if "matron" in ids}


@pytest.mark.parametrize("state", ["no build", "built", "added since", "postponed since", "past the cap"])
def test_a_scheduled_job_is_nowhere_until_its_time_and_then_everywhere(api, client, ada, monkeypatch, state):
    scheduled = MATRON | {"location": "Hull", "posted_at": ago(hours=-1)}
    if state in ("built", "past the cap", "postponed since"):
        api.post("jobs/", MATRON if state == "postponed since" else scheduled)
    if state != "no build":
        assert rebuild("jobs").error == ""
    if state == "past the cap":
        monkeypatch.setattr(job_overlay, "MAX_CHANGED", 0)
    api.post("jobs/", scheduled)
    requester, revision = Requester.of(ada, skills_of(ada.pk)), revisions.current()[revisions.JOBS]

    assert places_with_the_matron(api, client, ada) == set()
    assert (JobService(requester).matching_count(), Job.objects.open().count()) == (4, 16)

    set_clock(monkeypatch, timezone.now() + timedelta(hours=1))

    everywhere = {"newest", "search", "search page", "home", "similar", "filtered", "export"}
    assert places_with_the_matron(api, client, ada) == everywhere | {"ranker", "hybrid", "skills"}
    assert (JobService(requester).matching_count(), Job.objects.open().count()) == (5, 17)
    assert revisions.current()[revisions.JOBS] == revision


def test_a_scheduled_job_has_no_public_page_and_takes_no_application(api, client, ada, admin_client):
    api.post("jobs/", MATRON | {"posted_at": "2999-01-01"})

    replies = client.get("/jobs/matron/"), client.post("/job/apply/matron/"), client.post("/job/save/matron/")
    assert [reply.status_code for reply in replies] == [404] * 3

    preview = admin_client.get("/jobs/matron/")
    assert "This job opens on 1 Jan 2999" in words(preview)
    assert ("JobPosting" in preview.text, "/job/apply/" in preview.text) == (False, False)
    assert "no application was sent" in words(admin_client.post("/job/apply/matron/", follow=True))
    assert not Event.objects.exists()
    for state, shown in (("later", True), ("yes", False), ("no", False)):
        assert ("Nurse Matron" in admin_client.get(f"/admin/jobs/job/?open={state}").text) == shown


def test_someone_who_saved_a_job_that_is_put_off_is_told_so(api, client, ada):
    client.post("/job/save/nurse/0/")
    api.ok("PATCH", "jobs/nurse/0/", {"posted_at": "2999-01-01"})

    assert "Not open yet" in words(client.get("/my-jobs/"))
    assert "This job opens on" in words(client.get("/jobs/nurse/0/"))


def test_the_admin_tells_a_closed_job_from_an_expired_one(api, admin_client):
    api.post("jobs/", MATRON | {"expires_at": "2020-01-01"})
    assert " Expired " in words(admin_client.get("/admin/jobs/job/"))

    api.ok("PATCH", "jobs/matron/", {"status": "closed"})
    assert " Expired " not in words(admin_client.get("/admin/jobs/job/"))


def test_a_senders_clock_may_be_a_little_ahead(api):
    api.post("jobs/", MATRON | {"posted_at": ago(seconds=-1.9)})

    assert found(api) == api.ids("jobs") == ["matron"]


def test_a_full_feed_answers_for_its_scheduled_jobs(api):
    api.post("jobs/", MATRON | {"posted_at": "2999-01-01"})
    JobFeed().feed.brought(["matron"])

    assert JobFeed().feed.listed() == {"matron"}


def test_a_build_learns_from_a_job_that_was_put_off_but_not_from_one_that_is_to_come(api):
    api.post("jobs/", [{"id": ref, "title": ref, "posted_at": "2999-01-01"} for ref in ("postponed", "to come")])
    api.post("events/", {"user": "ann", "kind": "apply", "job": "postponed", "at": ago(days=3)})

    data = job_data(730)

    assert (data.jobs.titles, len(data.events.at)) == (["postponed"], 1)
    assert data.jobs.ends_at[0] <= data.now
