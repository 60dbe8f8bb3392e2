from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0016_no_search_tables"),
    ]

    operations = [
        migrations.AddField(
            model_name="job",
            name="is_refined",
            field=models.BooleanField(db_default=False, default=False, editable=False),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(condition=models.Q(("is_refined", False)), fields=["ends_at"], name="job_unrefined"),
        ),
    ]
