from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor


class KindredCommand(BaseCommand):
    # Django's checks import every URL, and so every model's libraries, which most commands never use.
    requires_system_checks: list[Any] = []


def require_migrated() -> None:
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        raise CommandError("The database is not up to date: run `migrate` first.")
