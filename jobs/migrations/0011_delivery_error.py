from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("jobs", "0010_pending_index")]
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameField("delivery", "fault", "error"),
                migrations.AlterField(
                    "delivery",
                    "error",
                    models.CharField(
                        blank=True,
                        db_column="fault",
                        editable=False,
                        max_length=500,
                        verbose_name="why it was not mailed",
                    ),
                ),
            ]
        )
    ]
