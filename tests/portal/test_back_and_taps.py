"""Back, double clicks and a slow connection, in a browser."""

import shutil
import time
from contextlib import suppress

import pytest
from playwright.sync_api import Error, expect

from accounts.models import User
from projects.models import Project
from recommender.experiments.models import Impression
from tests.projects.drawings import public
from tests.support.site import PERSON, events_of, fill_board, make_member, sign_in

expect.set_options(timeout=20_000)
CARDS = """[...document.querySelectorAll('#recommended .job')].map(card => ({
    title: card.querySelector('h3').innerText, top: card.querySelector('a').getBoundingClientRect().top,
    saved: !!card.querySelector('.saved'), hidden: !!card.querySelector('.dismissed'),
    list: card.querySelector('[name=list]').value, link: card.querySelector('a').href}))"""


@pytest.fixture(params=["reloaded", "kept whole"])
def tab(request, browser, live_server):
    """Browsers keep a page whole for Back when they can. Playwright switches that off unless it is told not to."""
    if request.param == "kept whole":
        chromium = shutil.which("chromium") or shutil.which("chromium-browser")
        flags = ["--disable-back-forward-cache"]
        browser = browser.browser_type.launch(executable_path=chromium, ignore_default_args=flags)
    context = browser.new_context(base_url=live_server.url, user_agent=PERSON)
    yield context.new_page()
    (browser if request.param == "kept whole" else context).close()


@pytest.fixture
def member(api):
    fill_board(api, jobs_per_field=10)
    return make_member(api)


def after_going_back(tab, expression):
    """Its value, once it has one. Playwright loses track of a page that was kept whole, so this asks the browser."""
    devtools = tab.context.new_cdp_session(tab)
    devtools.send("Runtime.evaluate", {"expression": "setTimeout(() => history.back())"})
    deadline = time.monotonic() + 20
    while time.monotonic() < deadline:
        time.sleep(0.2)
        with suppress(Error):
            reply = devtools.send("Runtime.evaluate", {"expression": expression, "returnByValue": True})
            if value := reply["result"].get("value"):
                return value
    return None


def add_latency(page, milliseconds):
    devtools = page.context.new_cdp_session(page)
    devtools.send("Network.enable")
    conditions = {"offline": False, "latency": milliseconds, "downloadThroughput": -1, "uploadThroughput": -1}
    devtools.send("Network.emulateNetworkConditions", conditions)


def test_back_shows_every_loaded_job_in_its_present_state_at_the_same_place(tab, member):
    sign_in(tab)
    tab.goto("/")
    cards = tab.locator("#recommended .job")
    for count in (20, 30):
        tab.get_by_role("link", name="More jobs").click()
        expect(cards).to_have_count(count)
    cards.nth(2).get_by_role("button", name="Not interested").click()
    expect(cards.nth(2)).to_contain_text("Hidden from your lists")
    titles = cards.get_by_role("heading").all_inner_texts()
    link = cards.nth(24).get_by_role("link")
    link.hover()
    place = link.bounding_box()
    link.click()
    tab.locator("header").get_by_role("button", name="Save").click()
    expect(tab.locator("header").get_by_role("button", name="Saved")).to_be_visible()
    impressions = Impression.objects.count()

    shown = after_going_back(tab, f"document.querySelector('#recommended .saved') && {CARDS}")

    assert [card["title"] for card in shown] == titles
    assert (shown[24]["saved"], shown[2]["hidden"]) == (True, True)
    assert shown[24]["top"] == pytest.approx(place["y"], abs=2)
    assert shown[24]["link"].endswith(shown[24]["list"])
    assert Impression.objects.count() == impressions


def test_a_list_that_was_put_back_still_works(page, member):
    sign_in(page)
    page.goto("/matches/")
    page.get_by_role("link", name="More jobs").click()
    page.locator(".job").nth(15).get_by_role("link").click()
    page.get_by_role("heading", name="About the job").wait_for()
    page.go_back()

    page.locator(".job").nth(12).get_by_role("button", name="Save").click()
    page.get_by_role("link", name="More jobs").click()

    expect(page.locator(".job")).to_have_count(30)
    expect(page.locator(".saved")).to_have_count(1)
    assert len(set(page.locator(".job h3").all_inner_texts())) == 30


def test_back_after_changing_skills_shows_the_new_list(tab, member, api):
    sign_in(tab)
    tab.goto("/")
    tab.goto("/privacy/")
    api.post("users/", {"id": member.ref, "skills": ["Baking", "Pastry", "Grilling", "Butchery", "Food Safety"]})

    assert after_going_back(tab, "document.querySelector('.job h3')?.innerText.startsWith('Chef')")


def test_back_shows_a_star_that_was_given(tab, member, api):
    api.post("projects/", public("p1", "Adder"))
    sign_in(tab)
    tab.goto("/projects/p1/")
    tab.get_by_role("button", name="Star").click()
    expect(tab.get_by_role("button", name="Star · 1")).to_be_visible()
    tab.goto("/privacy/")

    assert after_going_back(tab, "document.querySelector('#star')?.ariaPressed === 'true'")


@pytest.mark.parametrize("scripts", [True, False], ids=["scripts", "no scripts"])
def test_a_public_project_is_made_private_by_going_back(browser, live_server, member, scripts):
    page = browser.new_page(base_url=live_server.url, user_agent=PERSON, java_script_enabled=scripts)
    sign_in(page)
    page.goto("/new-project/")
    page.get_by_label("Name").fill("Adder")
    page.get_by_label("Everyone").check()
    page.get_by_role("button", name="Save").click()
    page.get_by_text("Your project is saved.").wait_for()

    page.go_back()
    page.get_by_label("Only me").check()
    page.get_by_role("button", name="Save").click()

    expect(page.get_by_text("Private", exact=True)).to_be_visible()
    assert list(Project.objects.values_list("name", "access")) == [("Adder", "private")]
    page.close()


@pytest.mark.parametrize(("button", "kind"), [("Save", "save"), ("Not interested", "dismiss")])
@pytest.mark.parametrize("device", ["mouse", "finger"])
def test_a_double_click_counts_once_though_the_reply_comes_between(browser, live_server, member, button, kind, device):
    context = browser.new_context(base_url=live_server.url, user_agent=PERSON, has_touch=device == "finger")
    page = context.new_page()
    sign_in(page)
    page.goto("/matches/")
    card = page.locator(".job").first
    box = card.get_by_role("button", name=button).bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    devtools = context.new_cdp_session(page)

    def press(count):
        if device == "mouse":
            page.mouse.move(x, y)
            page.mouse.down(click_count=count)
            page.mouse.up(click_count=count)
        else:
            # The times are given, so that a slow machine makes the same double tap.
            for phase, points in (("touchStart", [{"x": x, "y": y}]), ("touchEnd", [])):
                touch = {"type": phase, "touchPoints": points, "timestamp": started + 0.2 * count}
                devtools.send("Input.dispatchTouchEvent", touch)

    started = page.evaluate("Date.now() / 1000")
    press(1)
    expect(card.locator(".saved, .dismissed")).to_have_count(1)
    press(2)
    page.wait_for_timeout(500)

    assert [event for event, _job in events_of(member)] == [kind]
    assert page.url.endswith("/matches/")
    context.close()


def test_taps_on_a_slow_connection_are_all_kept_before_the_matches_are_shown(page, board):
    page.goto("/")
    add_latency(page, 500)
    offers = page.locator("#offers [name=tap]")
    names = offers.evaluate_all("all => all.slice(0, 3).map(button => button.value)")

    for name in names:
        page.locator(f"#offers [value='{name}']").click()
    page.get_by_role("link", name="See my matches").click()

    page.wait_for_url("**/matches/")
    page.goto("/onboarding/")
    assert page.locator("#held button").all_inner_texts() == names


def test_a_tap_is_kept_though_an_earlier_move_redraws_its_button(page, board):
    page.goto("/onboarding/")
    add_latency(page, 500)
    name = page.locator("#offers [name=tap]").first.get_attribute("value")

    page.evaluate("others.click(), document.querySelector('#offers [name=tap]').click()")

    expect(page.locator("#held button")).to_have_text([name])


def test_back_marks_a_job_that_has_closed(page, member, api):
    sign_in(page)
    page.goto("/matches/")
    title = page.locator(".job h3").first.inner_text()
    page.goto("/privacy/")
    api.ok("PATCH", f"jobs/{title.lower().replace(' ', '/')}/", {"status": "closed"})

    page.go_back()

    expect(page.locator(".job", has_text="Closed").locator("h3")).to_have_text([title])


def test_back_to_an_admins_add_form_changes_the_record_that_it_made(page, member):
    User.objects.update(is_staff=True, is_superuser=True)
    sign_in(page)
    page.goto("/admin/projects/project/add/")
    page.locator("[name=name]").fill("Adder")
    page.locator("[name=access]").select_option("public")
    page.locator("[name=_save]").dblclick()
    page.wait_for_url("**/admin/projects/project/")

    page.go_back()
    page.locator("[name=access]").select_option("private")
    page.locator("[name=_save]").click()

    page.wait_for_url("**/admin/projects/project/")
    assert list(Project.objects.values_list("name", "access")) == [("Adder", "private")]


def test_a_save_just_after_back_is_not_undone_by_an_older_answer(page, member):
    sign_in(page)
    page.goto("/matches/")
    page.goto("/privacy/")
    delayed = []
    page.route("**/job/marks/*", lambda route: delayed.append((route, route.fetch())))
    page.go_back()
    deadline = time.monotonic() + 20
    while not delayed and time.monotonic() < deadline:
        page.wait_for_timeout(50)
    page.get_by_role("button", name="Save").first.click()
    expect(page.locator(".saved")).to_have_count(1)

    [(route, older_answer)] = delayed
    route.fulfill(response=older_answer)
    page.wait_for_timeout(500)

    assert page.locator(".saved").count() == 1
