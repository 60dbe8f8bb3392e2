from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from lxml import html

from ingest import uploads
from ingest.sources import schedule
from ingest.sources.models import JobSource, Run
from tests.support.clock import set_clock
from tests.support.feeds import jobs_json, reply
from tests.support.forms import form_on
from tests.support.site import words
from tests.support.traffic import staff

LIST = "/admin/sources/jobsource/"
ADD = f"{LIST}add/"

pytestmark = pytest.mark.django_db


@pytest.fixture
def boss():
    return staff("all")


def add(client, address="", **fields):
    return client.post(ADD, form_on(client.get(ADD)) | {"secret_address": address} | fields, follow=True)


def url(page):
    return f"{LIST}{JobSource.objects.get().pk}/{page}/"


def minutes_to_next_fetch():
    source = JobSource.objects.get()
    return round((source.due_at - source.runs.first().started_at) / timedelta(minutes=1))


def test_an_address_alone_makes_a_source_that_is_fetched_at_once(boss, network, open_ids):
    network.public_server("www.acme.example").serve("/jobs", jobs_json(1))
    assert "It is fetched when one is running" in words(add(boss, " http://www.acme.example/jobs "))
    assert (schedule.fetch_next(), schedule.fetch_next()) == (True, False)
    assert open_ids() == ["acme.example:1"]
    assert "1 created" in words(boss.get(url("runs")))
    assert "Working" in words(boss.get(LIST))


def test_names_that_are_made_up_differ_and_a_scheme_is_optional(boss):
    add(boss, "jobs.lever.co/acme")
    add(boss, "https://boards.greenhouse.io/Acme")
    assert dict(JobSource.objects.values_list("name", "address")) == {
        "acme": "https://jobs.lever.co/acme",
        "Acme-2": "https://boards.greenhouse.io/Acme",
    }


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({}, "Give the source an address, or a name"),
        ({"address": "file:///jobs.csv"}, "Only addresses that start with http"),
        ({"address": "http://10.0.0.1/jobs"}, "KINDRED_SOURCE_HOSTS"),
        ({"address": "http://feeds.example:port/"}, "no valid host and port"),
        ({"name": "TAKEN"}, "Another source has this name"),
        ({"name": "a:b"}, "letters and digits"),
        ({"name": "a", "map": "wage=Pay"}, "is not a field of jobs"),
        ({"name": "a", "secret_header": "Bearer abc"}, "a name, a colon and a value"),
        ({"name": "a", "lifetime_days": 0}, "a day or more"),
    ],
)
def test_a_bad_source_is_refused(boss, fields, said):
    JobSource.objects.create(name="taken")
    assert said in words(add(boss, **fields))
    assert JobSource.objects.count() == 1


def test_the_mapping_is_stored_and_shown_again(boss):
    add(boss, name="Acme", map="title=Job name\r\nid=Ref", set="company=Acme", date_order="dmy")
    mapping = {"columns": {"title": "Job name", "id": "Ref"}, "values": {"company": "Acme"}, "date_order": "dmy"}
    assert boss.post(url("change"), form_on(boss.get(url("change")))).status_code == 302
    assert JobSource.objects.get().mapping == mapping


def test_failures_back_off_up_to_the_schedule_and_success_returns_to_it(fetch, server):
    waits = []
    for answer in [reply(status=404)] * 5 + [jobs_json(1), reply(status=404)]:
        fetch(server.serve("/feed", answer))
        waits.append(minutes_to_next_fetch())
    assert waits == [5, 10, 20, 40, 60, 60, 5]


def test_a_source_with_no_schedule_is_fetched_only_when_asked(boss, fetch, server):
    fetch(server.serve("/feed", jobs_json(1)), minutes=0)
    assert not schedule.fetch_next()
    boss.post(url("fetch"))
    assert (schedule.fetch_next(), schedule.fetch_next()) == (True, False)


def test_a_request_that_comes_during_a_fetch_is_not_lost(fetch, server, monkeypatch):
    monkeypatch.setattr("ingest.loading.link_duplicates", lambda: schedule.request_fetch(JobSource.objects.get()))
    fetch(server.serve("/feed", reply(jobs_json(1), ETag='"1"')))
    assert JobSource.objects.due().get().validators == {}


def test_the_dashboard_warns_of_a_failure_until_it_passes(boss, fetch, server):
    fetch(server.serve("/feed", reply(status=404), reply(status=404), jobs_json(1)))
    fetch()
    said = words(boss.get("/admin/"))
    assert "The source “acme” failed. The server answered 404" in said
    assert "2 times in a row" in said
    assert "acme" not in words(staff("view_job").get("/admin/"))
    fetch()
    assert "The source “acme”" not in words(boss.get("/admin/"))


def test_the_dashboard_warns_of_a_source_that_is_overdue_or_quiet(fetch, server, monkeypatch):
    def dashboard():
        return words(staff("all").get("/admin/"))

    fetch(server.serve("/feed", jobs_json(1)))
    set_clock(monkeypatch, timezone.now() + timedelta(days=13))
    assert "is not being fetched" in dashboard()
    fetch()
    assert "The source “acme”" not in dashboard()
    set_clock(monkeypatch, timezone.now() + timedelta(days=2))
    fetch()
    assert "has gone quiet" in dashboard()
    JobSource.objects.update(quiet_days=0)
    assert "The source “acme”" not in dashboard()


def test_an_admin_accepts_a_shrunken_feed_only_for_the_run_that_they_saw(boss, fetch, server, open_ids):
    fetch(server.serve("/feed", jobs_json(1, 2, 3), jobs_json(1)))
    earlier, latest = fetch(), fetch()
    assert "needs a look" in words(boss.get("/admin/"))
    assert "close what it lacks" in words(boss.get(url("runs")))
    assert "there has been another run" in words(boss.post(url("fetch"), {"accept": earlier.pk}, follow=True))
    assert not schedule.fetch_next()
    boss.post(url("fetch"), {"accept": latest.pk})
    assert (schedule.fetch_next(), open_ids()) == (True, ["acme:1"])


def test_the_sweep_fails_a_run_that_lost_its_process():
    run = Run.objects.create(source=JobSource.objects.create(name="acme"))
    schedule.sweep()
    run.refresh_from_db()
    assert (run.status, run.message[:18]) == ("failed", "It was interrupted")


def test_deleting_a_source_closes_its_jobs_and_adding_it_again_reopens_them(boss, fetch, server, ingest, open_ids):
    address = server.serve("/feed", jobs_json(1, 2))
    fetch(address)
    deletion = url("delete")
    ingest("jobs", "id,title\n1,Vet\n", "--source", "other")
    assert "Its open jobs (2) are closed" in words(boss.get(deletion))
    boss.post(deletion, {"post": "yes"})
    schedule.sweep()
    assert open_ids() == ["other:1"]
    assert "2 reopened" in fetch(address).message


def test_a_file_that_is_sent_from_a_sources_page_is_its_whole_feed_and_its_run(boss, ingest, open_ids):
    ingest("jobs", "id,title\n1,Vet\n2,Cook\n", "--source", "Elm Care")
    [link] = html.fromstring(boss.get(url("runs")).text).xpath("//a[contains(., 'Upload a file')]/@href")
    file = SimpleUploadedFile("jobs.csv", b"id,title\n1,Vet\n")
    preview = boss.post(link, form_on(boss.get(link)) | {"file": file}).url
    boss.post(preview, form_on(boss.get(preview)) | {"_load": ""})
    uploads.load_next()
    assert open_ids() == ["Elm Care:1"]
    assert "1 unchanged, 1 closed" in words(boss.get(url("runs")))


def test_the_list_of_jobs_filters_by_source(boss, ingest):
    ingest("jobs", "id,title\n1,Farrier\n", "--source", "a")
    ingest("jobs", "id,title\n1,Thatcher\n")
    said = words(boss.get("/admin/jobs/job/?source=a"))
    assert ("Farrier" in said, "Thatcher" in said) == (True, False)


def test_running_a_source_needs_the_right_to_load_jobs():
    JobSource.objects.create(name="acme", address="https://feeds.example/")
    rights = ("add_jobsource", "change_jobsource", "delete_jobsource")
    for client, allowed in ((staff(*rights), False), (staff(*rights, "add_job", "change_job"), True)):
        statuses = [client.get(ADD), client.get(url("delete")), client.post(url("fetch"))]
        assert [page.status_code != 403 for page in statuses] == [allowed] * 3
    seen = staff("view_jobsource").get(url("change"), follow=True)
    assert (seen.redirect_chain[-1][0], "Fetch now" in seen.text) == (url("runs"), False)
    assert staff("view_job").get(url("runs")).status_code == 403
