"""Counters that say what changed since a build, or since a process last looked.

`advance` locks its counter's row until the transaction ends. So revisions are committed in order,
and whoever reads revision n can see every change up to n, which a timestamp cannot promise.
"""

import secrets

from core.db import sql

VOCABULARY = "vocabulary"
JOBS = "jobs"
PLACES = "places"
PROJECTS = "projects"
SYNONYMS = "synonyms"
BUILDS = "builds"  # a live pointer, a model setting or an experiment
LINKED_JOBS = "linked jobs"  # the value of JOBS up to which copies of adverts have been linked


def advance(name: str) -> int:
    """The counter's next value. Call it inside the transaction that makes the change."""
    # A random step, so that a value seen in a transaction that was rolled back is not given out again.
    return _add(name, 1 + secrets.randbelow(2**20))


def lock(name: str) -> None:
    """Takes the counter's lock, for a transaction that may turn out to change nothing."""
    _add(name, 0)


def catch_up(name: str, value: int) -> None:
    """For a counter that follows another, and never goes back. Call it inside a transaction."""
    _add(name, max(0, value - _add(name, 0)))


def _add(name: str, step: int) -> int:
    query = (
        "INSERT INTO accounts_revision (name, value) VALUES (%s, %s) "
        "ON CONFLICT (name) DO UPDATE SET value = accounts_revision.value + excluded.value RETURNING value"
    )
    return int(sql.rows(query, [name, step])[0][0])


def current() -> dict[str, int]:
    """Every counter, in one query."""
    zeros = dict.fromkeys((VOCABULARY, JOBS, PLACES, PROJECTS, SYNONYMS, BUILDS, LINKED_JOBS), 0)
    return zeros | dict(sql.rows("SELECT name, value FROM accounts_revision"))
