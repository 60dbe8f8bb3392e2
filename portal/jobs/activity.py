"""What a user did lately, as their home page tells it."""

from datetime import UTC, datetime
from typing import NamedTuple

from accounts.models import User
from jobs.models import Event
from jobs.rows import latest_activity

RECENT = 6


class Activity(NamedTuple):
    kind: Event.Kind
    at: datetime
    query: str
    ref: str | None  # of the job; None for a search
    title: str | None


def recent_activity(user: User) -> list[Activity]:
    """The user's latest event for each of their last few jobs and searches."""
    latest: dict[tuple[str | None, str], Activity] = {}
    for kind, seconds, query, ref, title in latest_activity(user.pk, RECENT * 4):
        at, subject = datetime.fromtimestamp(seconds, UTC), (ref, "" if ref else query)
        latest.setdefault(subject, Activity(Event.Kind(kind), at, query, ref, title))
    return list(latest.values())[:RECENT]
