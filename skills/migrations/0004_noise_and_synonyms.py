import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("skills", "0003_rename_fields"),
    ]

    operations = [
        migrations.CreateModel(
            name="NoiseSkill",
            fields=[],
            options={
                "verbose_name": "tag that is no skill",
                "verbose_name_plural": "tags that are no skills",
                "proxy": True,
                "default_permissions": (),
                "indexes": [],
                "constraints": [],
            },
            bases=("skills.skill",),
        ),
        migrations.AddField(
            model_name="skill",
            name="is_reviewed",
            field=models.BooleanField(db_default=False, editable=False),
        ),
        migrations.AddField(
            model_name="skill",
            name="synonym_of",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="skills.skill",
            ),
        ),
        migrations.AddField(
            model_name="wordusage",
            name="encoder",
            field=models.CharField(db_default="", max_length=64),
        ),
        migrations.AlterField(
            model_name="skill",
            name="status",
            field=models.CharField(
                choices=[
                    ("active", "Active"),
                    ("pending", "Pending review"),
                    ("hidden", "Hidden"),
                    ("noise", "Not a skill"),
                ],
                db_index=True,
                default="active",
                max_length=10,
            ),
        ),
    ]
