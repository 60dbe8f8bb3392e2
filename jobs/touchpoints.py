"""Reading events in bulk, for attribution."""

from collections import defaultdict
from typing import NamedTuple
from uuid import UUID

from core.db import sql

# "+ 0" keeps the index by user: a popular job has far more events than a person.
_PATHS = """
    SELECT e.user_id, e.job_id, e.kind, {at}, CAST(e.list_id AS text) FROM (
        SELECT DISTINCT user_id, job_id FROM jobs_event
        WHERE id > %s AND id <= %s AND job_id IS NOT NULL
            AND (list_id IS NOT NULL OR kind IN ('apply', 'hire'))
    ) AS fresh
    JOIN jobs_event AS e ON e.user_id = fresh.user_id AND e.job_id + 0 = fresh.job_id
    ORDER BY e.at, e.id
"""


class Touchpoint(NamedTuple):
    kind: str
    at: float  # seconds since the epoch
    list_id: UUID | None


def touchpoints_around(after: int, through: int) -> dict[tuple[int, int], list[Touchpoint]]:
    """All events, oldest first, of each user and job with an attributable one in that range of ids."""
    paths = defaultdict(list)
    query = _PATHS.format(at=sql.epoch("e.at"))
    for user, job, kind, at, list_id in sql.rows(query, [after, through]):
        paths[user, job].append(Touchpoint(kind, at, UUID(list_id) if list_id else None))
    return paths
