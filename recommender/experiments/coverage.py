"""User coverage and catalogue coverage of the job lists that were shown."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from django.utils import timezone

from core.db import sql
from jobs.models import Event, Job

PERIOD = timedelta(days=7)
# Plain SQL, since a QuerySet cannot be streamed behind PgBouncer.
_IMPRESSIONS = """
    SELECT model, kind, user_id, jobs, sources FROM experiments_shownlist
    WHERE counted = %s AND at >= %s AND kind <> 'search'
"""


@dataclass
class _ModelCoverage:
    asked: set[int] = field(default_factory=set)
    served: set[int] = field(default_factory=set)
    jobs: set[str] = field(default_factory=set)


def measure_coverage() -> dict[str, Any]:
    """The last week's [covered, all] for active users and open jobs, also by model.

    A model covers a user if it finds a job itself, beside the popular fallback.
    """
    since = timezone.now() - PERIOD
    models: dict[str, _ModelCoverage] = defaultdict(_ModelCoverage)
    events = Event.objects.filter(at__gte=since)
    active = set(events.values_list("user_id", flat=True).distinct())
    users: set[int] = set()
    shown: set[str] = set()
    for block in sql.stream(_IMPRESSIONS, [True, sql.moment(since)]):
        for model, kind, user, jobs, sources in block:
            shown.update(ids := jobs.split())
            if user is None:
                continue
            active.add(user)
            if ids:
                users.add(user)
            if kind == "personal":
                covered = models[model]
                covered.asked.add(user)
                covered.jobs.update(ids)
                if any(source != "popular" or model == "popular" for source in sources.split()):
                    covered.served.add(user)
    open_jobs = set(map(str, Job.objects.open().values_list("id", flat=True)))

    def coverage(users: set[int], of: set[int], jobs: set[str]) -> dict[str, list[int]]:
        return {"users": [len(users), len(of)], "jobs": [len(jobs & open_jobs), len(open_jobs)]}

    by_model = {name: coverage(m.served, m.asked, m.jobs) for name, m in models.items()}
    return {**coverage(users, active, shown), "models": by_model}
