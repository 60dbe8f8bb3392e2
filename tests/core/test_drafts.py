"""What a person typed outlasts the end of their session."""

import pytest
from django.contrib.sessions.models import Session
from django.test import Client
from playwright.sync_api import expect

from jobs.models import Delivery, Job
from projects.models import Project
from recommender.experiments.models import Arm
from tests.support.forms import form_on
from tests.support.site import EMAIL, PASSWORD, fill_board, make_member, sign_in, words

NOTE = "Dear team,\nI am <keen> & ready."


def expire(page):
    Session.objects.all().delete()


def lose_cookies(page):
    page.context.clear_cookies()


def sign_in_again_elsewhere(page):
    expire(page)
    sign_in(page.context.new_page())


def go_on_signing_in(page, ending):
    if ending is not sign_in_again_elsewhere:
        expect(page.get_by_text("what you typed will still be there")).to_be_visible()
        page.get_by_label("Email").fill(EMAIL)
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_text("so this was not sent")).to_be_visible()


endings = pytest.mark.parametrize("ending", [expire, lose_cookies, sign_in_again_elsewhere])


@pytest.fixture
def member(api):
    fill_board(api)
    return make_member(api)


@endings
def test_an_applications_note_is_there_after_signing_in(page, member, ending):
    sign_in(page)
    page.goto("/jobs/nurse/0/")
    page.get_by_label("A note").fill(NOTE)
    ending(page)
    page.get_by_role("button", name="Apply").click()

    go_on_signing_in(page, ending)

    expect(page.get_by_label("A note")).to_have_value(NOTE)
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_text("You have applied")).to_be_visible()
    assert Delivery.objects.get().note == NOTE


@endings
def test_a_project_is_there_after_signing_in(page, member, ending):
    sign_in(page)
    page.goto("/new-project/")
    page.get_by_label("Only me").check()
    ending(page)
    with page.expect_response("**/new-project/?preview"):
        page.get_by_label("Description").fill("Two gates\nand a lamp")
    expect(page.get_by_role("alert")).to_be_hidden()
    page.get_by_role("button", name="Save").click()

    go_on_signing_in(page, ending)

    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Your project is saved.")).to_be_visible()
    assert Project.objects.values_list("description", "access").get() == ("Two gates\nand a lamp", "private")


def test_an_admins_form_is_there_after_signing_in(admin_client, admin_user):
    url = "/admin/jobs/job/add/"
    form = form_on(admin_client.get(url)) | {"title": "Cook", "description": "Long nights"}
    Session.objects.all().delete()
    admin_client.post(url, form)
    admin_client.force_login(admin_user)

    admin_client.post(url, form_on(admin_client.get(url)))

    assert Job.objects.values_list("title", "description").get() == ("Cook", "Long nights")
    assert "Long nights" not in admin_client.get(url).text


def test_a_password_is_never_kept(client, db):
    client.post("/admin/accounts/user/add/", {"email": "bo@example.org", "password1": "secret words"})

    assert client.session["drafts"]["/admin/accounts/user/add/"]["values"] == {"email": ["bo@example.org"]}


def test_another_site_cannot_fill_in_a_form(member):
    client = Client(enforce_csrf_checks=True)
    client.force_login(member)

    reply = client.post("/new-project/", {"name": "Planted"}, headers={"Origin": "https://elsewhere.example"})

    assert reply.status_code == 403
    assert "Planted" not in client.get("/new-project/").text


@pytest.mark.parametrize(("length", "stored"), [(5_000, 1), (5_001, 0)])
def test_a_line_break_in_a_note_counts_as_one_character(client, member, length, stored):
    client.force_login(member)
    note = ("x" * 99 + "\n") * 49

    client.post("/job/apply/nurse/0/", {"note": note.ljust(length, "y").replace("\n", "\r\n")})

    assert Delivery.objects.count() == stored


def test_a_draft_is_not_given_to_someone_else_who_signs_in(api, client, member):
    client.force_login(member)
    form = form_on(client.get("/new-project/")) | {"description": "My secret"}
    client.logout()
    client.post("/new-project/", form)

    client.force_login(make_member(api, "bo@example.org"))

    assert client.session["drafts"]
    assert "My secret" not in client.get("/new-project/").text


def test_two_tabs_each_keep_their_note(page, member):
    sign_in(page)
    tabs = [page, page.context.new_page()]
    for number, tab in enumerate(tabs):
        tab.goto(f"/jobs/nurse/{number}/")
        tab.get_by_label("A note").fill(f"Note {number}")
    expire(page)
    for tab in tabs:
        tab.get_by_role("button", name="Apply").click()
        tab.get_by_label("Password").wait_for()

    for number, tab in enumerate(tabs):
        go_on_signing_in(tab, expire)
        expect(tab.get_by_label("A note")).to_have_value(f"Note {number}")


def test_an_experiments_arms_are_there_after_signing_in(admin_client, admin_user):
    url = "/admin/experiments/experiment/add/"
    form = form_on(admin_client.get(url)) | {"name": "Trial", "arms-1-name": "Mine", "arms-1-weight": "9"}
    Session.objects.all().delete()
    admin_client.post(url, form)
    admin_client.force_login(admin_user)

    admin_client.post(url, form_on(admin_client.get(url)))

    assert list(Arm.objects.values_list("name", "weight")) == [("Control", 50), ("Mine", 9)]


def test_a_note_that_comes_too_late_is_shown_back(api, client, member):
    client.force_login(member)
    api.ok("PATCH", "jobs/nurse/1/", {"status": "closed"})
    first, repeat = (client.post("/job/apply/nurse/0/", {"note": "First"}) for _ in range(2))

    second = client.post("/job/apply/nurse/0/", {"note": "Second"})
    closed = client.post("/job/apply/nurse/1/", {"note": "Third"})

    assert (first.status_code, repeat.status_code, Delivery.objects.get().note) == (302, 302, "First")
    assert "this note was not sent: Second" in words(second)
    assert "Your note was not sent: Third" in words(closed)
