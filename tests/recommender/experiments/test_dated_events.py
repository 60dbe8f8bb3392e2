"""Events that are dated by day."""

from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from accounts.models import User
from jobs.models import Event
from recommender.experiments import readings
from recommender.experiments.models import Enrolment, Impression
from tests.support.traffic import counted, event, show, small_board, started

ZONES = ["UTC", "America/Los_Angeles", "Pacific/Auckland", "Asia/Kathmandu"]


@pytest.fixture(autouse=True)
def _board(api):
    small_board(api)


def three_days_ago(zone, hour):
    day = timezone.now().date() - timedelta(days=3)
    return datetime.combine(day, time(hour, 10), ZoneInfo(zone))


def dated(kind, job, at, days=0, list_id=None):
    return event("ann", kind, job, list_id) | {"at": str(at.date() + timedelta(days=days))}


def join(at):
    arm = started().arms.first()
    Enrolment.objects.create(arm=arm, user=User.objects.get(ref="ann"), at=at)
    return arm


@pytest.mark.parametrize("hour", [0, 14, 23])
@pytest.mark.parametrize("zone", ZONES)
def test_application_counts_from_the_day_on_which_its_user_joined(api, settings, zone, hour):
    settings.TIME_ZONE = zone
    arm = join(joined := three_days_ago(zone, hour))
    api.post("events/", [dated("apply", f"j{n}", joined, days) for n, days in enumerate((0, 1, -3))])

    sample = readings.sample_of(arm, joined, timezone.now())

    assert (sample.after, sample.before) == (2, 1)


@pytest.mark.parametrize("zone", ZONES)
def test_application_stored_at_midnight_in_utc_counts_once_and_the_day_before_does_not(api, settings, zone):
    settings.TIME_ZONE = zone
    arm = join(joined := three_days_ago(zone, 23))
    for job, days in (("j0", 0), ("j1", -1)):
        api.post("events/", event("ann", "apply", job) | {"at": f"{joined.date() + timedelta(days=days)}T00:00Z"})

    sample = readings.sample_of(arm, joined, timezone.now())

    assert (sample.after, sample.before) == (1, 1)


def test_application_from_the_arms_list_counts_although_the_senders_clock_is_slow(api):
    arm = join(timezone.now())
    from_list = event("ann", "apply", "j0", show("ann", arm_id=arm.pk), minutes=5)
    api.post("events/", [from_list, event("ann", "apply", "j1", minutes=5)])
    counted()

    assert readings.sample_of(arm, timezone.now(), timezone.now()).after == 1


@pytest.mark.parametrize("zone", ZONES)
@pytest.mark.parametrize("clock", ["", "T00:00Z"])
def test_applications_are_credited_to_that_evenings_list(api, settings, zone, clock):
    settings.TIME_ZONE = zone
    list_id, shown = show("ann"), three_days_ago(zone, 22)
    Impression.objects.update(at=shown)
    day = {"at": f"{shown.date()}{clock}"}
    timed_view = event("ann", "view", "j0", list_id) | {"at": (shown + timedelta(minutes=1)).isoformat()}
    api.post("events/", [timed_view, event("ann", "apply", "j0") | day])
    api.post("events/", [event("ann", "apply", "j1") | day, event("ann", "view", "j1", list_id) | day])
    api.post("events/", [event("ann", "apply", "j2", list_id) | day, dated("apply", "j3", shown, -2, list_id)])

    assert Event.objects.count() == 6
    assert counted() == (4, 2, 3, 0)
