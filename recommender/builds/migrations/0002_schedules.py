import json
from typing import Any

from django.db import migrations


def seed_schedule(apps: Any, name: str, task: str, *args: str, every: int, period: str) -> None:
    """A `beat_schedule` setting would overwrite an admin's edits at each start."""
    intervals = apps.get_model("django_celery_beat", "IntervalSchedule").objects
    interval = intervals.filter(every=every, period=period).first() or intervals.create(every=every, period=period)
    fields = {"task": task, "args": json.dumps(args), "interval": interval}
    if period == "minutes":
        # Runs that pile up while no worker is there are of no use afterwards.
        fields["expire_seconds"] = every * 60
    apps.get_model("django_celery_beat", "PeriodicTask").objects.get_or_create(name=name, defaults=fields)


def seed(apps: Any, schema_editor: Any) -> None:
    for name, period in (("jobs", "hours"), ("skills", "days"), ("projects", "days")):
        apps.get_model("builds", "Recommender").objects.get_or_create(name=name)
        seed_schedule(apps, f"Rebuild {name}", "recommender.tasks.scheduled_rebuild", name, every=1, period=period)
    for name in ("jobs", "skills"):
        seed_schedule(apps, f"Evaluate {name}", "recommender.tasks.evaluate", name, every=7, period="days")
    seed_schedule(apps, "Drop old events and sessions", "recommender.tasks.drop_what_is_old", every=1, period="days")
    seed_schedule(apps, "Find work that is owed", "recommender.tasks.sweep", every=1, period="minutes")


class Migration(migrations.Migration):
    dependencies = [("builds", "0001_initial"), ("django_celery_beat", "0019_alter_periodictasks_options")]
    operations = [migrations.RunPython(seed, migrations.RunPython.noop)]
