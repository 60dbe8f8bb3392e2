"""Every page, on a phone in the dark theme and on a desktop in the light one."""

from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import URLPattern, resolve

from accounts.models import User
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
]
FOR_A_USER = [
    "/",
    "/jobs/?q=house&location=York",
    "/jobs/?q=phlebotmy&salary_min=x",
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
    "personalise",
    "skill-search",
    "open-door",
    "resume-confirm",
    "project-file",
    "project-star",
}
NOT_PAGES |= {f"job-{action}" for action in ("apply", "save", "unsave", "dismiss", "undismiss")}
RUN_AXE = "axe.run({resultTypes: ['violations'], preload: false}).then(results => results.violations)"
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
    api.post("jobs/", ODD_JOB)
    api.post(
        "projects/", [public("drawn", "Adder", circuit=full_adder()), public("other", "Wide" * 40, circuit=counter())]
    )
    Project.objects.filter(ref="drawn").update(owner=User.objects.get(email=EMAIL))
    for address in ("/job/save/chef/0/", "/job/save/odd/", "/job/apply/nurse/1/", "/job/dismiss/chef/1/"):
        client.post(address)
    api.post("jobs/", {"id": "chef/0", "status": "closed"})


@pytest.mark.parametrize(("width", "scheme"), [(340, "dark"), (1280, "light")])
def test_every_page_is_accessible_fits_its_screen_and_asks_no_other_host(page, live_server, lived_in, width, scheme):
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
        if page.evaluate("document.documentElement.scrollWidth") > width:
            faults.append((page.url, "is wider than the screen"))

    for address in FOR_ANYONE:
        page.goto(address)
        inspect()
    sign_in(page)
    for address in FOR_A_USER:
        page.goto(address)
        inspect()

    page.goto("/onboarding/")
    page.locator("#offers [name=tap]").first.click()
    page.get_by_text("Because you added").wait_for()
    page.get_by_role("searchbox").fill("pastr")
    page.get_by_text("in your own words").wait_for()
    inspect()
    for address, field, text in (("/accounts/erase/", "password", "wrong"), ("/onboarding/resume/", "paste", "Git")):
        page.goto(address)
        inspect()
        page.get_by_label(field).fill(text)
        with page.expect_navigation():
            page.locator(".form button").click()
        inspect()

    assert faults == []
    assert {resolve(path).url_name for path in visited - {"/nowhere/"}} == set(
        route_names(urls.urlpatterns)
    ) - NOT_PAGES
