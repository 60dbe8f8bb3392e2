"""Requests that really run side by side, each on a thread and so a connection of its own."""

import threading
from concurrent.futures import ThreadPoolExecutor

from django.db import connection, connections


def at_once(*calls):
    """Starts the calls together, and gives their results."""
    start = threading.Barrier(len(calls))

    def run(call):
        start.wait()
        try:
            return call()
        finally:
            connections.close_all()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))


def interrupted(call, by, before):
    """Makes the call, and runs `by` to its end on another connection just before the call's query number `before`.

    Queries are counted from 0. A transaction counts as one, since its locks may hold `by` back.
    Gives the call's result, and whether it had that many queries.
    """
    count, was_inside = 0, False

    def pause(execute, *query):
        nonlocal count, was_inside
        is_inside = connection.in_atomic_block
        # SQLite's transactions take their lock with a BEGIN, which is a query before the block.
        is_first_inside = not was_inside and connection.vendor != "sqlite"
        was_inside = is_inside
        if not is_inside or is_first_inside:
            if count == before:
                at_once(by)
            count += 1
        return execute(*query)

    with connection.execute_wrapper(pause):
        return call(), count > before
