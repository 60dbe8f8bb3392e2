"""What a user did lately, as their home page tells it."""

from datetime import datetime
from typing import NamedTuple

from accounts.models import User
from jobs.models import Event, Job

RECENT = 6
_KINDS = "view", "save", "apply", "hire", "search"


class Activity(NamedTuple):
    kind: Event.Kind
    at: datetime
    query: str
    ref: str | None  # of the job; None for a search
    title: str | None


def recent_activity(user: User) -> list[Activity]:
    """The user's latest event for each of their last few jobs and searches."""
    events = Event.objects.filter(user=user.pk, kind__in=_KINDS).order_by("-at", "-id")
    events = events.exclude(job__status=Job.Status.DELETED)
    rows = events.values_list("kind", "at", "query", "job__ref", "job__title")
    latest: dict[tuple[str | None, str], Activity] = {}
    for kind, at, query, ref, title in rows[: RECENT * 4]:
        subject = ref, "" if ref else query
        latest.setdefault(subject, Activity(Event.Kind(kind), at, query, ref, title))
    return list(latest.values())[:RECENT]
