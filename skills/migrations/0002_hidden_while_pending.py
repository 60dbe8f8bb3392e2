from typing import Any

from django.db import migrations, models
from django.db.models import Count

HOLDERS_TO_APPROVE = 5


def mark_own_wording(apps: Any, schema_editor: Any) -> None:
    """The hidden names that only a few people's profiles account for."""
    skills = apps.get_model("skills", "Skill").objects
    bare = skills.filter(status="hidden", category="", aliases=None).annotate(holders=Count("holdings"))
    skills.filter(pk__in=bare.filter(holders__range=(1, HOLDERS_TO_APPROVE - 1)).values("pk")).update(
        hidden_while_pending=True
    )


class Migration(migrations.Migration):
    dependencies = [("skills", "0001_initial")]
    operations = [
        migrations.AddField("skill", "hidden_while_pending", models.BooleanField(db_default=False, editable=False)),
        migrations.RunPython(mark_own_wording, migrations.RunPython.noop),
    ]
