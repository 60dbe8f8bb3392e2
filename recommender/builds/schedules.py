"""Seeds beat's schedules from migrations. A `beat_schedule` setting would overwrite an admin's edits at each start."""

import json
from typing import Any


def seed_schedule(apps: Any, name: str, task: str, *args: str, every: int, period: str) -> None:
    """`period` is minutes, hours or days. The migration must depend on `django_celery_beat`'s."""
    intervals = apps.get_model("django_celery_beat", "IntervalSchedule").objects
    interval = intervals.filter(every=every, period=period).first() or intervals.create(every=every, period=period)
    fields = {"task": task, "args": json.dumps(args), "interval": interval}
    if period == "minutes":
        # Runs that pile up while no worker is there are of no use afterwards.
        fields["expire_seconds"] = every * 60
    apps.get_model("django_celery_beat", "PeriodicTask").objects.get_or_create(name=name, defaults=fields)
