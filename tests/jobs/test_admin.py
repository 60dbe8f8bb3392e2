from jobs.models import Application, Event, Job
from tests.support.forms import form_on

FORM = {
    "title": "Cook",
    "status": "open",
    "salary_period": "month",
    "posted_at_0": "2026-01-05",
    "posted_at_1": "09:00",
}


def test_job_is_added_and_edited_by_the_same_rules_as_the_api(admin_client, api):
    admin_client.post("/admin/jobs/job/add/", FORM | {"ref": "j1", "skills": "Baking\r\nFish, Shellfish"})
    assert api.get("jobs/j1/")["skills"] == ["Baking", "Fish, Shellfish"]
    address = f"/admin/jobs/job/{Job.objects.get().pk}/change/"

    assert "must be an http" in admin_client.post(address, FORM | {"url": "ftp://example.com"}).text
    admin_client.post(address, FORM | {"title": "Chef", "skills": "Baking"})

    assert [(job["title"], job["skills"]) for job in api.get("jobs/", q="chef")["results"]] == [("Chef", ["Baking"])]


def test_deleting_a_job_keeps_its_events(admin_client, api):
    api.post("jobs/", {"id": "j1", "title": "Cook"})
    api.post("events/", {"user": "ann", "kind": "view", "job": "j1"})

    admin_client.post(f"/admin/jobs/job/{Job.objects.get().pk}/delete/", {"post": "yes"})

    assert (Job.objects.get().status, Event.objects.count()) == ("deleted", 1)


def test_marking_an_applicant_as_hired_records_one_hire(admin_client, api):
    api.post("jobs/", {"id": "j1", "title": "Cook"})
    api.post("events/", {"user": "ann", "kind": "apply", "job": "j1"})

    for _ in range(2):
        admin_client.post(
            "/admin/jobs/application/", {"action": "mark_hired", "_selected_action": Application.objects.get().pk}
        )

    assert [event["kind"] for event in api.get("events/", user="ann")["results"]] == ["hire", "apply"]


def test_list_that_stops_counting_says_so(admin_client, api, monkeypatch):
    monkeypatch.setattr("core.admin.lists.MOST_COUNTED", 73)
    api.post("events/", [{"user": "ann", "kind": "search", "query": f"cook {n}"} for n in range(80)])

    assert "73+ results" in admin_client.get("/admin/jobs/event/").text


def test_host_with_an_underscore_is_taken_by_the_api_and_the_admin(admin_client, api):
    url = "https://my_firm.example.com/j/1"
    api.post("jobs/", {"id": "j1", "title": "Cook", "url": url})

    admin_client.post(f"/admin/jobs/job/{Job.objects.get().pk}/change/", FORM | {"title": "Chef", "url": url})

    assert (Job.objects.get().title, Job.objects.get().url) == ("Chef", url)


def test_what_a_feed_changed_while_the_form_was_open_stands(admin_client, api):
    job = {"id": "j1", "title": "Cook", "description": "One\nTwo", "skills": ["Baking", "Pastry"], "company": "Inn"}
    api.post("jobs/", job | {"expires_at": "2999-01-01T09:00:00Z"})
    address = f"/admin/jobs/job/{Job.objects.get().pk}/change/"
    form = form_on(admin_client.get(address))
    fed = {"status": "closed", "description": "Three", "skills": ["Grilling"], "salary_min": 9, "expires_at": None}
    api.ok("PATCH", "jobs/j1/", fed)

    refused = admin_client.post(address, form | {"title": "Chef", "company": "", "url": "nowhere"})
    admin_client.post(address, form_on(refused) | {"url": ""})

    expected = fed | {"title": "Chef", "company": ""}
    assert expected.items() <= api.get("jobs/j1/").items()


def test_a_new_job_may_take_the_id_of_a_deleted_one_but_not_of_a_stored_one(admin_client, api):
    api.post("jobs/", {"id": "j1", "title": "Porter"})
    assert "already exists" in admin_client.post("/admin/jobs/job/add/", FORM | {"ref": "j1"}).text
    assert api.get("jobs/j1/")["title"] == "Porter"

    api.ok("DELETE", "jobs/j1/")
    admin_client.post("/admin/jobs/job/add/", FORM | {"ref": "j1"})

    assert api.get("jobs/j1/")["title"] == "Cook"
