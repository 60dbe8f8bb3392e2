"""Shares a long batch among the machine's cores. Each process maps the same builds, so it adds little memory."""

import gc
import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from multiprocessing import get_context
from typing import TypeVar

import django

from core.child_process import exit_with_parent

Part = TypeVar("Part")
Done = TypeVar("Done")

# Each holds a database connection, and the site needs its own share of those.
MOST_PROCESSES = 8
# The environment of a process that makes one list after another, beside others like it.
FOR_MAKING_LISTS = {
    # Threads inside a small sum only cost time.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # glibc would hand a list's arrays back to the system, and fault them in again for the next.
    "MALLOC_MMAP_THRESHOLD_": str(16 * 2**20),
    "MALLOC_TOP_PAD_": str(16 * 2**20),
}


def cores_to_use() -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(allowed or 1, MOST_PROCESSES)


def spread(work: Callable[[Part], Done], parts: Iterable[Part], processes: int) -> Iterator[Done]:
    """`work` of each part, in order. It runs only a little ahead of the reader, however slow that is."""
    if processes == 1:
        yield from map(work, parts)
        return
    os.environ.update(FOR_MAKING_LISTS)
    with ProcessPoolExecutor(processes, get_context("spawn"), _start, (gc.get_threshold(),)) as pool:
        ahead: deque[Future[Done]] = deque()
        for part in parts:
            ahead.append(pool.submit(work, part))
            if len(ahead) > 2 * processes:
                yield ahead.popleft().result()
        yield from (waiting.result() for waiting in ahead)


def _start(thresholds: tuple[int, int, int]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to answer
    exit_with_parent()
    django.setup()
    gc.set_threshold(*thresholds)
