"""What holds for the site as a whole."""

import re
from importlib import import_module, reload

import pytest
from django.contrib import admin
from django.db import OperationalError, connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import clear_url_caches

from core.cache import ProcessCache
from recommender.training.rebuild import rebuild
from tests.support.site import FIELDS, fill_board, words

PAGES = ["/", "/matches/", "/jobs/", "/jobs/?q=house&location=York", "/jobs/nurse/0/", "/onboarding/"]
OWN_PAGES = [
    "/my-jobs/",
    "/my-jobs/applied/",
    "/my-jobs/hidden/",
    "/onboarding/work/",
    "/accounts/",
    "/accounts/download/",
]


def query_count(client, address):
    with CaptureQueriesContext(connection) as queries:
        assert client.get(address).status_code == 200
    return len(queries)


def query_counts(client, addresses):
    counts = {}
    for address in addresses:
        ProcessCache.forget_all()
        # The first request fills what a process holds, and the clock may run out on it during one of the others.
        counts[address] = min(query_count(client, address) for _ in range(3))
    return counts


def test_no_pages_query_count_grows_with_the_data(api, ada, client):
    def counts_after(numbers):
        for n in numbers:
            client.get(f"/jobs/developer/{n}/")
            for address in (f"/job/save/nurse/{n}/", f"/job/apply/chef/{n}/", f"/job/dismiss/welder/{n}/"):
                client.post(address)
        rebuild("skills"), rebuild("jobs")
        return query_counts(client, PAGES + OWN_PAGES), query_counts(Client(), PAGES)

    small = counts_after(range(1))
    fill_board(api, 26, start=4)
    api.post("users/", {"id": ada.ref, "skills": FIELDS["Nurse"] + FIELDS["Chef"]})
    assert counts_after(range(1, 15)) == small


@pytest.fixture
def switch_on(settings):
    registered = dict(admin.site._registry)

    def load_urls():
        for name in ("portal.urls", "config.urls"):
            reload(import_module(name))
        clear_url_caches()

    def switch(features):
        settings.KINDRED_FEATURES = frozenset(features.split(","))
        admin.site._registry = dict(registered)
        load_urls()

    usual = ",".join(settings.KINDRED_FEATURES)
    yield switch
    switch(usual)


def walk(client):
    """Every page that links lead to, by address. Each must answer."""
    pages, waiting = {}, ["/"]
    while waiting:
        if (address := waiting.pop()) not in pages:
            pages[address] = reply = client.get(address, follow=True)
            assert reply.status_code == 200, address
            waiting += re.findall(r'<a [^>]*href="(/[^"?#]*)', reply.text)
    return pages


@pytest.mark.parametrize(
    ("features", "present", "absent", "trace"),
    [
        ("jobs,pages", "/jobs/nurse/0/", "/projects/", "project|circuit"),
        ("projects,pages", "/projects/p/", "/jobs/", "job|skill|employer|onboarding|résumé"),
    ],
)
def test_each_half_is_a_whole_site_with_no_trace_of_the_other(
    api, ada, client, switch_on, features, present, absent, trace
):
    api.post("projects/", {"id": "p", "name": "Half adder", "description": "Adds two bits", "access": "public"})
    if "jobs" not in features:
        ada.user_skills.all().delete()  # the download would rightly hold them
    switch_on(features)
    for visitor in (client, Client()):
        pages = walk(visitor)
        assert {present, "/privacy/", "/accounts/"} <= pages.keys()
        pages[absent] = visitor.get(absent)
        assert pages[absent].status_code == 404
        assert {address for address, reply in pages.items() if re.search(trace, reply.text, re.IGNORECASE)} == set()
    newcomer = Client().post(
        "/accounts/signup/", {"email": "b@example.org", "password1": "four more words"}, follow=True
    )
    assert newcomer.status_code == 200


@pytest.mark.parametrize("features", ["jobs", "projects", "jobs,projects"])
def test_without_pages_only_the_admin_and_the_api_answer(board, client, switch_on, features):
    switch_on(features)
    for address in ("/", "/jobs/", "/projects/", "/accounts/login/", "/accounts/signup/", "/privacy/"):
        reply = client.get(address)
        assert (reply.status_code, re.findall(r'<a [^>]*href="(/[^"]*)', reply.text)) == (404, ["/admin/"])
    assert client.post("/admin/login/", {"username": "a@example.org", "password": "wrong"}).status_code == 200


def test_an_empty_site_has_every_page(db, client):
    assert "/jobs/" in walk(client)
    client.post("/accounts/signup/", {"email": "b@example.org", "password1": "four more words"})
    assert "in your own words" in words(walk(client)["/onboarding/"])


def test_the_name_and_currency_are_settings(board, client, settings):
    settings.KINDRED_SITE_NAME, settings.KINDRED_CURRENCY = "Ward Work", "GBP"
    page = words(client.get("/jobs/nurse/0/"))
    assert ("Ward Work" in page, "£2,000–2,400 a month" in page, "Kindred" in page) == (True, True, False)


def test_an_operator_can_override_a_template(db, client, settings):
    own = settings.KINDRED_HOME / "templates" / "portal" / "privacy.html"
    own.parent.mkdir(parents=True, exist_ok=True)
    own.write_text('{% extends "portal/privacy.html" %}{% block content %}Our own policy{% endblock %}')
    settings.TEMPLATES = [*settings.TEMPLATES]  # empties the cache of templates
    try:
        assert "Our own policy" in words(client.get("/privacy/"))
    finally:
        own.unlink()


@pytest.mark.parametrize(
    ("fault", "status", "heading"), [(OperationalError, 503, "Back shortly"), (KeyError, 500, "Something went wrong")]
)
def test_a_fault_gets_a_page_that_needs_no_database(ada, client, fault, status, heading):
    def fail(*query):
        raise fault

    client.raise_request_exception = False
    with connection.execute_wrapper(fail):
        reply = client.get("/")
    assert (reply.status_code, heading in words(reply)) == (status, True)
