"""A job that was closed by mistake comes back with its applications, whatever retention did meanwhile."""

from datetime import timedelta

import pytest
from django.utils import timezone

from jobs.models import Event, Job
from jobs.retention import drop_old_events
from tests.support.api import ago
from tests.support.clock import set_clock

HEADER = "id,title,status,expires_at\nj1,Cook,,\n"
MISTAKES = {"left out": "", "closed": "j2,Chef,closed,\n", "expired long ago": "j2,Chef,,2001-01-01\n"}


@pytest.fixture(params=MISTAKES.values(), ids=MISTAKES)
def mistaken_feed(request, ingest, api, settings):
    settings.KINDRED_EVENT_DAYS = 7
    ingest("jobs", f"{HEADER}j2,Chef,,\n", "--full")
    api.post("events/", [{"user": "ann", "kind": kind, "job": "j2", "at": ago(days=90)} for kind in ("view", "apply")])
    ingest("jobs", HEADER + request.param, "--full")
    assert not Job.objects.get(ref="j2").is_open
    return HEADER + request.param


def test_the_job_returns_with_its_applications(mistaken_feed, ingest, api, monkeypatch):
    set_clock(monkeypatch, timezone.now() + timedelta(days=29))
    drop_old_events()

    ingest("jobs", f"{HEADER}j2,Chef,open,\n", "--full")

    assert [event["kind"] for event in api.get("events/", user="ann")["results"]] == ["apply"]
    assert (set(api.ids("jobs")), api.ids("jobs", user="ann")) == ({"j1", "j2"}, ["j1"])


def test_a_job_that_stays_closed_loses_them_after_30_days(mistaken_feed, ingest, monkeypatch):
    set_clock(monkeypatch, timezone.now() + timedelta(days=31))
    ingest("jobs", mistaken_feed.replace("Chef", "Head chef"), "--full")

    drop_old_events()

    assert not Event.objects.exists()
