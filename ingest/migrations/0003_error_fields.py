from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("ingest", "0002_label_errors")]
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameField("upload", "fault_count", "error_count"),
                migrations.RenameField("upload", "first_faults", "first_errors"),
                migrations.AlterField(
                    "upload",
                    "error_count",
                    models.PositiveBigIntegerField(db_column="fault_count", default=0, verbose_name="errors"),
                ),
                migrations.AlterField(
                    "upload", "first_errors", models.JSONField(db_column="first_faults", default=list)
                ),
            ]
        )
    ]
