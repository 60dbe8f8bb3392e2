from typing import Any

from django.db import migrations, models

import jobs.models


def stop_comparing_placeholders(apps: Any, schema_editor: Any) -> None:
    """Pay such as "25 a month" is not believed."""
    stored = apps.get_model("jobs", "Job").objects
    stored.filter(yearly_salary__gt=0, yearly_salary__lt=1_000).update(yearly_salary=0)


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0012_sources"),
    ]

    operations = [
        migrations.AddField(
            model_name="job",
            name="attributes",
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddField(
            model_name="job",
            name="currency",
            field=models.CharField(blank=True, help_text="A code such as EUR. Empty for the site's own.", max_length=3),
        ),
        migrations.AddField(
            model_name="job",
            name="salary",
            field=models.CharField(blank=True, max_length=500, verbose_name="pay as text"),
        ),
        migrations.AlterField(
            model_name="job",
            name="salary_period",
            field=models.CharField(
                choices=[
                    ("hour", "an hour"),
                    ("day", "a day"),
                    ("week", "a week"),
                    ("month", "a month"),
                    ("year", "a year"),
                ],
                default=jobs.models.default_period,
                max_length=5,
            ),
        ),
        migrations.RunPython(stop_comparing_placeholders, migrations.RunPython.noop),
    ]
