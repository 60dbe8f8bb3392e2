import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0013_pay_and_attributes"),
    ]

    operations = [
        migrations.CreateModel(
            name="Place",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.BigIntegerField(editable=False, unique=True)),
                ("name", models.CharField(max_length=500)),
                (
                    "country",
                    models.CharField(
                        blank=True, editable=False, max_length=2, verbose_name="country that its jobs state"
                    ),
                ),
                ("label", models.CharField(blank=True, max_length=500, verbose_name="taken for")),
                ("latitude", models.FloatField(blank=True, null=True)),
                ("longitude", models.FloatField(blank=True, null=True)),
                (
                    "everywhere",
                    models.BooleanField(default=False, help_text="Its jobs are within any distance of any place."),
                ),
                ("is_corrected", models.BooleanField(default=False, editable=False, verbose_name="corrected")),
                ("areas", models.TextField(default="", editable=False)),
                ("vote", models.CharField(blank=True, editable=False, max_length=2)),
                ("home", models.CharField(blank=True, editable=False, max_length=2)),
            ],
        ),
        migrations.AddField(
            model_name="job",
            name="area_key",
            field=models.TextField(default="", editable=False),
        ),
        migrations.AddField(
            model_name="job",
            name="company_key",
            field=models.TextField(default="", editable=False),
        ),
        migrations.AddField(
            model_name="job",
            name="inference_version",
            field=models.SmallIntegerField(db_index=True, default=0, editable=False),
        ),
        migrations.AddField(
            model_name="job",
            name="latitude",
            field=models.FloatField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="job",
            name="level",
            field=models.CharField(
                blank=True,
                choices=[
                    ("entry", "Entry level"),
                    ("mid", "Mid level"),
                    ("senior", "Senior"),
                    ("manager", "Manager"),
                    ("executive", "Executive"),
                ],
                max_length=9,
            ),
        ),
        migrations.AddField(
            model_name="job",
            name="level_basis",
            field=models.CharField(
                choices=[
                    ("stated", "as stated"),
                    ("title", "from its title or type"),
                    ("years", "from the experience that it asks for"),
                    ("pay", "from its pay"),
                    ("usual", "as is usual for its title"),
                ],
                default="usual",
                editable=False,
                max_length=6,
            ),
        ),
        migrations.AddField(
            model_name="job",
            name="level_key",
            field=models.CharField(
                choices=[
                    ("entry", "Entry level"),
                    ("mid", "Mid level"),
                    ("senior", "Senior"),
                    ("manager", "Manager"),
                    ("executive", "Executive"),
                ],
                default="",
                editable=False,
                max_length=9,
            ),
        ),
        migrations.AddField(
            model_name="job",
            name="longitude",
            field=models.FloatField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="job",
            name="workplace",
            field=models.CharField(
                blank=True, choices=[("onsite", "On site"), ("hybrid", "Hybrid"), ("remote", "Remote")], max_length=6
            ),
        ),
        migrations.AddField(
            model_name="job",
            name="workplace_key",
            field=models.CharField(
                choices=[("onsite", "On site"), ("hybrid", "Hybrid"), ("remote", "Remote")],
                default="",
                editable=False,
                max_length=6,
            ),
        ),
        migrations.AddField(
            model_name="job",
            name="x",
            field=models.FloatField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="job",
            name="y",
            field=models.FloatField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="job",
            name="z",
            field=models.FloatField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="job",
            name="place",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="jobs",
                to="jobs.place",
            ),
        ),
        # The next field makes SQLite copy the table, now with the long description after the filters' columns.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RemoveField(model_name="job", name="description"),
                migrations.AddField(model_name="job", name="description", field=models.TextField(blank=True)),
            ]
        ),
        migrations.AddField(
            model_name="job",
            name="country",
            field=models.CharField(blank=True, max_length=2),
        ),
        migrations.CreateModel(
            name="PlaceAlias",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.BigIntegerField(unique=True)),
                ("name", models.CharField(max_length=500)),
                (
                    "place",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="aliases", to="jobs.place"
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
    ]
