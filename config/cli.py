"""`kindred COMMAND` and `python manage.py COMMAND`."""

import gc
import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import Error as DatabaseError


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    # Imports and loads make millions of objects and hardly any cycles, so frequent collections find nothing.
    gc.set_threshold(50_000)
    try:
        execute_from_command_line()
    except ImproperlyConfigured as error:
        sys.exit(f"A setting is wrong: {error}")
    except DatabaseError as error:
        if "--traceback" in sys.argv:
            raise
        cause = str(error).strip().splitlines()[0]
        unmigrated = "no such table" in cause or ("relation" in cause and "does not exist" in cause)
        sys.exit("The database has no tables yet: run `migrate` first." if unmigrated else f"Database error: {cause}")
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would otherwise fail again as it flushes.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except OSError as error:
        if "--traceback" in sys.argv:
            raise
        sys.exit(f"System error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
