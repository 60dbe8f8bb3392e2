from typing import Any

from django.db import migrations, models

from accounts.secret_keys import fingerprints


def note_keys(apps: Any, schema_editor: Any) -> None:
    """Any of the instance's keys may have hashed the ids that were erased so far."""
    if apps.get_model("accounts", "ErasedUser").objects.exists():
        for digest in set(fingerprints()):
            apps.get_model("accounts", "KeyFingerprint").objects.create(digest=digest, hashed_ids=True)


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0003_pending_email"),
    ]

    operations = [
        migrations.CreateModel(
            name="KeyFingerprint",
            fields=[
                ("digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("hashed_ids", models.BooleanField(default=False)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.RunPython(note_keys, migrations.RunPython.noop),
    ]
