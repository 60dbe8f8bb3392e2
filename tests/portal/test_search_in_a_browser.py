import re

from playwright.sync_api import expect

from recommender.experiments.models import Impression
from tests.support.site import PERSON, fill_board, sign_in
from tests.support.traffic import counted

PHONE = {"viewport": {"width": 390, "height": 800}, "user_agent": PERSON}


def box_of(page):
    return page.get_by_role("combobox", name="Search jobs")


def suggestions(page):
    return page.get_by_role("listbox", name="Suggestions").get_by_role("option")


def test_completions_by_keyboard(page, ada):
    sign_in(page)
    box = box_of(page)
    box.fill("phleb")
    expect(suggestions(page)).to_have_text(["Phlebotomy Skill"])
    box.press("Escape")
    expect(box).to_have_attribute("aria-expanded", "false")
    expect(box).to_have_value("phleb")
    box.press("ArrowDown")
    expect(box).to_have_attribute("aria-expanded", "true")
    box.press("ArrowDown")
    expect(suggestions(page)).to_have_attribute("aria-selected", "true")
    expect(box).to_have_attribute("aria-activedescendant", suggestions(page).get_attribute("id"))
    box.press("Enter")
    expect(page).to_have_url("/jobs/?q=Phlebotomy")
    page.wait_for_load_state()
    box.fill("che")
    expect(suggestions(page).first).to_be_visible()
    box.press("Enter")
    expect(page).to_have_url("/jobs/?q=che")


def test_a_completion_is_text_and_takes_a_tap(api, browser, live_server):
    api.post("jobs/", {"id": "j", "title": "Porter", "company": "Zed <i>Ltd</i>"})
    with browser.new_context(base_url=live_server.url, has_touch=True, **PHONE) as phone:
        page = phone.new_page()
        page.goto("/jobs/")
        box_of(page).fill("zed")
        expect(suggestions(page)).to_have_text(["Zed <i>Ltd</i> Company"])
        suggestions(page).tap()
        expect(page.get_by_role("heading", name="1 job")).to_be_visible()
        expect(page.locator(".job mark").first).to_contain_text("Zed")


def test_an_answer_to_earlier_typing_is_given_up(page, board):
    held = []
    page.route(re.compile(r"completions/\?q=nu$"), lambda route: held.append(route))
    page.goto("/jobs/")
    with page.expect_request(re.compile("q=nu$")):
        box_of(page).fill("nu")
    with page.expect_event("requestfailed"):
        box_of(page).fill("phleb")
    expect(suggestions(page)).to_have_text(["Phlebotomy Skill"])


def test_filters_and_pages_on_a_phone_without_javascript(api, browser, live_server):
    fill_board(api, 12)
    with browser.new_context(base_url=live_server.url, java_script_enabled=False, **PHONE) as phone:
        page = phone.new_page()
        page.goto("/jobs/")
        page.get_by_role("searchbox").fill("part time house in York")
        page.get_by_role("button", name="Search").click()
        expect(page.get_by_role("heading", name="12 jobs")).to_be_visible()
        page.locator(".filters > summary").click()
        page.get_by_role("checkbox", name="Part Time").uncheck()
        page.get_by_role("button", name="Apply filters").click()
        expect(page.get_by_role("heading", name="24 jobs")).to_be_visible()
        page.get_by_role("link", name="More jobs").click()
        expect(page.locator(".job")).to_have_count(4)
        page.get_by_role("link", name="Remove York").click()
        expect(page.get_by_role("heading", name="48 jobs")).to_be_visible()
    assert [page.query for page in Impression.objects.filter(starts_search=True)] == ["part time house in York"]


def test_back_returns_to_the_same_place_and_is_no_new_search(api, page, ada):
    fill_board(api, 12)
    sign_in(page)
    page.goto("/jobs/?q=house")
    page.get_by_role("link", name="More jobs").click()
    titles = page.locator(".job h3")
    expect(titles).to_have_count(40)
    loaded, job = titles.all_inner_texts(), titles.nth(32).get_by_role("link")
    job.click()
    page.get_by_role("button", name="Apply", exact=True).click()
    page.get_by_role("heading", name="You have applied").wait_for()
    while "q=house" not in page.url:
        page.go_back()
    expect(titles).to_have_text(loaded)
    expect(job).to_be_in_viewport()
    expect(page.locator(".job").nth(32)).to_contain_text("Applied")
    page.reload()
    page.get_by_role("link", name="Newest").click()
    expect(page.get_by_role("link", name="Newest")).to_have_attribute("aria-current", "true")
    assert Impression.objects.filter(starts_search=True).count() == 1
    assert counted(kind="search")[1:] == (1, 1, 0)


def test_related_jobs_have_one_heading_however_many_pages_they_fill(api, page):
    cooks = [{"id": f"c{n}", "title": "Pastry Cook", "company": f"Bakery {n}"} for n in range(25)]
    api.post("jobs/", [{"id": "chef", "title": "Pastry Chef"}, *cooks])
    page.goto("/jobs/?q=pastry+chef")
    page.get_by_role("link", name="More jobs").click()
    expect(page.locator(".job")).to_have_count(26)
    expect(page.get_by_role("heading", name="Related jobs")).to_have_count(1)


def test_the_home_page_leads_to_the_filters_of_its_list(page, ada):
    sign_in(page)
    page.get_by_role("link", name="Filter these").click()
    page.get_by_role("checkbox", name="Chef work").check()
    page.get_by_role("checkbox", name="York").check()
    page.get_by_role("button", name="Apply filters").click()
    expect(page.locator(".job h3")).to_have_text([re.compile("Chef [13]")] * 2)
