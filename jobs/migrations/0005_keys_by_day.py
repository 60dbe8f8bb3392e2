from typing import Any

from django.db import migrations

# The key with its first four hexadecimal digits replaced by the number of days from 1970 to the event.
DATED = {
    "sqlite": "printf('%04x', CAST(julianday(substr(at, 1, 10)) - 2440587.5 AS integer)) || substr(key, 5)",
    "postgresql": (
        "CAST(lpad(to_hex(CAST(at AT TIME ZONE 'UTC' AS date) - DATE '1970-01-01'), 4, '0') "
        "|| substr(CAST(key AS text), 5) AS uuid)"
    ),
}


def date_keys(apps: Any, schema_editor: Any) -> None:
    dated = DATED[schema_editor.connection.vendor]
    schema_editor.execute(f"UPDATE jobs_event SET key = {dated} WHERE ref = '' AND kind <> 'apply'", None)


class Migration(migrations.Migration):
    dependencies = [("jobs", "0004_headline_index")]
    operations = [migrations.RunPython(date_keys, migrations.RunPython.noop)]
