import json
import re
from urllib.parse import quote

import pytest
from django.test import Client

from jobs.models import Delivery, Event, Job
from recommender.experiments.models import Impression
from skills import vocabulary
from skills.models import Skill
from tests.support.api import ago
from tests.support.site import EMAIL, events_of, listed, make_member, words


def posting(reply):
    found = re.search(r'<script type="application/ld\+json">(.*?)</script>', reply.text, re.DOTALL)
    return found and json.loads(found[1])


def test_the_page_splits_the_skills_and_offers_similar_jobs(ada, client):
    Skill.objects.filter(name="Triage").update(status=Skill.Status.HIDDEN)
    vocabulary.changed()
    reply = client.get("/jobs/nurse/0/")
    have_and_lack = "Skills you have Wound Care Phlebotomy Patient Care First Aid Skills you have not listed Care Plans"
    assert have_and_lack in words(reply)
    assert sorted(listed(reply)[:3]) == ["nurse/1", "nurse/2", "nurse/3"]


@pytest.mark.parametrize("ref", ["007", "ats:2024/17", "a b?c#d%2F", "/lead//trail/", "save/x", "日本"])
def test_any_id_has_a_page_and_can_be_saved(api, ada, client, ref):
    api.post("jobs/", {"id": ref, "title": "Odd one"})
    page = client.get(Job.objects.get(ref=ref).get_absolute_url())
    client.post(re.search(r'formaction="(/job/save/[^"]+)"', page.text)[1])
    assert events_of(ada) == [("view", ref), ("save", ref)]


def test_unknown_and_deleted_jobs_are_not_found(api, board, client):
    api.ok("DELETE", "jobs/chef/0/")
    assert {client.get(f"/jobs/{quote(ref)}/").status_code for ref in ("none", "chef/0", "a\0b")} == {404}


def test_pay_is_written_as_an_advert_would(api, client):
    told = {(219.75, 224): "$219.75–224.00", (3000, 3000): "$3,000", (0, 900): "Up to $900", (900, 0): "From $900"}
    for (low, high), pay in told.items():
        api.post("jobs/", {"id": "j", "title": "Porter", "salary_min": low, "salary_max": high})
        assert f"Porter {pay} a month" in words(client.get("/jobs/j/"))


def test_the_page_says_when_the_job_was_posted(api, client):
    for posted_at, told in ((ago(days=3), "3 days ago"), ("2020-03-01", "1 Mar 2020")):
        api.post("jobs/", {"id": "j", "title": "Porter", "posted_at": posted_at})
        assert f"Posted {told}" in words(client.get("/jobs/j/"))


def test_the_page_carries_a_job_posting(api, client, settings):
    settings.KINDRED_CURRENCY = "SGD"
    title = "Cook </script><script>alert(1)</script>"
    job = {"company": "Inn", "location": "York", "employment_type": ["Part-time"], "expires_at": "2999-01-01"}
    api.post("jobs/", {"id": "j", "title": title, "salary_min": 12.5, "salary_period": "hour", **job})
    reply = client.get("/jobs/j/?list=x")
    data = posting(reply)
    assert (data["@type"], data["title"], data["url"]) == ("JobPosting", title, "http://testserver/jobs/j/")
    assert (data["employmentType"], data["validThrough"]) == (["PART_TIME"], "2999-01-01T23:59:59+00:00")
    assert data["baseSalary"]["value"] == {"@type": "QuantitativeValue", "unitText": "HOUR", "minValue": 12.5}
    assert "From SGD 12.50 an hour" in words(reply)
    assert "<script>alert" not in reply.text


def test_a_closed_job_says_so_offers_open_ones_and_takes_no_application(api, ada, client):
    api.post("jobs/", {"id": "nurse/0", "status": "closed"})
    reply = client.get("/jobs/nurse/0/")
    assert "has closed" in words(reply)
    assert (posting(reply), listed(reply)[0][:6], "/job/apply/" in reply.text) == (None, "nurse/", False)
    assert "no application was sent" in words(client.post("/job/apply/nurse/0/", follow=True))
    assert events_of(ada, "apply") == []


def test_a_view_and_an_application_are_tied_to_their_list_without_script(ada, client):
    link = re.search(r'class="cover" href="([^"]+)"', client.get("/").text)[1]
    issued = Impression.objects.get().list_id
    form = re.search(r'action="(/job/apply/[^"]+)">(.*?)</form>', client.get(link).text, re.DOTALL)
    client.post(form[1], dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form[2])))
    assert list(Event.objects.order_by("pk").values_list("kind", "list_id")) == [("view", issued), ("apply", issued)]


@pytest.mark.parametrize(
    "headers",
    [
        {"Sec-Purpose": "prefetch;prerender"},
        {"Purpose": "prefetch"},
        {"Cache-Control": "max-age=0"},
        {"User-Agent": "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"},
    ],
)
def test_prefetches_reloads_and_crawlers_are_not_interest(ada, client, headers):
    assert client.get("/jobs/nurse/0/", headers=headers).status_code == 200
    client.get("/jobs/", {"q": "nurse"}, headers=headers)
    client.head("/jobs/nurse/0/")
    assert events_of(ada) == []


def test_a_list_that_a_crawler_fetched_is_not_recorded_as_shown(board, client):
    for address in ("/", "/matches/", "/jobs/nurse/0/"):
        assert listed(client.get(address, headers={"User-Agent": "Mozilla/5.0 (compatible; bingbot/2.0)"}))
    assert not Impression.objects.exists()


def test_opening_a_job_again_is_one_view(ada, client):
    for _ in range(3):
        client.get("/jobs/nurse/0/")
    assert events_of(ada) == [("view", "nurse/0")]


def test_saving_twice_saves_once_and_can_be_undone(ada, client):
    for action, ref in [("save", "chef/0"), ("save", "chef/0"), ("save", "chef/1"), ("unsave", "chef/2")]:
        client.post(f"/job/{action}/{ref}/")
    assert events_of(ada) == [("save", "chef/0"), ("save", "chef/1")]
    assert listed(client.get("/my-jobs/")) == ["chef/1", "chef/0"]
    client.post("/job/unsave/chef/1/")
    assert listed(client.get("/my-jobs/")) == ["chef/0"]


def test_without_script_a_dismissal_returns_with_a_way_to_undo(ada, client):
    top = listed(client.get("/"))[0]
    reply = client.post(f"/job/dismiss/{top}/", {"next": "/"}, follow=True)
    assert top not in listed(reply)
    assert f'action="/job/undismiss/{top}/"' in reply.text
    assert listed(client.get("/my-jobs/hidden/")) == [top]
    assert top in listed(client.post(f"/job/undismiss/{top}/", {"next": "/"}, follow=True))


@pytest.mark.parametrize("back", ["https://example.org/", "//example.org", "/\\example.org", "account", "/a\nb"])
def test_an_action_returns_only_to_this_site(ada, client, back):
    assert client.post("/job/save/chef/0/", {"next": back}).url == "/jobs/chef/0/"


def test_a_stranger_signs_in_and_returns_to_the_job(board, client):
    reply = client.post("/job/apply/chef/0/", {"next": "/jobs/chef/0/"})
    assert reply.url == "/accounts/login/?next=/jobs/chef/0/"
    assert not Event.objects.exists()


@pytest.mark.parametrize(
    ("job", "has_mail", "route", "promise"),
    [
        ({"apply_email": "hr@example.org", "url": "https://example.org/j"}, True, "mail", "emailed to the employer"),
        ({"apply_email": "hr@example.org", "url": "https://example.org/j"}, False, "link", "site, example.org"),
        ({"apply_email": "hr@example.org"}, False, "staff", "goes to the staff of Kindred"),
        ({}, True, "staff", "goes to the staff of Kindred"),
    ],
)
def test_the_page_says_where_an_application_goes_and_a_double_click_applies_once(
    api, ada, client, settings, job, has_mail, route, promise
):
    settings.KINDRED_HAS_MAIL = has_mail
    api.post("jobs/", {"id": "j", "title": "Porter", **job})
    assert promise in words(client.get("/jobs/j/"))
    onward = {client.post("/job/apply/j/").url for _ in range(2)}
    assert onward == {job["url"] if route == "link" else "/jobs/j/"}
    assert events_of(ada, "apply") == [("apply", "j")]
    assert Delivery.objects.get().route == route
    assert ('href="https://example.org/j"' in client.get("/my-jobs/applied/").text) == (route == "link")


def test_a_note_that_is_too_long_is_handed_back(ada, client):
    reply = client.post("/job/apply/nurse/0/", {"note": "word " * 1200})
    assert "at most 5000 characters" in words(reply)
    assert "word " * 1199 in reply.text
    assert events_of(ada) == []


def test_applications_show_a_hire_a_closure_and_a_removal(api, ada, client):
    for n in range(3):
        client.post(f"/job/apply/nurse/{n}/")
    api.post("events/", {"user": ada.ref, "kind": "hire", "job": "nurse/0"})
    api.post("jobs/", {"id": "nurse/1", "status": "closed"})
    api.ok("DELETE", "jobs/nurse/2/")
    assert re.search("since been removed.*Nurse 1.*Closed.*Nurse 0.*Hired", words(client.get("/my-jobs/applied/")))


def test_a_visitor_changes_only_what_is_theirs(api, ada, client):
    bob = make_member(api, "bob@example.org")
    before = api.get("jobs/nurse/0/"), api.get(f"users/{bob.ref}/"), list(Skill.objects.values())
    forged = {"user": bob.ref, "id": bob.ref, "kind": "hire", "at": "2001-01-01", "title": "Mine", "status": "closed"}
    for address in ("/job/save/nurse/0/", "/job/apply/nurse/0/", "/onboarding/work/", "/accounts/personalise/"):
        assert client.post(address, forged).status_code == 302
    client.post("/onboarding/", forged | {"drop": "Triage"})
    assert [client.post(address, forged).status_code for address in ("/job/hire/nurse/0/", "/jobs/nurse/0/")] == [
        404,
        405,
    ]
    assert (api.get("jobs/nurse/0/"), api.get(f"users/{bob.ref}/"), list(Skill.objects.values())) == before
    assert {(event.user.email, event.kind, event.at.year > 2001) for event in Event.objects.all()} == {
        (EMAIL, "save", True),
        (EMAIL, "apply", True),
    }


def test_another_site_cannot_act_for_a_user(ada):
    client = Client(enforce_csrf_checks=True)
    client.force_login(ada)
    assert "form has expired" in words(client.post("/job/apply/nurse/0/"))
    assert client.get("/job/apply/nurse/0/").status_code == 405
    assert events_of(ada) == []
