"""Renames fields and tasks, and hands three models to `core`. No table or column changes."""

from typing import Any

from django.db import migrations, models

MOVED_TASKS = {
    "recommender.tasks.sweep": "ops.tasks.sweep",
    "recommender.tasks.drop_what_is_old": "ops.tasks.delete_expired_data",
}


def move_tasks(apps: Any, schema_editor: Any) -> None:
    schedules = apps.get_model("django_celery_beat", "PeriodicTask").objects
    for old, new in MOVED_TASKS.items():
        schedules.filter(task=old).update(task=new)
    schedules.filter(name="Find work that is owed").update(name="Find pending work")


class Migration(migrations.Migration):
    dependencies = [("builds", "0003_incidents_and_checksums")]
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.DeleteModel("Heartbeat"),
                migrations.DeleteModel("Incident"),
                migrations.DeleteModel("Lease"),
                migrations.RenameField("recommender", "held", "pinned"),
                migrations.AlterField("recommender", "pinned", models.BooleanField(db_column="held", default=False)),
                migrations.RenameField("recommender", "owed_at", "pending_since"),
                migrations.AlterField(
                    "recommender", "pending_since", models.DateTimeField(db_column="owed_at", null=True)
                ),
            ]
        ),
        migrations.RunPython(move_tasks, migrations.RunPython.noop),
    ]
