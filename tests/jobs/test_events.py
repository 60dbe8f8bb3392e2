import hashlib
from importlib import import_module

import pytest
from django.apps import apps
from hypothesis import given
from hypothesis import strategies as st

from accounts.models import ErasedUser, User
from jobs.models import Event, Job
from jobs.retention import drop_old_events
from recommender.serving.users import job_state
from tests.support.api import ago

VIEW = {"user": "ann", "kind": "view", "job": "j1"}


@pytest.fixture(autouse=True)
def _jobs(api):
    api.post("jobs/", [{"id": "j1", "title": "Cook"}, {"id": "j2", "title": "Baker"}])


@pytest.mark.parametrize(
    ("first", "second", "stored"),
    [
        ({"id": "e1"}, {"id": "e1"}, 1),
        ({"id": "e1", "at": "2024-05-17T10:00:00Z"}, {"id": "e1", "at": "2024-05-17T10:00:09Z"}, 1),
        ({"id": "e1"}, {"id": "e1", "job": "j2"}, 2),
        ({"id": "e1"}, {"id": "e1", "user": "bob"}, 2),
        ({"id": "e1"}, {"id": "e1", "kind": "dismiss"}, 2),
        ({"id": "e1", "kind": "search", "query": "a"}, {"id": "e1", "kind": "search", "query": "b"}, 2),
        ({"id": "e1"}, {"id": "e2"}, 2),
        ({"at": "2024-05-17T10:00:00Z"}, {"at": "2024-05-17T12:00:00+02:00"}, 1),
        ({"at": "2024-05-17T10:00:00Z"}, {"at": "2024-05-17T10:00:01Z"}, 2),
        ({}, {}, 1),
        ({}, {"user": "bob"}, 2),
        ({"kind": "search", "query": "a"}, {"kind": "search", "query": "b"}, 2),
        ({"kind": "apply", "id": "e1"}, {"kind": "apply", "id": "e2", "at": "2024-05-17"}, 1),
    ],
)
def test_events_that_are_the_same_are_stored_once(api, first, second, stored):
    created = [api.post("events/", VIEW | change)["created"] for change in (first, second)]

    assert (created, Event.objects.count()) == ([1, stored - 1], stored)


def test_save_unsave_and_save_in_one_batch_leave_the_job_saved(api):
    api.post("events/", [VIEW | {"kind": kind} for kind in ("save", "unsave", "save")])

    assert len(job_state(User.objects.get().pk).saved) == 1


@given(st.lists(st.sampled_from(["dismiss", "undismiss"]), min_size=1, max_size=8))
def test_marks_dated_by_day_end_as_the_last_one_says_however_often_they_are_sent(api, kinds):
    Event.objects.all().delete()
    log = [VIEW | {"kind": kind, "at": "2024-05-17"} for kind in kinds]

    api.post("events/", log)

    assert api.post("events/", log)["created"] == 0
    assert bool(job_state(User.objects.get().pk).dismissed) == (kinds[-1] == "dismiss")


def test_events_that_were_keyed_by_their_id_alone_are_not_stored_again_after_the_migration(api):
    sent = [
        VIEW | {"id": "1"},
        {"user": "zoë", "kind": "search", "query": "50% café", "id": "ats:2/é"},
        VIEW | {"kind": "apply", "id": "3"},
        VIEW | {"at": "2024-05-17"},
    ]
    api.post("events/", sent)
    for ref in ("1", "ats:2/é"):
        Event.objects.filter(ref=ref).update(key=hashlib.blake2b(ref.encode(), digest_size=16).hexdigest())

    import_module("jobs.migrations.0006_keys_with_ids").remake_keys(apps, None)

    assert api.post("events/", sent)["unchanged"] == 4
    assert api.post("events/", {"user": "bob", "kind": "dismiss", "job": "j1", "id": "1"})["created"] == 1


def test_views_and_searches_of_someone_who_opted_out_are_dropped_and_their_decisions_kept(api):
    api.post("users/", {"id": "ann", "personalise": False})
    kinds = ("view", "search", "save", "dismiss", "apply")

    reply = api.post("events/", [*(VIEW | {"kind": kind} for kind in kinds), VIEW | {"user": "bob"}])

    assert (reply["created"], reply["dropped"], reply["opted_out"]) == (4, 2, 2)
    assert set(Event.objects.filter(user__ref="ann").values_list("kind", flat=True)) == {"save", "dismiss", "apply"}


@pytest.mark.parametrize(
    ("change", "field"),
    [({"job": "missing"}, "job"), ({"job": ""}, "job"), ({"kind": "click"}, "kind"), ({"at": ago(days=-2)}, "at")],
)
def test_invalid_event_is_named_and_creates_no_user(api, change, field):
    reply = api.call("POST", "events/", [VIEW, VIEW | change])

    assert [(error["index"], error["field"]) for error in reply.json()["errors"]] == [(1, field)]
    assert not User.objects.exists()


def test_events_are_listed_newest_first_in_pages(api):
    api.post(
        "events/",
        [VIEW | {"id": f"e{n}", "at": f"2024-05-1{n}T10:00:00.25Z"} for n in range(3)] + [VIEW | {"user": "bob"}],
    )

    first = api.get("events/", user="ann", limit=2)
    second = api.get(first["next"])

    assert [event["id"] for event in first["results"] + second["results"]] == ["e2", "e1", "e0"]
    assert (second["results"][0]["at"], second["next"]) == ("2024-05-10T10:00:00.250000Z", None)


def test_erased_users_events_are_dropped_until_they_are_readmitted(api):
    api.post("events/", VIEW)

    api.ok("DELETE", "users/ann/")

    assert "ann" not in ErasedUser.objects.get().digest
    assert api.post("events/", VIEW)["dropped"] == 1
    assert (User.objects.count(), Event.objects.count()) == (0, 0)
    api.post("users/", {"id": "ann"}, readmit="true")
    assert api.post("events/", VIEW)["created"] == 1


def test_retention_drops_old_events_but_not_decisions_about_open_jobs(api, settings):
    old = [VIEW | {"kind": kind, "job": job, "at": ago(days=40)} for kind in ("view", "apply") for job in ("j1", "j2")]
    api.post("events/", [*old, VIEW | {"job": "j2", "at": ago(days=20)}])
    api.ok("PATCH", "jobs/j2/", {"status": "closed"})
    Job.objects.filter(ref="j2").update(closed_at=ago(days=31), ends_at=ago(days=31))
    drop_old_events()
    assert Event.objects.count() == 5

    settings.KINDRED_EVENT_DAYS = 30
    drop_old_events()

    assert set(Event.objects.values_list("kind", "job__ref")) == {("apply", "j1"), ("view", "j2")}
