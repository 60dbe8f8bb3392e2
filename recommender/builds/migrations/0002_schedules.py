from typing import Any

from django.db import migrations

from recommender.builds.schedules import seed_schedule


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
