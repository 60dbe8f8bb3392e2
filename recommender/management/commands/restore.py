from pathlib import Path
from typing import Any

from django.apps import apps
from django.core.management import CommandError, CommandParser
from django.core.management.color import no_style
from django.db import connection, connections, models, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Value
from django.db.models.functions import Coalesce
from tqdm import tqdm

from accounts.models import User
from accounts.records import sql
from accounts.records.batch import BATCH_SIZE
from jobs import search as job_search
from jobs.models import Job
from projects import search as project_search
from projects.models import Project
from recommender.management.base import KindredCommand, require_migrated
from skills.models import Skill

SOURCE = "backup"


class Command(KindredCommand):
    help = "Copies a backup, or an embedded database, into this instance's empty database, SQLite or PostgreSQL."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **options: Any) -> None:
        require_migrated()
        if any(model._default_manager.exists() for model in (User, Skill, Job, Project)):
            raise CommandError("This database holds records already. Restore into a new one.")
        _open_source(file)
        tables = [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]
        with transaction.atomic(), transaction.atomic(SOURCE):
            # What `migrate` seeded goes too, since the backup has its own, under its own ids.
            names = [model._meta.db_table for model in tables]
            connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), names))
            copied = sum(_copy(model) for model in tqdm(tables, unit="table", disable=None, leave=False))
            with connection.cursor() as cursor:
                for statement in connection.ops.sequence_reset_sql(no_style(), tables):
                    cursor.execute(statement)
            job_search.index_by_id(Job.objects.values_list("pk", flat=True))
            for batch in sql.chunks(
                Project.objects.annotate(
                    titles=Coalesce("circuit__titles", Value(""), output_field=models.TextField())
                ).iterator(BATCH_SIZE),
                BATCH_SIZE,
            ):
                project_search.index(batch, [project.titles for project in batch])
        self.stdout.write(f"Restored {copied:,} rows. Run `rebuild` next, unless the builds' storage came too.")


def _open_source(file: Path) -> None:
    if not file.is_file():
        raise CommandError(f"There is no file {file}.")
    source = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(file), "OPTIONS": {}}
    connections.settings[SOURCE] = {**connection.settings_dict, **source}
    theirs, ours = (MigrationRecorder(each).applied_migrations().keys() for each in (connections[SOURCE], connection))
    if theirs != ours:
        raise CommandError(
            f"{file} is not from this version of Kindred. If it is from an earlier one, upgrade a copy of it first: "
            "DATABASE_URL=sqlite:///COPY kindred migrate"
        )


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
