"""Stores a load's batches: in turn or, where the database's work is most of the time, over several connections."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from itertools import chain
from typing import Generic, TypeVar

from django.db import connection, connections

from core.db import sql
from core.records.batch import Record

Saved = TypeVar("Saved")

LANES = 4


def saved_batches(save: Callable[[list[Record]], Saved], batches: Iterable[list[Record]], by: str) -> Iterator[Saved]:
    """What `save` gives for each batch. Records keep their order among those with the same value in the field `by`.

    With no such field, they all do.
    """
    # SQLite has one writer, and another connection could not see into a transaction that is open.
    if not by or connection.vendor == "sqlite" or connection.in_atomic_block:
        yield from map(save, batches)
        return
    under_way: deque[Future[Saved]] = deque()
    with ExitStack() as stack:
        lanes = [stack.enter_context(closing(_Lane(save))) for _ in range(LANES)]
        for group in sql.chunks(batches, LANES):
            shares: list[list[Record]] = [[] for _ in lanes]
            for record in chain.from_iterable(group):
                shares[hash(record[by]) % LANES].append(record)
            under_way += [lane.add(share) for lane, share in zip(lanes, shares, strict=True) if share]
            # Each lane has its next batch waiting, and no more.
            while len(under_way) > LANES:
                yield under_way.popleft().result()
        yield from (work.result() for work in under_way)


class _Lane(Generic[Saved]):
    """A thread, and so a connection, that saves batches in their order, and none after one that failed."""

    def __init__(self, save: Callable[[list[Record]], Saved]) -> None:
        self._save, self._thread = save, ThreadPoolExecutor(1)
        self._last: Future[Saved] | None = None

    def add(self, batch: list[Record]) -> Future[Saved]:
        self._last = self._thread.submit(self._after, self._last, batch)
        return self._last

    def _after(self, earlier: Future[Saved] | None, batch: list[Record]) -> Saved:
        if earlier:
            earlier.result()
        return self._save(batch)

    def close(self) -> None:
        self._thread.submit(connections.close_all)
        self._thread.shutdown()
