import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("builds", "0002_schedules"),
    ]

    operations = [
        migrations.CreateModel(
            name="Incident",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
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
            options={
                "default_permissions": (),
            },
        ),
        migrations.AddField(
            model_name="build",
            name="checksums",
            field=models.JSONField(default=dict, help_text="SHA-256 digests by name."),
        ),
    ]
