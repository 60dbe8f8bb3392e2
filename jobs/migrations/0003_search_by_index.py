from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0002_search_index"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="job",
            name="job_newest",
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["-posted_at", "-id", "ends_at"], name="job_newest"),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["id", "ends_at", "posted_at"], name="job_dates"),
        ),
    ]
