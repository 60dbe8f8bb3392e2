"""Markup, links, search operators and formulas in any field stay text, in the API and on every page that shows them."""

import pytest
from django.contrib import admin
from django.urls import reverse

from accounts.models import User

MARKUP = "<script>alert(1)</script>"
TEXT = f"""=1+1 '"{MARKUP} NEAR(a b)* javascript:alert(1)"""
RECORDS = {
    "skills": {"name": f"{TEXT} one", "aliases": [f"{TEXT} two"], "category": TEXT},
    "jobs": {"id": TEXT, "title": TEXT, "company": TEXT, "location": TEXT, "description": TEXT}
    | {"skills": [TEXT], "category": [TEXT], "employment_type": [TEXT]},
    "users": {"id": TEXT, "skills": [TEXT], "location": [TEXT], "employment_type": [TEXT]},
    "events": {"user": TEXT, "kind": "save", "job": TEXT, "query": TEXT, "id": TEXT},
    "projects": {"id": TEXT, "access": "public", "name": TEXT, "description": TEXT, "author": TEXT, "tags": [TEXT]},
}


@pytest.fixture
def site(api):
    for kind, record in RECORDS.items():
        api.post(f"{kind}/", record)
    return api


@pytest.mark.parametrize("kind", ["skills", "jobs", "events", "projects"])
def test_record_is_found_by_its_text_and_comes_back_as_sent(site, kind):
    results = site.get(f"{kind}/", **{"user" if kind == "events" else "q": TEXT})["results"]

    assert RECORDS[kind] in [{field: result[field] for field in RECORDS[kind]} for result in results]


def test_no_page_of_the_site_or_the_admin_lets_the_markup_through(site, client):
    User.objects.filter(ref=TEXT).update(email="boss@example.org", is_staff=True, is_superuser=True)
    client.force_login(User.objects.get(ref=TEXT))
    paths = ["/", "/jobs/", "/matches/", "/my-jobs/", "/onboarding/", "/projects/", "/accounts/", "/admin/"]
    paths += [reverse("job", args=[TEXT]), reverse("project", args=[TEXT])]
    for model in admin.site._registry:
        if model._meta.app_label in ("accounts", "jobs", "projects", "skills"):
            page = f"admin:{model._meta.app_label}_{model._meta.model_name}"
            paths.append(reverse(f"{page}_changelist"))
            paths += [reverse(f"{page}_change", args=[row.pk]) for row in model._default_manager.all()[:1]]

    replies = {path: client.get(path, {"q": TEXT} if path == "/jobs/" else {}, follow=True) for path in paths}

    assert {path for path, reply in replies.items() if reply.status_code != 200 or MARKUP in reply.text} == set()
    assert sum("&lt;script&gt;" in reply.text for reply in replies.values()) > 10


@pytest.mark.parametrize("kind", RECORDS)
def test_nul_in_any_field_is_refused_by_the_fields_name(site, kind):
    for field, value in RECORDS[kind].items():
        reply = site.call("POST", f"{kind}/", RECORDS[kind] | {field: ["a\0"] if isinstance(value, list) else "a\0"})

        assert (reply.status_code, reply.json()["errors"][0]["field"]) == (400, field)


@pytest.mark.parametrize("kind", ["jobs", "projects"])
def test_script_is_refused_as_a_link(api, kind):
    reply = api.call("POST", f"{kind}/", RECORDS[kind] | {"url": "javascript:alert(1)"})

    assert (reply.status_code, reply.json()["errors"][0]["field"]) == (400, "url")
