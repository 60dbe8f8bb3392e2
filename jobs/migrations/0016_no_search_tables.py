from importlib import import_module
from typing import Any

from django.db import migrations


def drop_tables(apps: Any, schema_editor: Any) -> None:
    """They held nothing of their own. Search now reads an index that is part of the build."""
    for table in ("jobs_search", "jobs_headline"):
        schema_editor.execute(f"DROP TABLE IF EXISTS {table}")
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.execute("DROP TEXT SEARCH DICTIONARY IF EXISTS kindred_stem CASCADE")


def create_empty_tables(apps: Any, schema_editor: Any) -> None:
    for name in ("0002_search_index", "0004_headline_index"):
        import_module(f"jobs.migrations.{name}").create_index(apps, schema_editor)


class Migration(migrations.Migration):
    dependencies = [("jobs", "0015_filter_keys")]
    operations = [migrations.RunPython(drop_tables, create_empty_tables)]
