from jobs.models import Application, Event, Job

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
    monkeypatch.setattr("accounts.admin.lists.MOST_COUNTED", 73)
    api.post("events/", [{"user": "ann", "kind": "search", "query": f"cook {n}"} for n in range(80)])

    assert "73+ results" in admin_client.get("/admin/jobs/event/").text


def test_host_with_an_underscore_is_taken_by_the_api_and_the_admin(admin_client, api):
    url = "https://my_firm.example.com/j/1"
    api.post("jobs/", {"id": "j1", "title": "Cook", "url": url})

    admin_client.post(f"/admin/jobs/job/{Job.objects.get().pk}/change/", FORM | {"title": "Chef", "url": url})

    assert (Job.objects.get().title, Job.objects.get().url) == ("Chef", url)
