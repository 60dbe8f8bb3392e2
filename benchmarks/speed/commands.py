"""Timing a command as an operator runs it: in a new process, from its start to its end."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

from benchmarks.speed.site import MANAGE
from recommender.builds.models import Name, Recommender

_MAXRSS_IN_A_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float  # of Python, not of the database
    megabytes: float = 0.0  # at the peak


def run(*arguments: object) -> Cost:
    started = time.perf_counter()
    with subprocess.Popen([*MANAGE, *map(str, arguments)], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"The command {arguments} failed.")
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / _MAXRSS_IN_A_MEGABYTE)


def timed(work: Callable[[], object]) -> Cost:
    started, cpu = time.perf_counter(), time.process_time()
    work()
    return Cost(time.perf_counter() - started, time.process_time() - cpu)


def ensure_built() -> None:
    for name in Name.values:
        if Recommender.named(name).live_id is None:
            run("rebuild", name)
