"""Stores batches in turn or, where the database is the bottleneck, in parallel."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from itertools import chain
from typing import TypeVar

from django.db import connection, connections

from core.db import sql
from core.records.batch import Record

Saved = TypeVar("Saved")

WRITERS = 4


def save_batches(save: Callable[[list[Record]], Saved], batches: Iterable[list[Record]], key: str) -> Iterator[Saved]:
    """Yields what `save` gives. Records that share the field `key` keep their order."""
    # SQLite has one writer, and other connections cannot see an open transaction.
    if not key or connection.vendor == "sqlite" or connection.in_atomic_block:
        yield from map(save, batches)
        return
    pending: deque[Future[Saved]] = deque()
    latest: list[Future[Saved] | None] = [None] * WRITERS

    def save_after(previous: Future[Saved] | None, batch: list[Record]) -> Saved:
        if previous:
            previous.result()  # nothing is saved after a failure
        return save(batch)

    with ExitStack() as stack:
        threads = [stack.enter_context(ThreadPoolExecutor(1)) for _ in range(WRITERS)]
        for thread in threads:
            stack.callback(thread.submit, connections.close_all)
        for group in sql.chunks(batches, WRITERS):
            partitions = defaultdict(list)
            for record in chain.from_iterable(group):
                partitions[hash(record[key]) % WRITERS].append(record)
            for n, partition in partitions.items():
                latest[n] = future = threads[n].submit(save_after, latest[n], partition)
                pending.append(future)
            while len(pending) > WRITERS:  # each thread has one batch waiting
                yield pending.popleft().result()
        yield from (future.result() for future in pending)
