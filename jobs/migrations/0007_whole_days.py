"""Midnight in UTC was a date without a time. On open jobs it becomes that whole day in the site's zone."""

from datetime import UTC, datetime, time, timedelta
from typing import Any

from django.db import migrations
from django.db.models import F, Q
from django.utils import timezone

NEVER = datetime(9999, 1, 1, tzinfo=UTC)
DAY = timedelta(days=1)


def is_a_date(at: datetime | None) -> bool:
    return at is not None and at < NEVER and at.time() == time.min


def midnight(at: datetime) -> datetime:
    return datetime.combine(at.date(), time.min, timezone.get_default_timezone()).astimezone(UTC)


def next_revision(apps: Any, database: str) -> int:
    counters = apps.get_model("accounts", "Revision").objects.using(database).filter(name="jobs")
    counters.update(value=F("value") + 1)
    return int(counters.get().value)


def to_whole_days(apps: Any, schema_editor: Any) -> None:
    database, now = schema_editor.connection.alias, timezone.now()
    jobs = apps.get_model("jobs", "Job").objects.using(database)
    recent = jobs.filter(Q(expires_at=None) | Q(expires_at__gt=now - 2 * DAY), status="open")
    changed: dict[tuple[tuple[str, datetime], ...], list[int]] = {}
    for pk, posted_at, expires_at in recent.values_list("pk", "posted_at", "expires_at"):
        values = {}
        if is_a_date(expires_at):
            values["expires_at"] = values["ends_at"] = midnight(expires_at + DAY) - timedelta.resolution
        if is_a_date(posted_at) and midnight(posted_at) != posted_at:
            values["posted_at"] = midnight(posted_at)
        # The live build lists the jobs that are not posted yet, until a new revision overrides it.
        if values or posted_at > now:
            changed.setdefault(tuple(values.items()), []).append(pk)
    revision = next_revision(apps, database) if changed else 0
    for dates, ids in changed.items():
        for start in range(0, len(ids), 10_000):
            jobs.filter(pk__in=ids[start : start + 10_000]).update(revision=revision, **dict(dates))


class Migration(migrations.Migration):
    dependencies = [("jobs", "0006_keys_with_ids"), ("accounts", "0001_initial")]
    operations = [migrations.RunPython(to_whole_days, migrations.RunPython.noop)]
