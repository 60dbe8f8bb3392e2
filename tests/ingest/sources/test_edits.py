"""What an admin does to a source's job outlasts its runs."""

import pytest

from jobs.feed import JobFeed
from jobs.models import Job
from jobs.records import job_records
from tests.support.feeds import jobs_json
from tests.support.forms import form_on
from tests.support.traffic import staff


class Admin:
    def __init__(self):
        self.client = staff("all")

    def edit(self, ref, **changes):
        page = f"/admin/jobs/job/{Job.objects.get(ref=ref).pk}/change/"
        assert self.client.post(page, form_on(self.client.get(page)) | changes).status_code == 302
        return self.client.get(page).text

    def act(self, action, ref):
        chosen = {"action": action, "_selected_action": Job.objects.get(ref=ref).pk, "post": "yes"}
        assert self.client.post("/admin/jobs/job/", chosen).status_code == 302


@pytest.fixture
def admin(db):
    return Admin()


@pytest.fixture
def run(fetch, server):
    def with_feed(*ids, **fields):
        return fetch(server.serve("/feed", jobs_json(*ids, **fields)))

    with_feed(1, 2, 3, company="Acme", skills=["Baking"], salary_min=100, salary_max=200, description="One.\n\nTwo.")
    return with_feed


def stored(*names, ref="acme:1"):
    record = job_records([Job.objects.get(ref=ref)])[0]
    return [record[name] for name in names]


def test_edited_fields_stay_and_the_others_follow_the_feed(admin, run):
    page = admin.edit("acme:1", title="Baker", skills="Pastry")
    assert "later loads leave them alone: skills, title." in page
    last = run(1, 2, 3, company="Acme Group", skills=["Baking", "Icing"], description="New.")
    assert stored("title", "skills", "company", "description") == ["Baker", ["Pastry"], "Acme Group", "New."]
    assert "Jobs that keep an admin's edits: 1." in last.message
    assert "3 unchanged" in run(1, 2, 3, skills=["Baking", "Icing"]).message


def test_pay_is_kept_as_a_whole(admin, run):
    admin.edit("acme:1", salary_max="150")
    run(1, 2, 3, salary_min=500, salary_max=600, salary_period="day")
    assert stored("salary_min", "salary_max", "salary_period") == [100, 150, "month"]


@pytest.mark.parametrize("by_form", [True, False])
def test_a_closed_job_stays_closed_even_if_the_feed_drops_it_and_brings_it_back(admin, run, open_ids, by_form):
    admin.edit("acme:1", status="closed") if by_form else admin.act("close", "acme:1")
    for ids in ((1, 2, 3), (2, 3), (1, 2, 3)):
        run(*ids, status="open")
        assert open_ids() == ["acme:2", "acme:3"]


def test_a_job_that_is_closed_while_a_run_withdraws_it_stays_closed(admin, run, open_ids):
    feed = JobFeed("acme").feed
    assert "1" in feed.listed()
    admin.act("close", "acme:1")
    feed.withdraw(["1"])
    run(1, 2, 3)
    assert open_ids() == ["acme:2", "acme:3"]


def test_an_edited_job_still_closes_when_the_feed_drops_it(admin, run, open_ids):
    admin.edit("acme:1", title="Baker", status="closed")
    admin.edit("acme:1", status="open")
    run(2, 3)
    assert open_ids() == ["acme:2", "acme:3"]


def test_a_reopened_job_stays_open_until_the_feed_has_it_and_drops_it_again(admin, run, open_ids):
    run(2, 3)
    admin.edit("acme:1", status="open")
    run(2, 3)
    assert "acme:1" in open_ids()
    run(1, 2, 3)
    run(2, 3)
    assert "acme:1" not in open_ids()


def test_a_deleted_job_does_not_come_back(admin, run, open_ids):
    admin.act("delete_selected", "acme:1")
    assert (run(1, 2, 3).status, open_ids()) == ("done", ["acme:2", "acme:3"])


def test_a_job_can_be_handed_back_to_its_feed(admin, run):
    admin.edit("acme:1", title="Baker", status="closed")
    admin.act("follow_feed", "acme:1")
    run(1, 2, 3)
    assert stored("title", "status") == ["Post 1", "open"]


def test_edits_outlast_files_with_no_source_but_not_the_api(admin, ingest, api):
    ingest("jobs", "id,title\n1,Vet\n")
    admin.edit("1", title="Surgeon")
    ingest("jobs", "id,title\n1,Vet\n")
    assert stored("title", ref="1") == ["Surgeon"]
    api.post("jobs/", {"id": "1", "title": "Nurse"})
    assert stored("title", ref="1") == ["Nurse"]
