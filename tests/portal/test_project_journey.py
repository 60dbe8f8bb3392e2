import json

from playwright.sync_api import expect

from tests.projects.drawings import counter, full_adder, nand_adder, public


def test_a_new_user_creates_a_project_and_sees_its_neighbours(page, api):
    api.post(
        "projects/",
        [public("sums", "Summer", circuit=nand_adder()), public("ticks", "Ring counter", circuit=counter())],
    )
    page.goto("/accounts/signup/?next=/new-project/")
    page.get_by_label("Email").fill("maker@example.org")
    page.get_by_label("Password").fill("solder and flux")
    page.get_by_label("Password").press("Enter")
    page.wait_for_url(lambda url: "signup" not in url)
    page.goto("/new-project/")
    first = page.get_by_role("region", name="Similar projects").get_by_role("listitem").first

    page.get_by_label("Name").press_sequentially("counters")
    expect(first).to_contain_text("Ring counter")

    page.get_by_label("Name").fill("Homework")
    file = {"name": "adder.cv", "mimeType": "application/json", "buffer": json.dumps(full_adder()).encode()}
    page.get_by_label("Circuit", exact=True).set_input_files(file)
    expect(first).to_contain_text("Summer")

    page.get_by_label("Everyone").check()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Homework")
    expect(page.get_by_role("img", name="Schematic of Main")).to_be_visible()
    expect(first).to_contain_text("Has outputs that compute the same logic")

    first.get_by_role("link").click()
    expect(first).to_contain_text("Homework")
    page.get_by_role("button", name="Star").click()
    expect(page.get_by_role("button", name="Star · 1")).to_have_attribute("aria-pressed", "true")
