from typing import Any

from django.db import migrations
from django.db.models import OuterRef, Subquery, TextField, UUIDField, Value
from django.db.models.functions import MD5, Cast, Concat


def remake_keys(apps: Any, schema_editor: Any) -> None:
    """An event with the sender's id is keyed by that id, its user, kind, job and query."""
    user = apps.get_model("accounts", "User").objects.filter(pk=OuterRef("user_id"))
    job = apps.get_model("jobs", "Job").objects.filter(pk=OuterRef("job_id"))
    user_ref, job_ref, gap = Subquery(user.values("ref")), Subquery(job.values("ref")), Value("\n")
    text = Concat("ref", gap, user_ref, gap, "kind", gap, job_ref, gap, "query", output_field=TextField())
    events = apps.get_model("jobs", "Event").objects.exclude(ref="").exclude(kind="apply")
    events.update(key=Cast(MD5(text), UUIDField()))


class Migration(migrations.Migration):
    dependencies = [("jobs", "0005_keys_by_day")]
    operations = [migrations.RunPython(remake_keys, migrations.RunPython.noop)]
