from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ingest", "0003_error_fields"),
    ]

    operations = [
        migrations.AlterField(
            model_name="upload",
            name="status",
            field=models.CharField(
                choices=[
                    ("draft", "Not loaded yet"),
                    ("waiting", "Waiting"),
                    ("checking", "Checking"),
                    ("storing", "Storing"),
                    ("done", "Done"),
                    ("checked", "Checked, nothing stored"),
                    ("unchanged", "No changes"),
                    ("empty", "Nothing stored"),
                    ("refused", "Refused"),
                    ("failed", "Failed"),
                ],
                default="waiting",
                max_length=10,
            ),
        ),
        migrations.CreateModel(
            name="SavedMapping",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=10)),
                ("signature", models.CharField(max_length=32)),
                ("options", models.JSONField()),
            ],
            options={
                "default_permissions": (),
                "constraints": [models.UniqueConstraint(fields=("kind", "signature"), name="one_saved_mapping")],
            },
        ),
    ]
