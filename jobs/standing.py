"""Where a user stands with jobs, as their events leave it."""

from collections.abc import Iterable
from typing import NamedTuple

from core.db import sql


class Standing(NamedTuple):
    """Job ids, each list with the latest last."""

    saved: list[int]
    dismissed: list[int]
    applied: list[int]
    hired: list[int]

    @property
    def barred(self) -> list[int]:
        """What must not be recommended."""
        return [*self.dismissed, *self.applied, *self.hired]


def standing_from(events: Iterable[tuple[int, str]]) -> Standing:
    """From (job id, kind) pairs, oldest first."""
    jobs: dict[str, dict[int, None]] = {kind: {} for kind in ("save", "dismiss", "apply", "hire")}
    for job, kind in events:
        if kind in jobs:
            jobs[kind][job] = None
        elif kind in ("unsave", "undismiss"):
            jobs[kind.removeprefix("un")].pop(job, None)
    return Standing(*map(list, jobs.values()))


def standing_of(user_id: int) -> Standing:
    query = "SELECT job_id, kind FROM jobs_event WHERE user_id = %s AND kind NOT IN ('view', 'search') ORDER BY at, id"
    return standing_from(sql.rows(query, [user_id]))
