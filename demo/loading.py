"""Puts the generated world into an empty database, through the same rules and save functions as any other data."""

from collections.abc import Callable, Iterable
from functools import partial

from django.apps import apps
from django.conf import settings
from django.db import connection
from tqdm import tqdm

from accounts.models import User
from core.db import sql
from core.records.batch import BATCH_SIZE, Record, RecordKind, write
from demo import history
from demo.models import Generation
from demo.signins import create_accounts
from demo.world import Size, World
from jobs.events import EVENTS
from jobs.models import Job
from jobs.records import JOBS
from projects.models import Project
from projects.records import PROJECTS
from skills.models import Skill
from skills.profiles import PROFILES
from skills.records import SKILLS

SIZE = Size()


def holds_other_data() -> bool:
    """Whether the database has records, Kindred's or another program's, and is not a demo. It need not be migrated."""
    tables = set(connection.introspection.table_names())
    if Generation._meta.db_table in tables and Generation.objects.exists():
        return False
    prefixes = ("django_", *(f"{app.label}_" for app in apps.get_app_configs()))
    foreign = {table for table in tables if not table.startswith(prefixes)}
    records = tables & {model._meta.db_table for model in (User, Skill, Job, Project)}
    # The models cannot be used here: the tables may be another program's, or of another version.
    return any(sql.rows(f"SELECT 1 FROM {connection.ops.quote_name(table)} LIMIT 1") for table in foreign | records)


def load() -> Generation:
    """Takes each step that the features call for and that no earlier run finished."""
    generation, _ = Generation.objects.get_or_create(pk=1)
    world = World(SIZE, now=generation.started_at.timestamp())
    for name, step in _steps(world, generation).items():
        if name not in generation.done:
            step()
            generation.done.append(name)
            generation.save()
    return generation


def _steps(world: World, generation: Generation) -> dict[str, Callable[[], None]]:
    """A step that was cut short is taken again from its start, so each must be safe to repeat."""
    steps: dict[str, Callable[[], None]] = {}
    if "jobs" in settings.KINDRED_FEATURES:
        steps["skills"] = partial(_store, SKILLS, world.skills)
        steps["profiles"] = partial(_store, PROFILES, world.profiles)
        steps["jobs"] = partial(_store, JOBS, world.jobs)
        steps["events"] = partial(_store, EVENTS, world.events)
        steps["history"] = partial(history.add, world)
    if "projects" in settings.KINDRED_FEATURES:
        steps["projects"] = partial(_store, PROJECTS, world.projects)
    steps["accounts"] = partial(create_accounts, world, generation)
    return steps


def _store(kind: RecordKind, records: Callable[[], Iterable[Record]]) -> None:
    shown = tqdm(records(), f"Generating {kind.name}", unit=" records", disable=None)
    for batch in sql.chunks(shown, BATCH_SIZE):
        write(kind, batch)
