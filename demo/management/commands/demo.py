import os
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser, call_command
from django.db import connection

from accounts.secret_keys import require_secret_key
from core.commands import KindredCommand
from demo import loading, signins
from demo.models import Generation
from ops.supervisor import require_free_port, serve
from recommender.builds.kinds import enabled_recommenders
from recommender.builds.models import Recommender

HOST = "127.0.0.1"


class Command(KindredCommand):
    help = "Fills an empty database with a generated world, builds the models and serves the site."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *, port: int, **options: Any) -> None:
        require_free_port(HOST, port)
        if loading.holds_other_data():
            raise CommandError(
                "This database holds other data, which the demo would mix with its own. "
                "Point KINDRED_HOME at a new folder, or DATABASE_URL at an empty database."
            )
        self.stdout.write("Preparing the demo.")
        call_command("migrate", interactive=False, verbosity=0)
        require_secret_key()
        generation = loading.load()
        for name in enabled_recommenders():
            if Recommender.named(name).live_id is None:
                call_command("rebuild", name, stdout=self.stdout, stderr=self.stderr)
        self._welcome(f"http://{HOST}:{port}/", generation)
        connection.close()
        os.environ.setdefault("KINDRED_CURRENCY", "GBP")  # for the server's processes: the world's places are British
        serve(HOST, port)

    def _welcome(self, address: str, generation: Generation) -> None:
        accounts = {"Admin": signins.ADMIN}
        self.stdout.write(f"\nServing generated data at {address} (admin: {address}admin/). Ctrl-C stops it.")
        if "pages" in settings.KINDRED_FEATURES:
            accounts["Job seeker" if "jobs" in settings.KINDRED_FEATURES else "Maker"] = signins.MEMBER
        for role, email in accounts.items():
            password = signins.working_password(email, generation) or "(changed since the first run)"
            self.stdout.write(f"  {role + ':':12}{email:20}{password}")
        self.stdout.flush()
