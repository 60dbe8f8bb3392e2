"""Indexes again, and marks for reading again, the descriptions in which text was taken for a tag or an entity."""

import re
from typing import Any

from django.db import migrations
from django.db.models import Q

from core.db import sql
from core.records.markup import plain_text
from jobs import search

LIKE_MARKUP = re.compile(r"<[a-zA-Z/!?]|&[#a-zA-Z][a-zA-Z0-9]")


def read_as_typed(apps: Any, schema_editor: Any) -> None:
    jobs = apps.get_model("jobs", "Job").objects
    texts = jobs.filter(Q(description__contains="<") | Q(description__contains="&")).values_list("pk", "description")
    misread = [pk for pk, text in texts.iterator() if LIKE_MARKUP.search(plain_text(text))]
    for chunk in sql.chunks(misread, 1_000):
        search.index(list(jobs.filter(pk__in=chunk)))
        jobs.filter(pk__in=chunk).update(vocabulary_revision=0)


class Migration(migrations.Migration):
    dependencies = [("jobs", "0008_reused_ids")]
    operations = [migrations.RunPython(read_as_typed, migrations.RunPython.noop)]
