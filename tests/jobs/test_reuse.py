"""A job that takes a deleted job's id starts clean."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from jobs.models import Event, Job
from jobs.records import delete_job, save_jobs
from projects.models import Star
from recommender.training.rebuild import rebuild
from tests.support.api import Api, ago
from tests.support.forms import form_on
from tests.support.site import make_member, words

ACTS = {"ann": "apply", "bea": "save", "cat": "dismiss", "dee": "hire", "eve": "view"}


def events_on(ref):
    return sorted(Event.objects.filter(job__ref=ref).values_list("user__ref", "kind"))


def replace(api, ref="J2"):
    api.ok("DELETE", f"jobs/{ref}/")
    assert api.post("jobs/", {"id": ref, "title": "Porter"})["created"] == 1


@pytest.fixture(autouse=True)
def _cook(api):
    api.post("jobs/", {"id": "J2", "title": "Cook"})


@pytest.mark.parametrize("way", ["admin", "api"])
def test_the_new_job_inherits_nothing_and_takes_the_same_acts_again(api, admin_client, way):
    acts = [{"user": user, "kind": kind, "job": "J2"} for user, kind in ACTS.items()]
    api.post("events/", acts)
    rebuild("jobs")

    if way == "admin":
        admin_client.post(f"/admin/jobs/job/{Job.objects.get().pk}/delete/", {"post": "yes"})
        form = form_on(admin_client.get("/admin/jobs/job/add/"))
        admin_client.post("/admin/jobs/job/add/", form | {"ref": "J2", "title": "Porter"})
    else:
        replace(api)

    assert events_on("J2") == []
    assert [api.ids("jobs", user=user) for user in ACTS] == [["J2"]] * 5
    assert api.get("events/", user="ann")["results"][0]["job"].startswith("J2~deleted-")
    assert api.post("events/", acts)["created"] == 5
    assert (events_on("J2"), Event.objects.count()) == (sorted(ACTS.items()), 10)


def test_an_applicant_sees_the_old_application_as_removed_and_can_apply_again(api, client):
    client.force_login(make_member(api))
    client.post("/job/apply/J2/", {"note": "I cook"})
    replace(api)

    client.post("/job/apply/J2/", {"note": "I carry"})

    notes = Event.objects.filter(kind="apply").values_list("job__title", "delivery__note")
    assert sorted(notes) == [("", "I cook"), ("Porter", "I carry")]
    assert "A job that has since been removed" in words(client.get("/my-jobs/applied/"))


@pytest.mark.parametrize(
    "mark", [{"at": ago(days=2)}, {"at": ago(days=2)[:10]}, {"id": "7"}], ids=["time", "day", "id"]
)
def test_a_log_that_is_loaded_again_stays_with_the_deleted_job(api, mark):
    log = [{"user": user, "kind": kind, "job": "J2", **mark} for user, kind in ACTS.items()]
    api.post("events/", log)

    for _ in range(2):
        replace(api)
        assert api.post("events/", log)["unchanged"] == 5

    assert (events_on("J2"), Event.objects.count()) == ([], 5)


def test_a_late_event_goes_to_the_job_that_had_the_id_at_the_time(api):
    api.ok("PATCH", "jobs/J2/", {"status": "closed"})
    hired_at = ago(seconds=0)
    replace(api)

    late = {"user": "ann", "kind": "hire", "job": "J2", "at": hired_at}
    api.post("events/", [late, {"user": "bea", "kind": "apply", "job": "J2", "at": ago(seconds=0)}])

    assert sorted(Event.objects.values_list("user__ref", "job__title")) == [("ann", ""), ("bea", "Porter")]


def test_the_longest_id_can_be_used_again(api):
    api.post("jobs/", {"id": "x" * 200, "title": "Cook"})

    replace(api, "x" * 200)

    assert len(Job.objects.get(status="deleted").ref) == 200


def test_writes_that_were_overtaken_by_a_deletion_change_nothing(api):
    cook = Job.objects.get()
    api.ok("DELETE", "jobs/J2/")
    save_jobs([{"id": "J2", "status": "closed"}])
    assert not Job.objects.existing().exists()

    api.post("jobs/", {"id": "J2", "title": "Porter"})
    delete_job(cook)

    assert api.get("jobs/J2/")["title"] == "Porter"


def test_parallel_requests_for_the_id_make_one_job(transactional_db, api):
    api.post("events/", {"user": "ann", "kind": "apply", "job": "J2"})
    api.ok("DELETE", "jobs/J2/")
    start = Barrier(4)

    def send(_):
        start.wait()
        try:
            return Api(api.key).post("jobs/", {"id": "J2", "title": "Porter"})["created"]
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(send, range(4))) == 1
    assert (Job.objects.count(), events_on("J2")) == (2, [])


def test_an_id_cannot_be_changed_to_a_deleted_jobs(api, admin_client):
    api.post("jobs/", {"id": "J3", "title": "Porter"})
    api.ok("DELETE", "jobs/J2/")
    address = f"/admin/jobs/job/{Job.objects.get(ref='J3').pk}/change/"

    admin_client.post(address, form_on(admin_client.get(address)) | {"ref": "J2", "title": "Head porter"})

    assert api.call("PATCH", "jobs/J3/", {"id": "J2"}).status_code == 400
    assert list(Job.objects.existing().values_list("ref", "title")) == [("J3", "Head porter")]


def test_a_project_that_takes_a_deleted_ones_id_has_none_of_its_stars(api, client):
    client.force_login(make_member(api))
    project = {"id": "P2", "access": "public", "name": "Adder"}
    api.post("projects/", project)
    client.post("/star-project/P2/", {"starred": "yes"})
    assert Star.objects.count() == 1

    api.ok("DELETE", "projects/P2/")
    api.post("projects/", project)

    assert not Star.objects.exists()
