from typing import Any

import orjson
from django.core.management import CommandError, CommandParser
from tqdm import tqdm

from core.api.params import MAX_LIMIT
from core.commands import KindredCommand
from recommender.builds.kinds import require_enabled


class Command(KindredCommand):
    help = "Writes every user's job list, or every project's similar projects, to standard output as JSON Lines."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", choices=["jobs", "projects"])
        parser.add_argument("--limit", type=int, default=10, help="the length of each list")

    def handle(self, *, name: str, limit: int, **options: Any) -> None:
        require_enabled(name)
        if not 1 <= limit <= MAX_LIMIT:
            raise CommandError(f"--limit must be from 1 to {MAX_LIMIT}.")
        if name == "jobs":
            from recommender.serving.job_export import export_lists as export
        else:
            from recommender.serving.projects import export_similar as export
        for line in tqdm(export(limit), unit=" lists", disable=None, leave=False):
            self.stdout.write(orjson.dumps(line, option=orjson.OPT_UTC_Z).decode())
