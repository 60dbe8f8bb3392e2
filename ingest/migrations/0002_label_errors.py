from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("ingest", "0001_initial")]

    operations = [
        migrations.AlterField("upload", "fault_count", models.PositiveBigIntegerField("errors", default=0)),
    ]
