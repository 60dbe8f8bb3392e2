from datetime import timedelta
from uuid import UUID, uuid4

import pytest
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from accounts.models import User
from jobs.models import Event
from recommender.experiments import rollup
from recommender.experiments.models import Credit, DailyFigure, Enrolment, Impression, RollupState
from recommender.experiments.personal import impression_data
from tests.support.traffic import JOBS, counted, event, show, small_board, started


@pytest.fixture(autouse=True)
def _board(api):
    small_board(api)


def test_a_served_list_is_credited_from_view_to_hire(api):
    served = api.get("recommendations/jobs/", user="ann", limit=5)
    job = served["results"][2]["id"]
    api.post("events/", [event("ann", kind, job, served["list"]) for kind in ("view", "apply")])
    api.post("events/", event("ann", "hire", job))
    assert counted(model="ranker").rates == [0.2, 0.2, 0.2]
    assert counted(position=3) == (1, 1, 1, 1)


def test_an_unlogged_list_is_not_shown_and_takes_no_credit(api):
    served = api.get("recommendations/jobs/", user="ann", log="false")
    api.post("events/", event("ann", "view", served["results"][0]["id"], served["list"]))
    assert counted() == (0, 0, 0, 0)


@pytest.mark.parametrize("case", ["never issued", "another user's", "without that job", "not an id"])
def test_a_view_that_names_the_wrong_list_is_stored_and_credits_nothing(api, case):
    arm = started().arms.first()
    lists = {"another user's": show("bea", arm_id=arm.pk), "without that job": show("ann", JOBS[4:8], arm_id=arm.pk)}
    api.post("events/", event("ann", "view", "j0", (lists | {"not an id": "x"}).get(case, str(uuid4()))))
    assert Event.objects.count() == 1
    assert counted() == (8, 0, 0, 0)


def test_repeated_views_and_hires_count_once(api):
    shown = show("ann", days_ago=5)
    api.post("events/", event("ann", "apply", "j0", shown, days=4))
    for days in (3, 2, 1):
        api.post("events/", [event("ann", kind, "j0", shown, days=days) for kind in ("view", "hire")])
        assert counted() == (4, 1, 1, 1)


@pytest.mark.parametrize(("days_after", "credited"), [(6.9, 1), (7.1, 0), (-0.5, 1), (-1.1, 0)])
def test_the_window_is_seven_days_and_allows_for_a_slow_clock(api, days_after, credited):
    shown = show("ann", days_ago=10)
    api.post("events/", [event("ann", kind, "j0", shown, days=10 - days_after) for kind in ("view", "apply", "hire")])
    assert counted() == (4, credited, credited, credited)


def test_an_application_goes_to_the_last_list_through_which_the_job_was_opened(api):
    first, second = show("ann", days_ago=3), show("ann", days_ago=2, model="skills")
    api.post("events/", [event("ann", "view", "j0", first, days=3), event("ann", "view", "j0", second, days=2)])
    api.post("events/", [event("ann", "apply", "j0"), event("ann", "apply", "j1")])
    assert (counted(model="ranker"), counted(model="skills")) == ((4, 1, 0, 0), (4, 1, 1, 0))


def test_a_view_that_arrives_late_does_not_credit_the_application_again(api):
    first, second = show("ann", days_ago=3), show("ann", days_ago=2)
    api.post("events/", [event("ann", "view", "j0", first, days=3), event("ann", "apply", "j0")])
    counted()
    api.post("events/", event("ann", "view", "j0", second, days=2))
    assert counted() == (8, 2, 1, 0)


@settings(max_examples=15)
@given(order=st.permutations(range(5)), pauses=st.lists(st.booleans(), min_size=5, max_size=5))
def test_the_order_in_which_events_arrive_changes_nothing(api, order, pauses):
    with transaction.atomic():
        shown = show("ann", days_ago=20)
        story = [("view", "j0", shown, 20), ("apply", "j0", None, 18), ("hire", "j0", None, 1)]
        story += [("view", "j0", shown, 19), ("hire", "j1", shown, 19)]
        for index, pause in zip(order, pauses, strict=True):
            api.post("events/", event("ann", *story[index][:3], days=story[index][3]))
            if pause:
                counted()
        assert counted(day=timezone.localdate() - timedelta(days=20)) == counted() == (4, 1, 1, 1)
        transaction.set_rollback(True)


def test_a_later_page_keeps_its_places_and_is_stored_once(api):
    shown = UUID(show("ann"))
    for _ in range(2):
        show("ann", JOBS[4:8], list_id=shown, first_position=5)
    api.post("events/", event("ann", "view", "j5", str(shown)))
    assert (counted(), counted(position=6)) == ((8, 1, 0, 0), (1, 1, 0, 0))


def test_a_visitors_list_is_counted_apart_and_credited_once(api):
    shown = show(None)
    api.post("events/", [event(user, "view", "j0", shown) for user in ("ann", "bea")])
    assert (counted(kind="visitor"), counted(kind="personal")) == ((4, 1, 0, 0), (0, 0, 0, 0))


def test_pruning_changes_no_figure_and_a_hire_months_later_still_counts(api):
    old, recent = show("ann", days_ago=61), show("ann", days_ago=59)
    api.post("events/", [event("ann", kind, "j0", old, days=61) for kind in ("view", "apply")])
    assert counted() == (8, 1, 1, 0)
    assert [str(page.list_id) for page in Impression.objects.all()] == [recent]
    assert [credit.kind for credit in Credit.objects.all()] == ["apply"]
    api.post("events/", [event("ann", "hire", "j0"), event("ann", "view", "j0", old, days=60)])
    assert counted() == (8, 1, 1, 1)
    assert DailyFigure.objects.get(hires=1).day == timezone.localdate() - timedelta(days=61)


def test_a_hire_counts_after_the_view_that_named_the_list_has_been_deleted(api):
    api.post("events/", [event("ann", "view", "j0", show("ann")), event("ann", "apply", "j0")])
    counted()
    Event.objects.filter(kind="view").delete()
    api.post("events/", event("ann", "hire", "j0"))
    assert counted() == (4, 1, 1, 1)


def test_an_event_that_commits_after_a_later_one_is_found(api):
    shown = show("ann")
    api.post("events/", [event("ann", "view", job, shown) for job in ("j0", "j1")])
    slow = Event.objects.earliest("id")
    Event.objects.filter(pk=slow.pk).delete()
    assert counted().views == 1
    slow.save()
    RollupState.objects.update(reread_at=F("reread_at") - rollup.LONGEST_TRANSACTION)
    assert counted().views == 2


def test_a_backlog_is_counted_in_turns(api, monkeypatch):
    monkeypatch.setattr(rollup, "_IMPRESSION_BATCH", 2)
    monkeypatch.setattr(rollup, "_EVENT_BATCH", 2)
    api.post("events/", [event("ann", "view", job, show("ann", JOBS)) for job in JOBS[:7]])
    turns = next(turn for turn in range(100) if rollup.roll_up(seconds=0))
    assert turns > 5
    assert counted() == (84, 7, 0, 0)


def test_a_user_can_download_their_lists_and_erasure_leaves_only_the_totals(api):
    started({}, {"model": "hybrid"})
    served = api.get("recommendations/jobs/", user="ann", limit=2)
    jobs = [result["id"] for result in served["results"]]
    api.post("events/", event("ann", "apply", jobs[0], served["list"]))
    before, data = counted(), impression_data(User.objects.get(ref="ann"))
    assert [page["jobs"] for page in data["lists_shown"]] == [jobs]
    assert data["credited_to_lists"] == [{"kind": "apply", "job": jobs[0], "list": UUID(served["list"])}]
    assert [joined["experiment"] for joined in data["experiments"]] == ["Test"]
    assert not any(impression_data(User.objects.get(ref="bea")).values())
    api.ok("DELETE", "users/ann/")
    assert not any(model.objects.exists() for model in (Impression, Credit, Enrolment))
    assert counted() == before == (2, 0, 1, 0)


def test_coverage_counts_users_and_open_jobs(api):
    show("ann", JOBS[:6], model="hybrid", sources=["skills"] * 6)
    show("bea", JOBS[4:8], model="hybrid", sources=["popular"] * 4)
    show("bea", JOBS[8:], days_ago=8)
    api.post("events/", event("cat", "view", "j0"))
    api.ok("PATCH", "jobs/j0/", {"status": "closed"})
    counted()
    hybrid = {"users": [1, 2], "jobs": [7, 11]}
    assert RollupState.current().coverage == {"users": [2, 3], "jobs": [7, 11], "models": {"hybrid": hybrid}}
