import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any
from urllib.parse import quote

from django.apps import apps
from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.core import signing
from django.core.management import CommandError, CommandParser
from django.core.management.color import no_style
from django.db import connection, connections, models, transaction
from django.db.migrations.recorder import MigrationRecorder
from tqdm import tqdm

from accounts import secret_keys
from accounts.models import KeyFingerprint, User
from accounts.secret_keys import HOW_TO_ADD_A_KEY
from core.commands import KindredCommand, require_migrated
from core.db import sql
from core.records.batch import BATCH_SIZE
from jobs.models import Job
from ops.supervisor import child_environment
from projects.models import Project
from skills.models import Skill

SOURCE = "backup"


class Command(KindredCommand):
    help = "Copies a backup, or an embedded database, into this instance's empty database, SQLite or PostgreSQL."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--ignore-secret-key", action="store_true", help="restore though its secret key is lost")

    def handle(self, *, file: Path, ignore_secret_key: bool, **options: Any) -> None:
        require_migrated()
        if any(model._default_manager.exists() for model in (User, Skill, Job, Project)):
            raise CommandError("This database holds records already. Restore into a new one.")
        if not file.is_file():
            raise CommandError(f"There is no file {file}.")
        with _as_source(file):
            is_current = _is_of_this_version(file)
            warning = _check_secret_key(file, ignore=ignore_secret_key)
        with nullcontext(file) if is_current else _upgraded_copy(file) as current, _as_source(current):
            copied = _copy_all()
        if warning:
            self.stderr.write(f"Warning: {warning}")
        self.stdout.write(f"Restored {copied:,} rows. Run `rebuild` next, unless the builds' storage came too.")


@contextmanager
def _as_source(file: Path) -> Iterator[None]:
    source = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(file), "OPTIONS": {}}
    connections.settings[SOURCE] = {**connection.settings_dict, **source}
    try:
        yield
    finally:
        connections[SOURCE].close()
        del connections[SOURCE], connections.settings[SOURCE]


def _is_of_this_version(file: Path) -> bool:
    """False if it is of an earlier one."""
    theirs, ours = (set(MigrationRecorder(each).applied_migrations()) for each in (connections[SOURCE], connection))
    if ("accounts", "0001_initial") not in theirs:
        raise CommandError(f"{file} is not a database of Kindred's.")
    if theirs - ours:
        raise CommandError(f"{file} is from a later version of Kindred. Restore it with that version.")
    return theirs == ours


def _check_secret_key(file: Path, *, ignore: bool) -> str:
    """Refuses a backup that was made with another key, or gives a warning, or nothing."""
    loss = "everyone is signed out, and the ids of erased users are no longer kept out"
    has_keys = _has_secret_keys()
    if has_keys is None:
        return f"{file} does not say which secret key it was made with. If that was not this one, {loss}."
    if not has_keys and not ignore:
        raise CommandError(
            f"{file} was made with another secret key. Without it, {loss}. {HOW_TO_ADD_A_KEY} "
            "If it is lost, restore with --ignore-secret-key."
        )
    return "" if has_keys else f"{file} was made with another secret key, so {loss}."


def _has_secret_keys() -> bool | None:
    """Whether this instance has the source's keys. With no fingerprints, the latest session's signature tells."""
    has_table = KeyFingerprint._meta.db_table in connections[SOURCE].introspection.table_names()
    if has_table and (needed := KeyFingerprint.objects.using(SOURCE).values_list("pk", flat=True)):
        return set(needed) <= set(secret_keys.fingerprints())
    session = Session.objects.using(SOURCE).order_by("-expire_date").first()
    if session is None:
        return None
    try:
        signing.loads(session.session_data, salt=SessionStore().key_salt)
    except signing.BadSignature:
        return False
    return True


@contextmanager
def _upgraded_copy(file: Path) -> Iterator[Path]:
    """Migrations work on the default database, so they run in a process whose default is the copy."""
    with tempfile.TemporaryDirectory(dir=settings.KINDRED_HOME, prefix="restore-") as folder:
        copy = Path(folder, "backup.sqlite3")
        with _as_source(file), connections[SOURCE].cursor() as cursor:
            cursor.execute("VACUUM INTO %s", [str(copy)])
        environment = child_environment() | {"DATABASE_URL": f"sqlite:///{quote(str(copy))}"}
        command = [sys.executable, "-P", "-m", "django", "migrate", "--skip-checks"]
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        if done.returncode:
            raise CommandError(f"A copy of {file} could not be upgraded, so nothing was restored.\n{done.stderr}")
        yield copy


def _copy_all() -> int:
    tables = [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]
    with transaction.atomic(), transaction.atomic(SOURCE):
        # What `migrate` seeded goes too, since the backup has its own, under its own ids.
        names = [model._meta.db_table for model in tables]
        connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), names))
        copied = sum(_copy(model) for model in tqdm(tables, unit="table", disable=None, leave=False))
        with connection.cursor() as cursor:
            for statement in connection.ops.sequence_reset_sql(no_style(), tables):
                cursor.execute(statement)
        secret_keys.missing().delete()  # there are some only with --ignore-secret-key
    return copied


def _copy(model: type[models.Model]) -> int:
    fields = [field for field in model._meta.concrete_fields if not field.generated]
    rows = model._base_manager.using(SOURCE).order_by("pk").values_list(*(field.attname for field in fields))
    copied = 0
    for batch in sql.chunks(rows.iterator(BATCH_SIZE), BATCH_SIZE):
        values = [
            [field.get_db_prep_save(value, connection) for field, value in zip(fields, row, strict=True)]
            for row in batch
        ]
        copied += sql.insert_new(model._meta.db_table, [str(field.column) for field in fields], values)
    return copied
