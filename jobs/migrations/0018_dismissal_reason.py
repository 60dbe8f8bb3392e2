from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0017_refined"),
    ]

    operations = [
        migrations.AddField(
            model_name="event",
            name="reason",
            field=models.CharField(
                blank=True,
                choices=[
                    ("employer", "This employer"),
                    ("kind", "This kind of job"),
                    ("level", "The level"),
                    ("place", "The place"),
                    ("pay", "The pay"),
                ],
                max_length=8,
                null=True,
            ),
        ),
    ]
