from typing import Any

from django.db import migrations

STATEMENTS = {
    "sqlite": [
        "CREATE VIRTUAL TABLE jobs_headline USING fts5(title, skills, company, tokenize='porter unicode61')",
        "INSERT INTO jobs_headline (rowid, title, skills, company) SELECT rowid, title, skills, company FROM jobs_search",
    ],
    "postgresql": [
        "CREATE TABLE jobs_headline (job_id bigint PRIMARY KEY, document tsvector NOT NULL)",
        "INSERT INTO jobs_headline SELECT job_id, ts_filter(document, '{a,b,c}') FROM jobs_search",
        # Every search reads all of an index's pending entries, of which there may be 4 MB unless told otherwise.
        "CREATE INDEX jobs_headline_document ON jobs_headline USING gin (document) WITH (gin_pending_list_limit = 256)",
        "ANALYZE jobs_headline",
    ],
}


def create_index(apps: Any, schema_editor: Any) -> None:
    for statement in STATEMENTS[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


def drop_index(apps: Any, schema_editor: Any) -> None:
    schema_editor.execute("DROP TABLE jobs_headline")


class Migration(migrations.Migration):
    dependencies = [("jobs", "0003_search_by_index")]
    operations = [migrations.RunPython(create_index, drop_index)]
