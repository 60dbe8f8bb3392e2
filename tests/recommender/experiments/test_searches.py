from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.models import User
from recommender.experiments.models import Enrolment, Impression, RollupState
from recommender.experiments.personal import impression_data
from recommender.experiments.rollup import roll_up
from tests.support.site import words
from tests.support.traffic import counted, event, show, small_board, staff, started

RESULTS = "/admin/experiments/dailyfigure/"


@pytest.fixture(autouse=True)
def _board(api):
    small_board(api)


def report(address="/admin/", client=None):
    RollupState.objects.update(queries_due=timezone.now())
    roll_up()
    return (client or staff("all")).get(address)


def rows(name, reply=None):
    table = (reply or report()).context["queries"][name]
    return [[cell.text for cell in row] for row in table.rows]


def age(**time):
    Impression.objects.update(at=F("at") - timedelta(**time))


def test_each_page_is_an_impression_and_only_the_first_is_a_search(api):
    first = api.get("jobs/", q="Nurse", user="ann", limit=5)
    api.get(first["next"].removeprefix("/api/v1/"))
    api.get("jobs/", q="Nurse", limit=5, offset=10)
    pages = Impression.objects.order_by("pk")
    assert list(pages.values_list("user__ref", "query", "total", "first_position", "starts_search")) == [
        ("ann", "Nurse", 12, 1, True),
        ("ann", "Nurse", 12, 6, False),
        (None, "Nurse", 12, 11, False),
    ]
    assert str(pages[0].list_id) == first["list"]
    assert rows("commonest") == [["Nurse", "1", "0", "0.0%"]]


def test_recording_costs_one_insert(api):
    def statements(log):
        with CaptureQueriesContext(connection) as queries:
            api.get("jobs/", q="nurse", user="ann", log=log)
        return [query["sql"].split()[0] for query in queries]

    statements("false")
    assert sorted(statements("true")) == sorted([*statements("false"), "INSERT"])


@pytest.mark.parametrize("params", [{"q": "nurse", "log": "false"}, {"q": "nurse", "user": "bea"}, {"user": "ann"}])
def test_what_is_not_recorded(api, params):
    api.post("users/", {"id": "bea", "personalise": False})
    assert api.get("jobs/", **params)["results"]
    assert not Impression.objects.exists()


def test_a_query_is_credited_with_its_views_and_applications(api):
    found = api.get("jobs/", q="nurse", user="ann")
    for query in ("NURSE", "Nurse", "nurse", "triage"):
        api.get("jobs/", q=query)
    first, second = (result["id"] for result in found["results"][:2])
    api.post("events/", [event("ann", "view", job, found["list"]) for job in (first, second)])
    api.post("events/", event("ann", "apply", first))
    reply = report()
    assert rows("commonest", reply) == [["nurse", "4", "2", "25.0%"], ["triage", "1", "0", "0.0%"]]
    assert "Searches 5 Found nothing 0% Application rate 20.0%" in words(reply)
    assert "Exact 60 3.3% viewed: 2 1.67% applied: 1" in words(report(RESULTS))


def test_a_users_repeat_is_a_new_search_only_after_a_pause(api):
    for minutes in (5, 45, 0):
        api.get("jobs/", q="nurse", user="ann")
        age(minutes=minutes)
    assert rows("commonest")[0][:2] == ["nurse", "2"]


def test_searches_stay_out_of_the_lists_figures_and_of_experiments(api):
    started()
    show("bea")
    found = api.get("jobs/", q="nurse", user="ann")
    api.post("events/", [event("ann", kind, found["results"][0]["id"], found["list"]) for kind in ("view", "apply")])
    assert (counted(kind="search", arm_id=0), counted(kind="personal")) == ((12, 1, 1, 0), (4, 0, 0, 0))
    results = report().context["results"]
    assert list(results["totals"].values()) == ["4", "0", "0", "0"]
    assert [row[0].text for row in report(RESULTS).context["by_model"].rows] == ["ranker"]
    assert RollupState.current().coverage["jobs"] == [4, 12]
    assert not Enrolment.objects.exists()


def test_a_query_that_finds_nothing_is_listed_until_it_finds_a_job(api):
    for query in ("zzqx <b>", "zzqx <b>", "cooper", "nurse"):
        api.get("jobs/", q=query)
    reply = report()
    assert rows("unanswered", reply) == [["zzqx <b>", "2", "Add a synonym"], ["cooper", "1", "Add a synonym"]]
    assert "zzqx <b>" not in reply.text
    assert 'href="/admin/builds/synonymgroup/add/?phrases=cooper"' in reply.text
    api.post("jobs/", {"id": "cask", "title": "Cooper"})
    api.get("jobs/", q="cooper")
    assert rows("unanswered", report(client=staff("view_dailyfigure"))) == [["zzqx <b>", "2"]]
    assert "zzqx" not in report(client=staff("view_build")).text


def test_a_persons_queries_are_in_their_download_and_go_with_them_at_once(api):
    api.get("jobs/", q="nurse after burnout", user="ann")
    [page] = impression_data(User.objects.get(ref="ann"))["lists_shown"]
    assert (page["kind"], page["query"], page["total"]) == ("search", "nurse after burnout", 0)
    assert "burnout" in report().text
    api.ok("DELETE", "users/ann/")
    assert "burnout" not in staff("all").get("/admin/").text + str(RollupState.current().queries)
    assert not Impression.objects.exists()


def test_old_queries_leave_the_report_and_are_then_pruned(api):
    api.get("jobs/", q="nurse")
    age(days=31)
    assert "No search has been counted yet." in words(report())
    assert Impression.objects.count() == 1
    age(days=30)
    roll_up()
    assert not Impression.objects.exists()
