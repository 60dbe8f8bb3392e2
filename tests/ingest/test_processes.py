"""Loads that are killed half way, and loads beside a running site."""

from collections import defaultdict
from functools import partial
from itertools import pairwise

import pytest

from accounts.models import User
from ingest import uploads
from jobs.models import Job
from tests.support.instance import eventually
from tests.support.races import at_once

EVENTS = 30_000
SUBMIT = """
from django.core.files import File
from ingest import models, options, uploads
uploads.submit(models.Upload(kind="events"), [File(open("events.csv", "rb"))], options.Options())
"""


@pytest.fixture
def site(instance):
    """Has one job, and a file of events that the database alone could not tell from repeats."""
    (instance.folder / "jobs.csv").write_text("id,title\nj1,Nurse\n")
    instance.run("ingest", "jobs", "jobs.csv")
    rows = "".join(f"u{n % 500},j1,save,{n}\n" for n in range(EVENTS))
    (instance.folder / "events.csv").write_text(f"user,job,kind,query\n{rows}")
    return instance


def saves(site):
    """How many are stored, and how many of them differ."""
    return tuple(site.sql("SELECT count(*), count(DISTINCT query) FROM jobs_event WHERE kind = 'save'")[0])


def kill_once_storing(site, process):
    eventually(lambda: saves(site)[0])
    site.kill(process)
    assert saves(site)[0] < EVENTS


def test_killed_ingest_is_finished_by_running_it_again(site):
    kill_once_storing(site, site.start("ingest", "events", "events.csv"))
    site.run("ingest", "events", "events.csv")
    assert saves(site) == (EVENTS, EVENTS)


def test_each_users_events_are_stored_in_the_order_of_the_file(site):
    site.run("ingest", "events", "events.csv")

    by_user = defaultdict(list)
    for user, number in site.sql("SELECT user_id, query FROM jobs_event ORDER BY id"):
        by_user[user].append(int(number))

    assert sorted(by_user.values()) == [list(range(first, EVENTS, 500)) for first in range(500)]


def test_upload_whose_worker_is_killed_is_finished_by_the_next_worker(site):
    site.run("shell", "-c", SUBMIT)
    kill_once_storing(site, site.serve("worker"))
    assert site.sql("SELECT status FROM ingest_upload")[0][0] in ("checking", "storing")
    # The killed worker is an orphan, and seems alive until the system reaps it. Its lease would lapse in a minute.
    site.sql("UPDATE builds_lease SET until = '2000-01-01 00:00:00'")
    site.serve("worker")
    eventually(lambda: site.sql("SELECT 1 FROM ingest_upload WHERE NOT holds_files"))
    assert site.sql("SELECT status, attempts FROM ingest_upload") == [("done", 2)]
    assert saves(site) == (EVENTS, EVENTS)
    assert not list((site.home / "storage" / "uploads").iterdir())


def test_users_are_erased_while_their_events_are_loaded_and_their_lists_served(site):
    refs = [f"u{n}" for n in range(25)]
    site.env["KINDRED_WEB_WORKERS"] = "2"
    site.serve("web")
    load = site.start("ingest", "events", "events.csv")
    eventually(lambda: site.sql("SELECT count(*) FROM accounts_user")[0][0] == 500)
    for ref in refs:
        replies = at_once(
            partial(site.call, "GET", "recommendations/jobs/", user=ref),
            partial(site.call, "DELETE", f"users/{ref}/"),
            partial(site.call, "POST", "events/", {"user": ref, "kind": "view", "job": "j1"}),
        )
        assert [status for status, _ in replies] == [200, 204, 200]
    assert load.wait() == 0
    assert site.sql("SELECT count(*) FROM accounts_user")[0][0] == 475
    assert site.sql("SELECT count(*) FROM jobs_event")[0][0] == 475 * EVENTS // 500


def test_site_takes_writes_all_through_a_large_ingest(site):
    site.serve("web")
    site.api("POST", "events/", {"user": "visitor", "kind": "view", "job": "j1"})
    load = site.start("ingest", "events", "events.csv")
    eventually(lambda: saves(site)[0])
    sent = 0
    while load.poll() is None:
        sent += site.api("POST", "events/", {"user": "visitor", "kind": "search", "query": str(sent)})["created"]
    assert (load.returncode, saves(site)) == (0, (EVENTS, EVENTS))
    kinds = [kind for (kind,) in site.sql("SELECT kind FROM jobs_event ORDER BY id")]
    assert kinds.count("search") == sent
    times_let_in = sum(pair == ("search", "save") for pair in pairwise(kinds))
    assert times_let_in >= 3


def test_refusal_goes_to_standard_error_without_a_traceback(instance):
    (instance.folder / "jobs.csv").write_text("id,title\nj1,\n")
    done = instance.run("ingest", "jobs", "jobs.csv", check=False)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("jobs.csv, line 2: title is required\n")
    assert "Traceback" not in done.stderr


def test_admin_sends_a_file_and_the_page_follows_the_load(page, client, live_server):
    client.force_login(User.objects.create(email="boss@example.org", is_staff=True, is_superuser=True))
    page.context.add_cookies([{"name": "sessionid", "value": client.session.session_key, "url": live_server.url}])
    page.goto("/admin/ingest/upload/add/")
    page.select_option("[name=kind]", "jobs")
    content = b"id,title,Town\nj1,Vet,Acme\n"
    page.set_input_files("[name=file]", {"name": "a.csv", "mimeType": "text/csv", "buffer": content})
    page.click("[name=_save]")
    page.get_by_role("cell", name="Vet").wait_for()
    page.get_by_label("Town").select_option("company")
    page.get_by_role("columnheader", name="company").wait_for()
    page.get_by_role("button", name="Load", exact=True).click()
    page.get_by_text("Waiting").wait_for()
    uploads.load_next()
    page.get_by_text("Jobs: 1 created").wait_for()
    assert Job.objects.values_list("title", "company", "location").get() == ("Vet", "Acme", "")
