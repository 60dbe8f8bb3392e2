"""Has the worker extract and index again the descriptions in which text may have been taken for markup."""

from typing import Any

from django.db import migrations
from django.db.models import Q

NEEDS_INDEXING = -1


def read_as_typed(apps: Any, schema_editor: Any) -> None:
    jobs = apps.get_model("jobs", "Job").objects
    with_signs = jobs.filter(Q(description__contains="<") | Q(description__contains="&"))
    with_signs.filter(status="open").update(vocabulary_revision=NEEDS_INDEXING)


class Migration(migrations.Migration):
    dependencies = [("jobs", "0008_reused_ids")]
    operations = [migrations.RunPython(read_as_typed, migrations.RunPython.noop)]
