"""Shares a long batch among the machine's cores. Each process maps the same builds, so it adds little memory."""

import gc
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from multiprocessing import get_context
from typing import TypeVar

import django

from core.child_process import exit_with_parent

Item = TypeVar("Item")
Result = TypeVar("Result")

# Each holds a database connection, and the site needs its own share of those.
MAX_PROCESSES = 8
# For a process that makes one list after another, beside others like it.
WORKER_ENVIRONMENT = {
    # Threads inside a small sum only cost time.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # glibc would hand a list's arrays back to the system, and fault them in again for the next.
    "MALLOC_MMAP_THRESHOLD_": str(16 * 2**20),
    "MALLOC_TOP_PAD_": str(16 * 2**20),
}


def usable_cores() -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(allowed or 1, MAX_PROCESSES)


def parallel_map(work: Callable[[Item], Result], items: Iterable[Item], processes: int) -> Iterator[Result]:
    """`map`, in order. It runs only a little ahead of the reader, however slow that is."""
    if processes == 1:
        yield from map(work, items)
        return
    os.environ.update(WORKER_ENVIRONMENT)
    pool = ProcessPoolExecutor(processes, get_context("spawn"), _start_worker, (gc.get_threshold(),))
    # Dying of the signal would leave the pool's semaphores behind.
    handler = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > 2 * processes:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)
    finally:
        signal.signal(signal.SIGTERM, handler)
        pool.shutdown(cancel_futures=True)


def _start_worker(gc_thresholds: tuple[int, int, int]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to answer
    exit_with_parent()
    django.setup()
    gc.set_threshold(*gc_thresholds)
