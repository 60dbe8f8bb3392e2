"""How many of the site's users and open jobs the recommendations reach."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from django.utils import timezone

from core.db import sql
from jobs.models import Event, Job

PERIOD = timedelta(days=7)
_LISTS = "SELECT model, kind, user_id, jobs, sources FROM experiments_shownlist WHERE counted = %s AND at >= %s"


@dataclass
class _Reach:
    asked: set[int] = field(default_factory=set)
    served: set[int] = field(default_factory=set)
    jobs: set[str] = field(default_factory=set)


def measure_coverage() -> dict[str, Any]:
    """Over the last week: active users and those shown a job, open jobs and those shown, and the same by model.

    A model serves a user when it places a job itself, and does not only fill the list with popular ones.
    """
    since = timezone.now() - PERIOD
    models: dict[str, _Reach] = defaultdict(_Reach)
    active = set(Event.objects.filter(at__gte=since).values_list("user_id", flat=True).distinct())
    users: set[int] = set()
    shown: set[str] = set()
    for block in sql.stream(_LISTS, [True, sql.moment(since)]):
        for model, kind, user, jobs, sources in block:
            shown.update(ids := jobs.split())
            if user is None:
                continue
            active.add(user)
            if ids:
                users.add(user)
            if kind == "personal":
                reach = models[model]
                reach.asked.add(user)
                reach.jobs.update(ids)
                if any(source != "popular" or model == "popular" for source in sources.split()):
                    reach.served.add(user)
    open_jobs = set(map(str, Job.objects.open().values_list("id", flat=True)))
    return {
        "users": [len(users), len(active)],
        "jobs": [len(shown & open_jobs), len(open_jobs)],
        "models": {
            model: {
                "users": [len(reach.served), len(reach.asked)],
                "jobs": [len(reach.jobs & open_jobs), len(open_jobs)],
            }
            for model, reach in models.items()
        },
    }
