"""The site's main journeys, in a browser."""

import json

import pytest
from playwright.sync_api import expect

from accounts.models import User
from jobs.models import Delivery, Event
from recommender.experiments.models import Impression
from recommender.training.rebuild import rebuild
from tests.support.site import FIELDS, PASSWORD, PERSON, events_of, sign_in, sign_up

NURSING = FIELDS["Nurse"]
PHONE = {"width": 390, "height": 800}
expect.set_options(timeout=20_000)


def offer(page, name):
    return page.get_by_role("region", name="Suggestions").get_by_role("button", name=name, exact=True)


def next_nursing_offer(page):
    names = page.locator("#offers [name=tap]").all_inner_texts()
    return offer(page, next(name for name in names if name in NURSING))


def has_skills(page, count):
    expect(page.locator("#held button")).to_have_count(count)


def places(page):
    """Where each button among the suggestions is on the screen."""
    return page.locator("#offers button").evaluate_all("all => all.map(b => JSON.stringify(b.getBoundingClientRect()))")


def test_a_new_user_goes_from_sign_up_to_an_application_with_one_search_and_taps(page, board):
    rebuild("skills"), rebuild("jobs")
    page.set_viewport_size(PHONE)
    page.goto("/accounts/signup/")
    sign_up(page)
    page.get_by_role("searchbox").press_sequentially("phlebotmy")
    page.locator("#found").get_by_role("button", name="Phlebotomy").click()
    for count in range(1, 5):
        has_skills(page, count)
        expect(page.locator("#tally")).to_contain_text(f"{count} of 5 skills")
        next_nursing_offer(page).click()
    has_skills(page, 5)
    expect(page.locator("#tally")).to_contain_text("4 open jobs match")
    page.get_by_role("link", name="Continue").click()
    page.get_by_label("York").check()
    page.get_by_role("button", name="See my jobs").click()

    first = page.locator(".job").first
    expect(first).to_contain_text("Nurse")
    expect(first).to_contain_text("which you have")
    first.get_by_role("link").click()
    page.get_by_label("Your name").fill("Ada Lovelace")
    page.get_by_role("button", name="Apply").dblclick()
    expect(page.get_by_text("It is waiting for the staff of Kindred.")).to_be_visible()

    user = User.objects.get()
    assert sorted(user.user_skills.values_list("source", flat=True)) == ["search"] + ["suggestion"] * 4
    assert (user.locations, Delivery.objects.get().name) == (["York"], "Ada Lovelace")
    home_list = Impression.objects.get(kind="personal").list_id
    assert list(user.events.order_by("pk").values_list("kind", "list_id")) == [
        ("view", home_list),
        ("apply", home_list),
    ]


@pytest.mark.parametrize("size", [PHONE, {"width": 1280, "height": 800}], ids=["phone", "desktop"])
def test_a_tap_moves_nothing_that_is_on_offer(page, board, size):
    page.set_viewport_size(size)
    page.goto("/onboarding/")
    for count in (1, 2):
        target = page.locator("#offers [name=tap]").first
        target.hover()
        before = places(page)
        target.click()
        has_skills(page, count)
        after = places(page)
        assert (after[: len(before)], len(after)) == (before, len(before) + 4)


def test_new_suggestions_replace_the_old_while_one_is_ticked(page, board):
    page.goto("/onboarding/")
    page.locator("#offers [name=tap]").first.click()
    has_skills(page, 1)
    page.get_by_role("searchbox").fill("dialysis")
    page.locator("#found").get_by_role("button", name="Dialysis", exact=True).click()
    offer(page, "Dialysis").wait_for()
    expect(page.locator("#editor")).to_have_count(1)

    offer(page, "Dialysis").click()
    has_skills(page, 1)

    page.get_by_role("searchbox").fill("Chef")
    page.get_by_role("button", name="Suggest skills for the job title").click()
    expect(page.locator("#offers-heading")).to_have_text("Suggested for “Chef”")


def test_a_result_is_added_though_a_later_search_is_answered_first(page, board):
    page.goto("/onboarding/")
    page.get_by_role("searchbox").fill("dial")
    moves = []
    page.route("**/onboarding/", lambda move: moves.append(move))
    page.locator("#found").get_by_role("button", name="Dialysis", exact=True).click()
    page.evaluate("document.addEventListener('htmx:afterRequest', () => (window.searched = true))")
    page.get_by_role("searchbox").fill("dialy")
    page.wait_for_function("() => window.searched")

    moves[0].continue_()

    has_skills(page, 1)


def test_reasons_are_shown_on_request_and_stay_shown(page, board):
    page.set_viewport_size(PHONE)
    page.goto("/onboarding/")
    page.locator("#offers [name=tap]").first.click()
    reason = page.get_by_text("listed with").first
    has_skills(page, 1)
    expect(reason).to_be_hidden()

    page.get_by_label("Why?").check()
    expect(reason).to_be_visible()

    page.get_by_role("button", name="Show others").click()
    expect(page.get_by_text("Because you added")).to_have_count(0)
    expect(page.locator("#offers small").first).to_be_visible()


def test_taps_faster_than_the_server_all_count_and_a_visitor_keeps_them(page, board):
    page.goto("/")
    page.locator("#offers [name=tap]").evaluate_all("all => all.slice(0, 4).forEach(button => button.click())")
    has_skills(page, 4)
    expect(page.get_by_role("heading", name="Your matches so far")).to_be_visible()
    page.locator("#held button").first.click()
    has_skills(page, 3)
    expect(page.locator("#offers [aria-pressed=true]")).to_have_count(3)
    picked = page.locator("#held button").all_inner_texts()
    page.get_by_role("link", name="See my matches").click()
    page.get_by_role("link", name="Keep my skills").click()
    sign_up(page)
    expect(page.locator("#held button")).to_have_text(picked)


def test_removals_faster_than_the_server_all_count(page, board):
    page.goto("/onboarding/")
    page.locator("#offers [name=tap]").evaluate_all("all => all.slice(0, 4).forEach(button => button.click())")
    has_skills(page, 4)
    last = page.locator("#held button").last.inner_text()

    page.locator("#held button").evaluate_all("all => all.slice(0, 3).forEach(button => button.click())")

    expect(page.locator("#held button")).to_have_text([last])


def tab_to(page, target):
    for _ in range(80):
        if target.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail("The keyboard does not reach it.")


def test_onboarding_by_keyboard_alone(page, board):
    page.goto("/accounts/signup/")
    sign_up(page)
    tab_to(page, page.get_by_role("searchbox"))
    page.keyboard.type("triage\n")
    tab_to(page, page.locator("#found").get_by_role("button", name="Triage", exact=True))
    page.keyboard.press("Enter")
    expect(offer(page, "Triage")).to_be_focused()
    for count in range(2, 7):
        name = next_nursing_offer(page).inner_text()
        tab_to(page, offer(page, name))
        page.keyboard.press("Space")
        has_skills(page, count)
        expect(offer(page, name)).to_be_focused()
    tab_to(page, page.get_by_role("button", name="Remove Triage"))
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Your skills")).to_be_focused()
    for control in (page.get_by_role("link", name="Continue"), page.get_by_role("button", name="Skip this")):
        tab_to(page, control)
        with page.expect_navigation():
            page.keyboard.press("Enter")
    expect(page.locator(".job").first).to_contain_text("Nurse")


def test_onboarding_and_a_dismissal_without_javascript(browser, live_server, board):
    with browser.new_context(base_url=live_server.url, user_agent=PERSON, java_script_enabled=False) as context:
        page = context.new_page()
        page.goto("/accounts/signup/")
        sign_up(page)
        page.get_by_role("button", name="Show others").click()
        page.get_by_role("searchbox").fill("triag")
        page.get_by_role("searchbox").press("Enter")
        page.locator("#found").get_by_role("button", name="Triage", exact=True).click()
        for count in range(1, 5):
            has_skills(page, count)
            page.locator("#offers [name=tap]").first.click()
        has_skills(page, 5)
        page.get_by_role("link", name="Continue").click()
        page.get_by_role("button", name="Skip this").click()
        page.get_by_role("button", name="Not interested").first.click()
        page.get_by_role("button", name="Undo").click()
        expect(page.get_by_role("button", name="Undo")).to_have_count(0)
    assert [kind for kind, _ in events_of(User.objects.get())] == ["dismiss", "undismiss"]


def test_search_to_save(page, ada):
    sign_in(page)
    page.get_by_role("combobox", name="Search jobs").fill("pastry")
    page.get_by_role("button", name="Search").click()
    page.get_by_label("Place", exact=True).fill("York")
    page.get_by_role("checkbox", name="Part Time").check()
    page.get_by_role("button", name="Apply filters").click()
    expect(page.get_by_role("heading", name="1 job")).to_be_visible()
    page.reload()
    page.get_by_role("button", name="Save").first.click()
    expect(page.get_by_role("button", name="Saved")).to_be_focused()
    page.get_by_role("link", name="My jobs").click()
    expect(page.locator(".job h3")).to_have_text(["Chef 3"])
    assert events_of(ada) == [("search", "pastry"), ("save", "chef/3")]


def test_dismiss_and_undo(page, ada):
    sign_in(page)
    card = page.locator(".job").first
    title = card.get_by_role("heading").inner_text()
    for button in ("Not interested", "Undo", "Not interested"):
        card.get_by_role("button", name=button).click()
    expect(card).to_contain_text("Hidden from your lists")
    page.reload()
    page.get_by_role("link", name="More jobs").click()
    expect(page.locator(".job")).to_have_count(15)
    expect(page.get_by_role("link", name=title, exact=True)).to_have_count(0)
    page.goto("/my-jobs/hidden/")
    page.get_by_role("button", name="Undo").click()
    page.get_by_role("button", name="Not interested").wait_for()
    page.goto("/")
    expect(page.locator(".job").get_by_role("link", name=title, exact=True)).to_be_visible()


def test_a_reload_in_a_real_browser_is_not_a_view(page, ada):
    sign_in(page)
    page.goto("/jobs/chef/0/")
    assert Event.objects.all().delete()[0] == 1
    page.reload()
    assert not Event.objects.exists()


def test_a_tap_that_fails_says_so(page, ada):
    sign_in(page)
    page.context.set_offline(True)
    page.get_by_role("button", name="Save").first.click()
    expect(page.get_by_role("alert")).to_contain_text("did not go through")


def test_download_and_erase_the_account(page, ada):
    sign_in(page)
    page.get_by_role("link", name="Account", exact=True).click()
    page.get_by_role("switch").click()
    expect(page.get_by_role("switch")).not_to_be_checked()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download my data").click()
    assert json.loads(download.value.path().read_text())["account"]["personalise"] is False
    page.get_by_role("link", name="Erase my account").click()
    page.get_by_label("Your password").fill(PASSWORD)
    page.get_by_role("button", name="Erase my account for good").click()
    expect(page.get_by_text("have been erased")).to_be_visible()
    expect(page.get_by_role("link", name="Sign in")).to_be_visible()
    assert not User.objects.exists()
