from typing import Any

from django.db import migrations

STATEMENTS = {
    "sqlite": [
        "CREATE VIRTUAL TABLE jobs_search USING fts5(title, skills, company, description, tokenize='porter unicode61')"
    ],
    "postgresql": [
        # English stems with no stop words: "IT" is a word to search for.
        "CREATE TEXT SEARCH DICTIONARY kindred_stem (TEMPLATE = snowball, Language = english)",
        "CREATE TEXT SEARCH CONFIGURATION kindred (COPY = english)",
        "ALTER TEXT SEARCH CONFIGURATION kindred ALTER MAPPING REPLACE english_stem WITH kindred_stem",
        "CREATE TABLE jobs_search (job_id bigint PRIMARY KEY, document tsvector NOT NULL)",
        "CREATE INDEX jobs_search_document ON jobs_search USING gin (document)",
    ],
}


def create_index(apps: Any, schema_editor: Any) -> None:
    for statement in STATEMENTS[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


def drop_index(apps: Any, schema_editor: Any) -> None:
    schema_editor.execute("DROP TABLE jobs_search")
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.execute("DROP TEXT SEARCH DICTIONARY kindred_stem CASCADE")


class Migration(migrations.Migration):
    dependencies = [("jobs", "0001_initial")]
    operations = [migrations.RunPython(create_index, drop_index)]
