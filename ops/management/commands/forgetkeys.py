from typing import Any

from accounts import secret_keys
from core.commands import KindredCommand, require_migrated


class Command(KindredCommand):
    help = "Lets the site run without secret keys that are lost. Ids that were erased under them can be loaded again."

    def handle(self, **options: Any) -> None:
        require_migrated()
        forgotten, _ = secret_keys.missing().delete()
        warning = "The ids that were erased under the missing keys are no longer kept out. Erase them again."
        self.stdout.write(warning if forgotten else "No key is missing.")
