import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("skills", "0002_hidden_while_pending")]
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameField("wordusage", "doubts", "ambiguities"),
                migrations.AlterField("wordusage", "ambiguities", models.JSONField(db_column="doubts")),
                migrations.RenameField("alias", "pinned", "is_manual"),
                migrations.AlterField("alias", "is_manual", models.BooleanField(db_column="pinned", default=False)),
                migrations.AlterField(
                    "userskill",
                    "skill",
                    models.ForeignKey("skills.skill", django.db.models.deletion.CASCADE, related_name="user_skills"),
                ),
                migrations.AlterField(
                    "userskill",
                    "user",
                    models.ForeignKey(
                        settings.AUTH_USER_MODEL,
                        django.db.models.deletion.CASCADE,
                        related_name="user_skills",
                        db_index=False,
                    ),
                ),
            ]
        )
    ]
