"""What reading one file may cost, and how the reader says that it gave up."""

import os
import resource
import sys
import threading
import time
from enum import IntEnum

MAX_CHARACTERS = 200_000
MAX_PAGES = 50
MAX_UNPACKED_BYTES = 50 * 2**20
MAX_MEMORY_BYTES = 400 * 2**20
MAX_CPU_SECONDS = 5


class ExitStatus(IntEnum):
    """Clear of those that Python uses."""

    DAMAGED = 10
    ENCRYPTED = 11
    NO_TEXT = 12
    TOO_LONG = 13
    UNSUPPORTED = 14


def limit_this_process() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A core dump would be a copy of the résumé.
    resource.setrlimit(resource.RLIMIT_CPU, (MAX_CPU_SECONDS, MAX_CPU_SECONDS))
    if sys.platform == "darwin":
        threading.Thread(target=_watch_memory, daemon=True).start()
    else:
        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))


def _watch_memory() -> None:
    """macOS refuses RLIMIT_AS. It gives the peak in bytes."""
    while resource.getrusage(resource.RUSAGE_SELF).ru_maxrss < MAX_MEMORY_BYTES:
        time.sleep(0.02)
    os._exit(ExitStatus.TOO_LONG)
