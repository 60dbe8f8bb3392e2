import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("core", "0002_revision"), ("builds", "0004_layout")]
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Heartbeat",
                    fields=[
                        ("name", models.CharField(max_length=40, primary_key=True, serialize=False)),
                        ("at", models.DateTimeField()),
                    ],
                    options={"db_table": "builds_heartbeat", "default_permissions": ()},
                ),
                migrations.CreateModel(
                    name="Lease",
                    fields=[
                        ("name", models.CharField(max_length=100, primary_key=True, serialize=False)),
                        ("holder", models.CharField(max_length=300)),
                        ("until", models.DateTimeField()),
                    ],
                    options={"db_table": "builds_lease", "default_permissions": ()},
                ),
                migrations.CreateModel(
                    name="Incident",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        (
                            "kind",
                            models.CharField(
                                choices=[
                                    ("restart", "The %(subject)s process died, and was started again."),
                                    ("local", "A host's copy of the %(subject)s build was damaged."),
                                    ("stored", "The stored copy of the %(subject)s build was damaged."),
                                ],
                                max_length=10,
                            ),
                        ),
                        ("subject", models.CharField(max_length=40)),
                        ("detail", models.TextField()),
                        ("host", models.CharField(max_length=255)),
                        ("at", models.DateTimeField(default=django.utils.timezone.now)),
                    ],
                    options={"db_table": "builds_incident", "default_permissions": ()},
                ),
            ]
        )
    ]
