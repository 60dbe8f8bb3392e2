from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from accounts import secret_keys

HOW_TO_ADD_A_KEY = "Put that key in the home's `secret-key` file, in SECRET_KEY or in SECRET_KEY_FALLBACKS."


class KindredCommand(BaseCommand):
    # Django's checks import every URL, and so every model's libraries, which most commands never use.
    requires_system_checks: list[Any] = []


def require_migrated() -> None:
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        raise CommandError("The database is not up to date: run `migrate` first.")


def require_secret_key() -> None:
    """For a command that lets records in."""
    if secret_keys.missing().exists():
        raise CommandError(
            "Users were erased from this database under another secret key, without which their ids cannot be kept "
            f"out. {HOW_TO_ADD_A_KEY} If it is lost, run `forgetkeys`."
        )
    secret_keys.note_present_key()
