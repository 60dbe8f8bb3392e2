from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("core", "0003_leases_and_incidents")]
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameField("accountmail", "fault", "error"),
                migrations.AlterField(
                    "accountmail",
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
