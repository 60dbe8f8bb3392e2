from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser
from django.db import connection

from accounts import secret_keys
from core.commands import KindredCommand, require_migrated


class Command(KindredCommand):
    help = "Writes a consistent copy of the embedded database to a new file, while the site runs."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **options: Any) -> None:
        if connection.vendor != "sqlite":
            raise CommandError("This database is PostgreSQL: back it up with pg_dump.")
        require_migrated()
        if not secret_keys.missing().exists():
            secret_keys.note_present_key()
        try:
            file.touch(mode=0o600, exist_ok=False)
        except OSError as error:
            raise CommandError(f"{file} cannot be made: {error.strerror}.") from error
        try:
            with connection.cursor() as cursor:
                cursor.execute("VACUUM INTO %s", [str(file)])
        except BaseException:
            file.unlink(missing_ok=True)  # a part of a copy would be taken for a backup
            raise
        self.stdout.write(f"Wrote {file}. Keep the secret key with it.")
