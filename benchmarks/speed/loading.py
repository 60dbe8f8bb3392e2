"""Fills the benchmark's database. A step that was cut short goes on from where it stopped.

Skills, jobs and projects go through Kindred's own rules, which derive much from them. Users, their skills and events
derive nothing, so they are copied straight from the generator's arrays.
"""

import io
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

import numpy as np
import orjson
from django.db import connection, transaction
from tqdm import tqdm

from accounts.models import User
from benchmarks.speed.plan import Plan
from benchmarks.speed.postings import postings
from core.db import sql
from core.records.batch import BATCH_SIZE, Record, RecordKind, write
from demo.world import World
from demo.world.behaviour import KINDS, NONE, search_terms
from demo.world.calendar import DAY, timestamps
from demo.world.people import user_id
from demo.world.vacancies import job_id
from jobs.models import Event, Job
from jobs.records import JOBS
from jobs.reextraction import reextract, stale_batches, train_extractor
from projects.models import Project
from projects.records import PROJECTS
from skills.models import Skill
from skills.records import SKILLS

BLOCK = 200_000
NULL = r"\N"


def load(plan: Plan) -> None:
    world = World(plan.scale.world, now=plan.now)
    load_job_board(world)
    if plan.scale.real_jobs:
        stored = Job.objects.filter(ref__startswith="real-").count()
        _store(JOBS, postings(plan.scale.postings, plan.scale.real_jobs), stored)
    load_projects(world)
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")


def load_job_board(world: World) -> None:
    _store(SKILLS, world.skills(), Skill.objects.count())
    if not User.objects.exists():
        _copy_profiles(world)
    _store(JOBS, world.jobs(), Job.objects.count())
    # On a site that has run for a while this is long done, so it is no part of a rebuild's time.
    train_extractor()
    for batch in stale_batches():
        reextract(batch)
    if not Event.objects.exists():
        _copy_events(world)


def load_projects(world: World) -> None:
    _store(PROJECTS, world.projects(), Project.objects.count())


def _store(kind: RecordKind, records: Iterable[Record], stored: int) -> None:
    shown = tqdm(records, f"Loading {kind.name}", unit=" records", disable=None, leave=False)
    for batch in sql.chunks(islice(shown, stored, None), BATCH_SIZE):
        write(kind, batch)


@transaction.atomic
def _copy_profiles(world: World) -> None:
    people, market, joined = world.people, world.market, timestamps(np.array([world.now]))[0]

    def preferences(names: Sequence[str], choices: np.ndarray) -> list[str]:
        lists = np.array([*(orjson.dumps([name]).decode() for name in names), "[]"], object)
        return list(lists[np.where(people.states_preferences, choices, -1)])

    rows = range(world.size.users)
    _copy(
        "accounts_user",
        {"password": "!", "is_superuser": False, "is_staff": False, "is_active": True, "date_joined": joined},
        ref=[user_id(row) for row in rows],
        personalise=people.personalise.tolist(),
        locations=preferences([place.name for place in market.places], people.preferences.places),
        employment_types=preferences(market.types, people.preferences.types),
    )
    users = _keys("accounts_user", "ref", map(user_id, rows))
    skills = _keys("skills_skill", "name", world.vocabulary.names)
    user_rows, skill_rows = people.skills.nonzero()
    with _indexed_afterwards("skills_userskill"):
        for start in range(0, len(skill_rows), BLOCK):
            block = slice(start, start + BLOCK)
            pairs = {"user_id": users[user_rows[block]].tolist(), "skill_id": skills[skill_rows[block]].tolist()}
            _copy("skills_userskill", {"source": "import", "added_at": joined}, **pairs)


@transaction.atomic
def _copy_events(world: World) -> None:
    users = _keys("accounts_user", "ref", map(user_id, range(world.size.users)))
    jobs = _keys("jobs_job", "ref", map(job_id, range(len(world.vacancies.adverts))))
    kinds, queries = np.array(KINDS, object), np.array([*search_terms(world.market), ""], object)
    with _indexed_afterwards("jobs_event"):
        for start in tqdm(range(0, len(world.log), BLOCK), "Loading events", unit=" blocks", disable=None, leave=False):
            log = world.log[start : start + BLOCK]
            _copy(
                "jobs_event",
                {"ref": ""},
                user_id=users[log.users].tolist(),
                job_id=np.where(log.jobs == NONE, NULL, jobs[log.jobs].astype(object)).tolist(),
                kind=kinds[log.kinds].tolist(),
                query=queries[log.queries].tolist(),
                at=timestamps(log.at),
                key=_event_keys(log.at, kinds[log.kinds] != "apply"),
            )


def _event_keys(at: np.ndarray, dated: np.ndarray) -> list[str]:
    """Laid out as `event_key` gives them, with random digits for its hashes."""
    keys = np.frombuffer(bytearray(os.urandom(16 * len(at))), ">u2").reshape(-1, 8)
    keys[dated, 0] = at[dated] // DAY
    return keys.tobytes().hex(" ", 16).split()


def _keys(table: str, column: str, names: Iterable[str]) -> np.ndarray:
    keys = dict(sql.rows(f"SELECT {column}, id FROM {table}"))
    return np.array([keys[name] for name in names])


def _copy(table: str, same: dict[str, Any], **columns: Sequence[Any]) -> None:
    """`same` are the columns that hold one value in every row. Generated text has no tab or backslash."""
    line = "%s\t" * len(columns) + "\t".join(map(str, same.values())) + "\n"
    text = "".join([line % row for row in zip(*columns.values(), strict=True)])
    names = ", ".join(map(connection.ops.quote_name, [*columns, *same]))
    with connection.cursor() as cursor:
        cursor.copy_expert(f"COPY {table} ({names}) FROM STDIN", io.StringIO(text), 2**20)


@contextmanager
def _indexed_afterwards(table: str) -> Iterator[None]:
    """Takes away the table's indexes and foreign keys, and then makes the very same ones in one pass each."""
    constraints = sql.rows(
        "SELECT conname, pg_get_constraintdef(oid) FROM pg_constraint "
        "WHERE conrelid = %s::regclass AND contype IN ('f', 'u')",
        [table],
    )
    with connection.cursor() as cursor:
        for name, _ in constraints:
            cursor.execute(f"ALTER TABLE {table} DROP CONSTRAINT {name}")
        indexes = sql.rows(
            "SELECT indexrelid::regclass::text, pg_get_indexdef(indexrelid) FROM pg_index "
            "WHERE indrelid = %s::regclass AND NOT indisprimary",
            [table],
        )
        for name, _ in indexes:
            cursor.execute(f"DROP INDEX {name}")
        yield
        cursor.execute("SET LOCAL maintenance_work_mem = '512MB'")
        for _, definition in indexes:
            cursor.execute(definition)
        for name, definition in constraints:
            cursor.execute(f"ALTER TABLE {table} ADD CONSTRAINT {name} {definition}")
