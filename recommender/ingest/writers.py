"""Stores a load's batches: in turn or, where the database's work is most of the time, over several connections."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import chain
from typing import TypeVar

from django.db import connection, connections

from accounts.records import sql
from accounts.records.batch import Record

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
    with ExitStack() as stack:
        lanes = [stack.enter_context(ThreadPoolExecutor(1)) for _ in range(LANES)]
        for lane in lanes:
            stack.callback(lane.submit, connections.close_all)
        for group in sql.chunks(batches, LANES):
            shares: list[list[Record]] = [[] for _ in lanes]
            for record in chain.from_iterable(group):
                shares[hash(record[by]) % LANES].append(record)
            under_way = [lane.submit(save, share) for lane, share in zip(lanes, shares, strict=True) if share]
            yield from (work.result() for work in under_way)
