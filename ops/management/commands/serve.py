from typing import Any

from django.conf import settings
from django.core.management import CommandParser
from django.db import connection

from accounts.secret_keys import require_secret_key
from core.commands import KindredCommand, require_migrated
from jobs.places import gazetteer
from ops.supervisor import PARTS, require_free_port, serve


class Command(KindredCommand):
    help = "Runs the web server, Celery's workers and its scheduler, or one of these parts."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--only", choices=PARTS)
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *, only: str | None, host: str, port: int, **options: Any) -> None:
        require_migrated()
        require_secret_key()
        connection.close()
        parts = [only] if only else PARTS
        if "web" in parts:
            require_free_port(host, port)
            self.stdout.write(f"Serving at http://{host}:{port}/")
            self.stdout.flush()
        if "jobs" in settings.KINDRED_FEATURES:
            gazetteer.prepare_in_background()
        serve(host, port, parts)
