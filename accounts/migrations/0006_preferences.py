from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0005_revision_to_core"),
    ]

    operations = [
        migrations.AddField(
            model_name="user",
            name="hidden_companies",
            field=models.JSONField(blank=True, db_default=[], default=list, verbose_name="hidden employers"),
        ),
        migrations.AddField(
            model_name="user",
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
                db_default="",
                default="",
                max_length=9,
                verbose_name="level wanted",
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="radius_km",
            field=models.FloatField(blank=True, null=True, verbose_name="distance from those places (km)"),
        ),
        migrations.AddField(
            model_name="user",
            name="salary_min",
            field=models.FloatField(blank=True, null=True, verbose_name="lowest pay"),
        ),
        migrations.AddField(
            model_name="user",
            name="salary_period",
            field=models.CharField(
                blank=True, db_default="", default="", max_length=5, verbose_name="period of that pay"
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="titles",
            field=models.JSONField(blank=True, db_default=[], default=list, verbose_name="jobs wanted"),
        ),
        migrations.AddField(
            model_name="user",
            name="workplaces",
            field=models.JSONField(blank=True, db_default=[], default=list, verbose_name="workplaces wanted"),
        ),
    ]
