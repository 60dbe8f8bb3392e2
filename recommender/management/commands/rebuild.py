import time
from typing import Any

from django.core.management import CommandError, CommandParser
from tqdm import tqdm

from core.commands import KindredCommand
from core.leases import Busy
from recommender.builds.kinds import enabled_recommenders, require_enabled
from recommender.builds.models import Build, Name, Recommender
from recommender.training.rebuild import rebuild


class Command(KindredCommand):
    help = "Builds one recommender's models, or all of them, in this process."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", nargs="?", choices=Name.values)

    def handle(self, *, name: str | None, **options: Any) -> None:
        if name:
            require_enabled(name)
        failures = []
        with tqdm([name] if name else enabled_recommenders(), unit="build", disable=None, leave=False) as names:
            for each in names:
                names.set_description(f"Building {each}")
                build = self._rebuild_when_free(each)
                if build.status == Build.Status.READY:
                    names.clear()
                    self.stdout.write(_outcome(build))
                else:
                    failures.append(f"{build} failed, and the live build keeps serving. {build.error}")
        if failures:
            raise CommandError("\n".join(failures))

    def _rebuild_when_free(self, name: str) -> Build:
        told = False
        while True:
            try:
                return rebuild(name)
            except Busy:
                if not told:
                    self.stderr.write(f"Waiting for a rebuild of {name} that is running elsewhere.")
                told = True
                time.sleep(1)


def _outcome(build: Build) -> str:
    is_pinned = Recommender.named(build.recommender).pinned
    state = "waits until the rollback is released" if is_pinned else "is live"
    return f"{build} took {build.seconds:.1f} s, and {state}."
