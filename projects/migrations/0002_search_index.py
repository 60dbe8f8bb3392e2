from typing import Any

from django.db import migrations

STATEMENTS = {
    "sqlite": ["CREATE VIRTUAL TABLE projects_search USING fts5(name, about)"],
    "postgresql": [
        "CREATE TABLE projects_search (rowid bigint PRIMARY KEY, document tsvector NOT NULL)",
        "CREATE INDEX projects_search_document ON projects_search USING gin (document)",
    ],
}


def create_index(apps: Any, schema_editor: Any) -> None:
    for statement in STATEMENTS[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


def drop_index(apps: Any, schema_editor: Any) -> None:
    schema_editor.execute("DROP TABLE projects_search")


class Migration(migrations.Migration):
    dependencies = [("projects", "0001_initial")]
    operations = [migrations.RunPython(create_index, drop_index)]
