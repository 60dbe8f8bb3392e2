"""Finds the design again where a description's text was taken for a tag or an entity."""

import re
from typing import Any

from django.db import migrations
from django.db.models import Q

from core.db import sql
from core.records.markup import plain_text
from projects import copies

LIKE_MARKUP = re.compile(r"<[a-zA-Z/!?]|&[#a-zA-Z][a-zA-Z0-9]")


def read_as_typed(apps: Any, schema_editor: Any) -> None:
    projects = apps.get_model("projects", "Project").objects
    circuits = apps.get_model("projects", "StoredCircuit").objects.only("fingerprint")
    with_signs = projects.filter(Q(description__contains="<") | Q(description__contains="&"))
    texts = with_signs.values_list("pk", "description")
    misread = [pk for pk, text in texts.iterator() if LIKE_MARKUP.search(plain_text(text))]
    for chunk in sql.chunks(misread, 1_000):
        batch, drawn = list(projects.filter(pk__in=chunk)), circuits.in_bulk(chunk)
        for project in batch:
            project.design = copies.design_of(project, drawn.get(project.pk))
        projects.bulk_update(batch, ["design"])


class Migration(migrations.Migration):
    dependencies = [("projects", "0002_search_index")]
    operations = [migrations.RunPython(read_as_typed, migrations.RunPython.noop)]
