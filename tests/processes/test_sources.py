"""Sources under `serve`, with a server of feeds on loopback."""

import pytest

from tests.support.feeds import FeedServer, cut_short, hang, jobs_json, reply
from tests.support.instance import eventually

ALL = {"north:1", "north:2", "north:3", "south:1", "south:2", "south:3"}
ADD_ADMIN = (
    "from accounts.models import User; "
    "User.objects.create_user('boss@example.org', 'three plain words', is_staff=True, is_superuser=True)"
)


@pytest.fixture
def feeds(instance):
    instance.env["KINDRED_SOURCE_HOSTS"] = "127.0.0.1"
    server = FeedServer()
    yield server
    server.close()


@pytest.fixture
def admin(instance, feeds, browser):
    """A browser tab that is signed in to the admin of a running site."""
    instance.run("shell", "-c", ADD_ADMIN)
    instance.serve()
    context = browser.new_context(base_url=f"http://127.0.0.1:{instance.port}")
    context.set_default_timeout(120_000)
    page = context.new_page()
    page.goto("/admin/")
    page.fill("[name=username]", "boss@example.org")
    page.fill("[name=password]", "three plain words")
    page.keyboard.press("Enter")
    page.wait_for_url(lambda url: "login" not in url)
    yield page
    context.close()


def wait_for_run(page, number, words):
    page.locator(f"#runs > li:nth-last-child({number})", has_text=words).wait_for()


def test_of_two_sources_with_the_same_ids_only_the_dropped_job_closes(instance, feeds, admin):
    def open_ids():
        return {ref for (ref,) in instance.sql("SELECT ref FROM jobs_job WHERE status = 'open'")}

    def fetch_now(name, answer):
        feeds.serve(f"/{name}", answer)
        admin.goto("/admin/sources/jobsource/")
        admin.get_by_role("link", name=name, exact=True).click()
        with admin.expect_navigation():
            admin.get_by_role("button", name="Fetch now").click()

    for name in ("north", "south"):
        admin.goto("/admin/sources/jobsource/add/")
        admin.get_by_label("Address").fill(feeds.serve(f"/{name}", jobs_json(1, 2, 3, company=name)))
        admin.fill("[name=name]", name)
        admin.click("[name=_save]")
        wait_for_run(admin, 1, "3 created")
    assert open_ids() == ALL

    fetch_now("south", reply(status=500))
    wait_for_run(admin, 2, "The server answered 500")

    # While one hangs, the worker fetches the other.
    requests = len(feeds.requests)
    fetch_now("south", hang)
    eventually(lambda: len(feeds.requests) > requests)
    south = admin.url
    fetch_now("north", jobs_json(1, 3, company="north"))
    wait_for_run(admin, 2, "1 closed")
    admin.get_by_text("What changed").first.click()
    assert "Closed: Post 2" in admin.locator("#runs > li").first.inner_text()
    admin.goto(south)
    wait_for_run(admin, 3, "did not answer in time")

    fetch_now("south", cut_short(jobs_json(1, 2, 3, company="south")))
    wait_for_run(admin, 4, "was cut short")
    fetch_now("south", reply("id,title\n1,Post 1\n2", Content_Length=None))
    wait_for_run(admin, 5, "may be cut short")

    assert open_ids() == ALL - {"north:2"}
    admin.goto("/admin/")
    warnings = admin.get_by_label("Warnings").inner_text()
    assert ("“south”" in warnings, "“north”" in warnings) == (True, False)


def test_a_build_is_made_while_every_fetch_is_held_up_and_the_next_worker_goes_on(instance, feeds):
    def keep_sending(handler):
        """Fast enough that no limit ends it within the test."""
        reply("[", Content_Length=None)(handler)
        while not feeds.released.wait(0.5):
            handler.wfile.write(b" " * 100_000)

    (instance.folder / "jobs.csv").write_text("id,title\n1,Vet\n2,Cook\n")
    script = (
        "from django.utils import timezone; from ingest.sources.models import JobSource; "
        "[JobSource.objects.create(name=name, address={!r}, due_at=timezone.now()) for name in 'abcde']"
    )
    instance.run("shell", "-c", script.format(feeds.serve("/feed", keep_sending)))
    worker = instance.serve("worker")
    eventually(lambda: len(feeds.requests) == 4)
    instance.run("ingest", "jobs", "jobs.csv")
    eventually(lambda: instance.sql("SELECT 1 FROM builds_recommender WHERE name = 'jobs' AND live_id IS NOT NULL"))
    assert instance.sql("SELECT status FROM sources_run") == [("running",)] * 4

    instance.kill(worker)
    feeds.serve("/feed", jobs_json(1))
    instance.sql("UPDATE builds_lease SET until = '2000-01-01 00:00:00'")
    instance.serve("worker")
    outcome = [("done",)] + [("failed",)] * 4
    eventually(lambda: instance.sql("SELECT status FROM sources_run ORDER BY status") == outcome)
    assert instance.sql("SELECT count(*) FROM jobs_job WHERE status = 'open'") == [(3,)]
