"""Saying what one wants, and what one does not, through the pages."""

import re

import pytest
from django.contrib.auth import get_user
from playwright.sync_api import expect

from accounts.models import User
from tests.support.market import AGENCY_SKILLS, BOOKS, DRIVING, LEADING, SOFT, fill_market, lines_of, teach
from tests.support.site import EMAIL, PASSWORD, listed, make_member, sign_in, words

WORK = "/onboarding/work/"


@pytest.fixture
def market(api):
    fill_market(api)


def member(api, client, skills):
    user = make_member(api, skills=skills)
    client.force_login(user)
    return user


def test_the_title_typed_in_onboarding_is_kept_through_signing_up_and_can_be_dropped(api, market, client):
    teach(api)
    client.post("/onboarding/", {"job_title": "forklift driver"})
    for skill in DRIVING:
        client.post("/onboarding/", {"tap": skill})
    assert lines_of(listed(client.get("/matches/"))) == ["fork"] * 10

    client.post("/accounts/signup/", {"email": EMAIL, "password1": PASSWORD})
    assert re.search(r'value="forklift driver"[^>]* checked', client.get(WORK).text)
    assert lines_of(listed(client.post(WORK, {"skip": ""}, follow=True))) == ["fork"] * 10

    client.post("/onboarding/", {"drop_title": "forklift driver"})
    assert set(lines_of(listed(client.get("/")))) == {"van"}


def test_the_form_starts_from_what_the_skills_suggest_and_stores_none_of_it_unasked(api, market, client):
    teach(api)
    user = member(api, client, LEADING)

    text = client.get(WORK).text

    assert re.search(r'value="manager" selected', text)
    assert re.search(r'name="titles" value="Engineering Manager"(?![^>]*checked)', text)
    assert re.search(r'name="salary_period"[^>]*>\s*<option value="year"', text)
    client.post(WORK, {"skip": ""})
    assert api.get(f"users/{user.ref}/")["level"] == ""
    assert not re.search(r'value="manager" selected', client.get(WORK).text)


def test_jobs_that_miss_something_follow_under_a_line_that_says_what(api, market, client):
    member(api, client, BOOKS)
    choices = {"employment_type": "Part Time", "salary_min": "24000", "salary_period": "year"}

    page = client.post(WORK, choices, follow=True)

    above, line, below = words(page).partition("The jobs below differ in pay or kind of work.")
    assert line
    assert sorted(listed(page)[:4]) == [f"part/{n}" for n in range(4, 8)]
    assert above.count("As you asked: Part Time, enough pay") == 4
    assert "Not your kind of work (Full Time)" in below
    assert "From USD 24,000 a year · Part Time" in below


@pytest.mark.parametrize(
    ("typed", "places", "unknown"),
    [
        ("Leeds, Cardiff", ["Leeds", "Cardiff"], []),
        ("Leeds, UK; Austin, TX, York", ["Leeds, UK", "Austin, TX", "York"], []),
        ("53.8,-1.55", ["53.8,-1.55"], []),
        ("Leeds, Qwxzton", ["Leeds", "Qwxzton"], ["Qwxzton"]),
    ],
)
def test_typed_places_are_parted_and_an_unknown_one_is_pointed_out(api, ada, client, typed, places, unknown):
    page = client.post(WORK, {"elsewhere": typed}, follow=True)

    assert get_user(client).locations == places
    assert re.findall("“([^”]*)” is no place that we know", words(page)) == unknown


def test_typed_skills_are_parted_unless_a_name_holds_the_comma(api, board, client):
    api.post("skills/", {"name": "Health, Safety and Environment"})
    user = member(api, client, [])

    for typed in ("wound care, triage", "health, safety and environment", "Office (Word, Excel)"):
        client.post("/onboarding/", {"add": typed})

    expected = ["Wound Care", "Triage", "Health, Safety and Environment", "Office (Word, Excel)"]
    assert api.get(f"users/{user.ref}/")["skills"] == expected


def test_preferences_and_reasons_are_in_the_download_and_go_with_erasure(api, ada, client):
    client.post(WORK, {"other_title": "Nurse, Midwife", "level": "senior", "workplace": "remote", "radius_km": "50"})
    client.post("/job/dismiss/chef/1/", {"reason": "employer"})

    data = client.get("/accounts/download/").json()

    stated = {"titles": ["Nurse", "Midwife"], "level": "senior", "workplaces": ["remote"], "radius_km": 50}
    assert (stated | {"hidden_companies": ["Chef House 1"]}).items() <= data.items()
    assert data["events"][0]["reason"] == "employer"
    api.ok("DELETE", f"users/{ada.ref}/")
    api.post("users/", {"id": ada.ref}, readmit="true")
    assert (api.get(f"users/{ada.ref}/")["titles"], User.objects.get(ref=ada.ref).events.count()) == ([], 0)


def test_a_hidden_employer_is_shown_again_from_the_form(api, market, client):
    member(api, client, AGENCY_SKILLS)
    assert client.post("/job/dismiss/royal/0/", {"reason": "boredom"}).status_code == 400
    assert "Why not?" in words(client.post("/job/dismiss/royal/0/", {"next": "/"}, follow=True))
    client.post("/job/dismiss/royal/0/", {"reason": "employer"})
    assert "royal" not in lines_of(listed(client.get("/")))
    assert re.search(r'value="Royal Agency"[^>]* checked', client.get(WORK).text)

    assert "royal" in lines_of(listed(client.post(WORK, {}, follow=True)))


def test_not_interested_asks_why_and_can_be_undone_from_my_jobs(api, market, page):
    make_member(api, skills=AGENCY_SKILLS)
    sign_in(page)
    card = page.locator(".job", has_text="Royal Agency").first

    card.get_by_role("button", name="Not interested").click()
    card.get_by_role("button", name="This employer").click()

    expect(card).to_contain_text("So are the other jobs of Royal Agency.")
    expect(card.get_by_role("button", name="Undo")).to_be_focused()
    page.reload()
    expect(page.locator("#recommended")).not_to_contain_text("Royal Agency")
    page.goto("/my-jobs/hidden/")
    page.get_by_role("button", name="Undo").click()
    page.get_by_role("button", name="Not interested").wait_for()
    page.goto("/")
    expect(page.locator("#recommended")).to_contain_text("Royal Agency")


def test_the_inspector_explains_each_rule(api, market, client):
    api.post(
        "users/", {"id": "ann", "skills": SOFT, "location": ["Leeds", "York"], "hidden_companies": ["Boss Firm 0"]}
    )
    client.force_login(User.objects.create_superuser("root@example.org", PASSWORD))

    def verdict(job):
        return words(client.get("/admin/builds/recommender/inspector/", {"user": "ann", "job": job}))

    assert "The user has hidden its employer." in verdict("boss/0")
    assert "It follows the jobs that fit, and the user is told: Not near your places." in verdict("boss/1")
    assert "It was moved down for variety" in verdict("royal/2")
    assert "outside their line of work" in verdict("van/0")


@pytest.mark.parametrize(
    ("filters", "passes"),
    [
        ({"near": "York"}, False),
        ({"near": "York", "radius_km": 50}, True),
        ({"near": "91,0"}, False),
        ({"level": "entry"}, False),
        ({"workplace": "remote"}, False),
        ({"company": "boss firm 0", "level": "manager"}, True),
    ],
)
def test_the_inspector_takes_the_filters_of_a_list(api, market, client, filters, passes):
    api.post("users/", {"id": "ann", "skills": SOFT})
    client.force_login(User.objects.create_superuser("root@example.org", PASSWORD))

    page = words(client.get("/admin/builds/recommender/inspector/", {"user": "ann", "job": "boss/0", **filters}))

    assert ("Ranked" in page, "Filtered out." in page) == (passes, not passes)


def test_going_back_and_saving_again_keeps_a_typed_place(api, market, page):
    user = make_member(api, skills=BOOKS)
    sign_in(page)
    page.goto(WORK)
    page.get_by_label("Somewhere else").fill("Leeds")
    page.get_by_role("button", name="See my jobs").click()
    page.wait_for_url("/")

    page.go_back()
    page.get_by_label("Hybrid").check()
    page.get_by_role("button", name="See my jobs").click()
    page.wait_for_url("/")

    user.refresh_from_db()
    assert (user.locations, user.workplaces) == (["Leeds"], ["hybrid"])


def test_titles_typed_together_in_onboarding_are_parted(api, market, client):
    user = member(api, client, BOOKS)

    client.post("/onboarding/", {"job_title": "cashier, forklift driver"})

    user.refresh_from_db()
    assert user.titles == ["cashier", "forklift driver"]


def test_a_wanted_title_is_not_suggested_again(api, client):
    api.post("jobs/", [{"id": f"j{n}", "title": "Senior Accountant", "company": f"Firm {n}"} for n in range(3)])
    user = member(api, client, BOOKS)
    api.post("users/", {"id": user.ref, "titles": ["senior accountant"], "level": "senior"})

    assert re.findall(r'name="titles" value="(.*?)"', client.get(WORK).text) == ["senior accountant"]


def test_the_form_promises_no_order_with_personalisation_off(api, market, client):
    member(api, client, BOOKS)
    assert "lead your list" in words(client.get(WORK))

    client.post("/accounts/personalise/", {})

    page = words(client.get(WORK))
    assert "only hidden employers change your list" in page
    assert "lead your list" not in page


def reasons_offered(page):
    return re.findall(r'name="reason" value="(\w+)"', page.text)


@pytest.mark.parametrize(
    ("job", "profile", "offered"),
    [
        ({}, {}, ["employer", "kind", "level", "place", "pay"]),
        ({"workplace": "remote"}, {}, ["employer", "kind", "level", "pay"]),
        ({"currency": "EUR"}, {}, ["employer", "kind", "level", "place"]),
        ({}, {"level": "senior"}, ["employer", "kind", "place", "pay"]),
        ({}, {"personalise": False}, ["employer"]),
    ],
)
def test_only_reasons_that_change_the_list_are_offered(api, client, job, profile, offered):
    pay = {"salary_min": 40_000, "salary_period": "year"}
    api.post("jobs/", {"id": "j", "title": "Senior Clerk", "company": "Acme", "location": "Leeds", **pay, **job})
    api.post("users/", {"id": member(api, client, BOOKS).ref, **profile})

    assert reasons_offered(client.post("/job/dismiss/j/", {"next": "/"}, follow=True)) == offered
    assert reasons_offered(client.get("/my-jobs/hidden/")) == offered
    assert reasons_offered(client.get("/jobs/j/")) == offered


def test_an_employer_that_was_shown_again_is_not_called_hidden_and_can_be_hidden_again(api, market, client):
    member(api, client, AGENCY_SKILLS)
    claim = "So are the other jobs of Royal Agency."
    client.post("/job/dismiss/royal/0/", {"reason": "employer"})
    client.post(WORK, {}, follow=True)

    hidden = client.get("/my-jobs/hidden/")
    assert claim not in words(hidden)
    assert "employer" in reasons_offered(hidden)

    page = client.post("/job/dismiss/royal/0/", {"reason": "employer", "next": "/"}, follow=True)
    assert claim in words(page)
    assert "royal" not in lines_of(listed(page))
