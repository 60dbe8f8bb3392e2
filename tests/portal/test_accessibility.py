"""Every page, on a phone in the dark theme and on a desktop in the light one."""

import re
from types import SimpleNamespace
from unittest.mock import Mock
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.core.exceptions import BadRequest, PermissionDenied
from django.db import OperationalError
from django.urls import URLPattern, resolve
from playwright.sync_api import expect

from accounts.models import User
from core.models import AccountMail
from portal import urls
from projects.models import Project
from tests.projects.drawings import counter, full_adder, public
from tests.support.site import EMAIL, sign_in

FOR_ANYONE = [
    "/",
    "/privacy/",
    "/matches/",
    "/jobs/odd/",
    "/projects/",
    "/nowhere/",
    "/accounts/signup/",
    "/accounts/login/",
    "/accounts/inactive/",
    "/accounts/password/reset/",
    "/accounts/password/reset/done/",
    "/accounts/password/reset/key/done/",
    "/accounts/password/reset/key/1-spent/",
    "/accounts/confirm-email/",
    "/accounts/confirm-email/spent/",
]
FOR_A_USER = [
    "/",
    "/jobs/?q=house&location=York",
    "/jobs/?q=phlebotmy&salary_min=x",
    "/jobs/?q=part+time+phlebotmy&near=York,Qwxz",
    "/jobs/?q=remote+chef",
    "/matches/?level=executive",
    "/jobs/nurse/0/",
    "/jobs/nurse/1/",
    "/jobs/chef/0/",
    "/my-jobs/",
    "/my-jobs/applied/",
    "/my-jobs/hidden/",
    "/onboarding/work/",
    "/projects/drawn/",
    "/new-project/",
    "/edit-project/drawn/",
    "/delete-project/drawn/",
    "/accounts/",
    "/accounts/email/",
    "/accounts/password/change/",
    "/accounts/logout/",
]
# Routes that take a form, or give a file or a piece of a page.
NOT_PAGES = {
    None,
    "download",
    "job-marks",
    "job-completions",
    "personalise",
    "send-link",
    "keep-email",
    "skill-search",
    "open-door",
    "resume-confirm",
    "project-file",
    "project-star",
}
NOT_PAGES |= {f"job-{action}" for action in ("apply", "save", "unsave", "dismiss", "undismiss")}
RUN_AXE = "axe.run({resultTypes: ['violations'], preload: false}).then(results => results.violations)"
# A control called `remove` hides its form's own `remove`, which scripts call.
FIND_HIDING_CONTROLS = """[...document.forms].flatMap(form => [...form.elements]).flatMap(each => [each.name, each.id])
    .filter(name => typeof document.createElement("form")[name] === "function")"""
ODD_JOB = {
    "id": "odd",
    "title": "Long" * 60,
    "company": "Wide" * 40,
    "skills": ["Vast" * 45],
    "description": '<h1>Role</h1><img src="https://images.example/a.png"><link rel=stylesheet href="https://css.example/">'
    f'<p>{"Word" * 90}<a href="https://example.org/"></a></p><pre>{"code " * 90}</pre>',
}


def route_names(patterns):
    for pattern in patterns:
        yield from [pattern.name] if isinstance(pattern, URLPattern) else route_names(pattern.url_patterns)


@pytest.fixture
def lived_in(api, ada, client, with_mail):
    api.post("jobs/", [ODD_JOB, {"id": "nurse/1", "apply_email": "hr@example.org"}])
    api.post(
        "projects/", [public("drawn", "Adder", circuit=full_adder()), public("other", "Wide" * 40, circuit=counter())]
    )
    Project.objects.filter(ref="drawn").update(owner=User.objects.get(email=EMAIL))
    for address in ("/job/save/chef/0/", "/job/save/odd/", "/job/apply/nurse/1/", "/job/dismiss/chef/1/"):
        client.post(address)
    api.post("jobs/", {"id": "chef/0", "status": "closed"})


@pytest.fixture(params=[(340, "dark"), (1280, "light")], ids=["phone", "desktop"])
def audit(request, page, live_server):
    """`audit.inspect()` adds what is wrong with the page in the browser to `audit.faults`."""
    width, scheme = request.param
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
    page.add_init_script(Axe().axe_script)
    faults, visited = [], set()
    page.on("request", lambda request: request.url.startswith(live_server.url) or faults.append(request.url))
    page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
    page.on("pageerror", lambda error: faults.append(str(error)))

    def inspect():
        page.wait_for_load_state()
        visited.add(urlsplit(page.url).path)
        grave = [found for found in page.evaluate(RUN_AXE) if found["impact"] in ("serious", "critical")]
        faults.extend((page.url, found["id"], [node["html"] for node in found["nodes"]]) for found in grave)
        faults.extend((page.url, "has a control called", name) for name in page.evaluate(FIND_HIDING_CONTROLS))
        if page.evaluate("document.documentElement.scrollWidth") > width:
            faults.append((page.url, "is wider than the screen"))

    return SimpleNamespace(inspect=inspect, faults=faults, visited=visited)


def test_every_page_is_accessible_fits_its_screen_and_asks_no_other_host(page, audit, lived_in):
    for address in FOR_ANYONE:
        page.goto(address)
        audit.inspect()
    sign_in(page)
    for address in FOR_A_USER:
        page.goto(address)
        audit.inspect()

    page.goto("/onboarding/")
    page.locator("#offers [name=tap]").first.click()
    page.get_by_text("Because you added").wait_for()
    page.get_by_label("Why?").check()
    page.get_by_role("searchbox").fill("pastr")
    page.get_by_text("in your own words").wait_for()
    audit.inspect()
    for address, field, text in (("/accounts/erase/", "password", "wrong"), ("/onboarding/resume/", "paste", "Git")):
        page.goto(address)
        audit.inspect()
        page.get_by_label(field).fill(text)
        with page.expect_navigation():
            page.locator(".form button").click()
        audit.inspect()

    assert audit.faults == []
    reached = {resolve(path).url_name for path in audit.visited - {"/nowhere/"}}
    assert reached == set(route_names(urls.urlpatterns)) - NOT_PAGES


def test_the_pages_behind_mailed_links_are_accessible(page, audit, ada, with_mail):
    page.goto("/accounts/password/reset/")
    page.get_by_label("Email").fill(EMAIL)
    with page.expect_navigation():
        page.locator(".form button").click()

    page.goto(re.search(r"http://\S+/key/\S+", AccountMail.objects.get().body)[0])
    expect(page.locator("[type=password]")).to_have_count(2)
    audit.inspect()
    page.get_by_role("link", name="start a new account").click()
    page.get_by_role("heading", name="Is this your account?").wait_for()
    audit.inspect()
    link = page.url
    sign_in(page)
    page.goto(link)
    audit.inspect()
    page.get_by_role("button", name="Confirm").click()
    page.get_by_text("is confirmed").wait_for()
    page.goto(link)
    audit.inspect()

    assert audit.faults == []


def test_every_error_page_is_accessible(page, audit, db, settings, monkeypatch):
    seen = []

    def note(reply):
        audit.inspect()
        seen.append((reply.status, page.locator("h1").inner_text()))

    def send_resume(text="Git", *, with_cookies=True):
        page.goto("/onboarding/resume/")
        page.get_by_label("paste").fill(text)
        if not with_cookies:
            page.context.clear_cookies()
        with page.expect_navigation() as navigation:
            page.locator(".form button").click()
        return navigation.value

    note(send_resume(with_cookies=False))
    for fault in (BadRequest, PermissionDenied, KeyError, OperationalError):
        with monkeypatch.context() as patch:
            patch.setattr("portal.skills.editor.profile_of", Mock(side_effect=fault))
            note(page.goto("/onboarding/"))
    settings.ACCOUNT_RATE_LIMITS = {"resume": "1/m/ip"}
    send_resume()
    note(send_resume())
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 1000
    note(send_resume("Git " * 300))

    assert audit.faults == []
    assert seen == [
        (403, "That form has expired"),
        (400, "That request could not be read"),
        (403, "This is not yours to change"),
        (500, "Something went wrong"),
        (503, "Back shortly"),
        (429, "Too many attempts"),
        (413, "That file is too large"),
    ]
