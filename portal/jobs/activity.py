"""What a user did lately, as their home page tells it."""

from datetime import UTC, datetime
from typing import NamedTuple

from accounts.models import User
from core.db import sql
from jobs.models import Event

RECENT = 6


class Deed(NamedTuple):
    kind: Event.Kind
    at: datetime
    query: str
    ref: str | None  # of the job; None for a search
    title: str | None


def recent_activity(user: User) -> list[Deed]:
    """The latest thing that the user did about each of their last few jobs and searches."""
    query = (
        f"SELECT e.kind, {sql.epoch('e.at')}, e.query, j.ref, j.title "
        "FROM jobs_event e LEFT JOIN jobs_job j ON j.id = e.job_id "
        "WHERE e.user_id = %s AND e.kind IN ('view', 'save', 'apply', 'hire', 'search') "
        "AND coalesce(j.status, '') <> 'deleted' ORDER BY e.at DESC, e.id DESC LIMIT %s"
    )
    latest: dict[tuple[str | None, str], Deed] = {}
    for kind, at, typed, ref, title in sql.rows(query, [user.pk, RECENT * 4]):
        deed = Deed(Event.Kind(kind), datetime.fromtimestamp(at, UTC), typed, ref, title)
        latest.setdefault((ref, "" if ref else typed), deed)
    return list(latest.values())[:RECENT]
