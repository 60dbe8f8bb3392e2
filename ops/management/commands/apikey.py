from typing import Any

from django.core.management import CommandError, CommandParser

from accounts.keys import issue_key
from accounts.models import ApiKey
from core.commands import KindredCommand
from core.records import fields


class Command(KindredCommand):
    help = "Creates an API key, and prints it once. Revoke it in the admin."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="what the key is for")

    def handle(self, *, name: str, **options: Any) -> None:
        try:
            record = ApiKey(name=fields.line(fields.MAX_NAME)(name))
        except fields.Invalid as cause:
            raise CommandError(f"The name {cause}.") from None
        if not record.name:
            raise CommandError("The name is empty. Say what the key is for.")
        self.stdout.write(f"Keep this key; it cannot be shown again:\n{issue_key(record)}")
