"""A form that is sent twice is acted on once."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from lxml import html

from accounts.models import ApiKey
from ingest.models import Upload
from jobs.models import Job
from projects.models import Project
from recommender.builds.models import Recommender
from recommender.experiments.models import Experiment
from recommender.training.rebuild import rebuild
from tests.support.forms import form_on
from tests.support.site import fill_board, make_member, words

NEW_KEY = "/admin/accounts/apikey/add/"
RECOMMENDERS = "/admin/builds/recommender/"
REPEATED = "had already been sent"


def at_once(client, url, form, times=4):
    start = Barrier(times)

    def send(_):
        tab = Client()
        tab.cookies.load({name: cookie.value for name, cookie in client.cookies.items()})
        start.wait()
        try:
            return tab.post(url, form).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(times) as pool:
        return sorted(pool.map(send, range(times)))


def test_reloading_the_new_key_page_makes_no_second_key(admin_client):
    form = form_on(admin_client.get(NEW_KEY)) | {"name": "Careers"}
    admin_client.post(NEW_KEY, form)

    again = admin_client.post(NEW_KEY, form, follow=True)

    assert (ApiKey.objects.count(), again.request["PATH_INFO"]) == (1, "/admin/accounts/apikey/")
    assert REPEATED in words(again)


def test_a_form_that_is_opened_again_makes_another(admin_client):
    for _ in range(2):
        admin_client.post(NEW_KEY, form_on(admin_client.get(NEW_KEY)) | {"name": "Careers"})

    assert ApiKey.objects.count() == 2


def test_a_refused_form_gives_its_errors_each_time(admin_client):
    form = form_on(admin_client.get(NEW_KEY))

    assert ["is required" in admin_client.post(NEW_KEY, form).text for _ in range(2)] == [True, True]


@pytest.mark.parametrize(
    ("url", "values", "model"),
    [
        (NEW_KEY, {"name": "Careers"}, ApiKey),
        ("/admin/jobs/job/add/", {"title": "Cook", "ref": "j1"}, Job),
        ("/admin/experiments/experiment/add/", {"name": "Trial"}, Experiment),
        ("/new-project/", {"name": "Adder", "access": "public"}, Project),
    ],
)
def test_parallel_copies_of_a_form_add_one_row(transactional_db, admin_client, url, values, model):
    statuses = at_once(admin_client, url, form_on(admin_client.get(url)) | values)

    assert (model.objects.count(), statuses[1:]) == (1, [302, 302, 302])


def test_an_upload_that_is_sent_twice_is_loaded_once(admin_client):
    url = "/admin/ingest/upload/add/"
    form = form_on(admin_client.get(url)) | {"kind": "jobs"}

    replies = [admin_client.post(url, form | {"file": SimpleUploadedFile("a.csv", b"title\nCook\n")}) for _ in "12"]

    assert [reply.url for reply in replies] == [f"/admin/ingest/upload/{Upload.objects.get().pk}/change/"] * 2


def test_roll_back_goes_one_build_back_from_a_double_click_and_a_second_tab(transactional_db, admin_client, api):
    fill_board(api)
    builds = [rebuild("jobs") for _ in range(3)]
    url = f"{RECOMMENDERS}jobs/roll-back/"
    first_tab, second_tab = (form_on(admin_client.get(RECOMMENDERS), url) for _ in range(2))

    at_once(admin_client, url, first_tab)
    late = admin_client.post(url, second_tab, follow=True)

    assert Recommender.named("jobs").live == builds[1]
    assert "Nothing was rolled back" in words(late)


@pytest.fixture
def save_again(api, client):
    """Sends, with changes, the form that has just made the public project Adder."""
    client.force_login(make_member(api))
    page = client.get("/new-project/")

    def save(page=page, **changes):
        action = "/new-project/" + html.fromstring(page.text).get_element_by_id("project").action
        return client.post(action, form_on(page) | changes)

    save(name="Adder", access="public")
    return save


def stored_projects():
    return list(Project.objects.order_by("pk").values_list("name", "access"))


def test_a_new_projects_form_saved_again_changes_that_project(save_again):
    save_again(name="Adder", access="private")

    assert stored_projects() == [("Adder", "private")]


@pytest.mark.parametrize(
    ("answer", "stored"),
    [("replace", [("Clock", "private")]), ("as_new", [("Adder", "public"), ("Clock", "private")])],
)
def test_under_another_name_it_asks_which_project_is_meant(save_again, answer, stored):
    asked = save_again(name="Clock", access="private")
    assert "Is this the same project?" in words(asked)
    assert stored_projects() == [("Adder", "public")]

    for _ in range(2):
        save_again(asked, **{answer: ""})

    assert stored_projects() == stored


def test_another_users_key_does_not_reach_a_project(api, client, save_again):
    client.force_login(make_member(api, "bo@example.org"))

    save_again(name="Adder", access="private")

    assert stored_projects() == [("Adder", "public"), ("Adder", "private")]
