from importlib import import_module
from typing import Any

import orjson
from django.core.management import CommandError, CommandParser
from tqdm import tqdm

from core.api.params import MAX_LIMIT
from core.commands import KindredCommand
from recommender.management.features import require_switched_on

_EXPORTS = {
    "jobs": ("recommender.serving.job_export", "export_lists"),
    "projects": ("recommender.serving.projects", "export_similar"),
}


class Command(KindredCommand):
    help = "Writes every user's job list, or every project's similar projects, to standard output as JSON Lines."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", choices=_EXPORTS)
        parser.add_argument("--limit", type=int, default=10, help="the length of each list")

    def handle(self, *, name: str, limit: int, **options: Any) -> None:
        require_switched_on(name)
        if not 1 <= limit <= MAX_LIMIT:
            raise CommandError(f"--limit must be from 1 to {MAX_LIMIT}.")
        module, function = _EXPORTS[name]
        for line in tqdm(getattr(import_module(module), function)(limit), unit=" lists", disable=None, leave=False):
            self.stdout.write(orjson.dumps(line).decode())
