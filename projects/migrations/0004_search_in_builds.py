from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("projects", "0003_text_as_typed")]
    operations = [
        # It held nothing of its own. Search reads an index that is part of the build.
        migrations.RunSQL("DROP TABLE IF EXISTS projects_search"),
        migrations.CreateModel(
            name="Deletion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("project_id", models.BigIntegerField()),
                ("revision", models.BigIntegerField(db_index=True)),
            ],
        ),
    ]
