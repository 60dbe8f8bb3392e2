"""The rows that load files or start Kindred. Whatever a row stores, it takes out again."""

import csv
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from statistics import median
from uuid import UUID

import orjson
from django.db import connection

from benchmarks.speed.commands import run, timed
from benchmarks.speed.plan import Plan, Result
from benchmarks.speed.site import MANAGE, default_environment, free_port, running
from benchmarks.speed.web import wait_for_server
from core.records.batch import BATCH_SIZE, Record
from demo.world import World
from jobs.events import event_key
from jobs.models import Event, Job

MAX_DEMO_SECONDS = 60


def ingest_events(plan: Plan) -> list[Result]:
    """Both add the same events to the full table. Whoever goes second finds the pages in memory, so they take turns."""
    count = plan.scale.events
    views = _views_made_again(2 * count)
    seconds = {_ingested: 0.0, _bulk_created: 0.0}
    for some, order in ((views[:count], (_ingested, _bulk_created)), (views[count:], (_bulk_created, _ingested))):
        for load in order:
            with _adding(Event, count, {"jobs_event": "id"}):
                seconds[load] += load(some, plan) / 2
    ours, theirs = seconds.values()
    details = {"events/s": count / ours, "baseline's": count / theirs}
    return [Result(f"ingest events, {count:,}", ours, "s", theirs, "bulk_create", 1, details=details)]


def _ingested(views: list[Record], plan: Plan) -> float:
    file = plan.folder / "events.csv"
    with file.open("w", newline="") as text:
        rows = [(view["user"], view["job"], view["kind"], view["at"].isoformat()) for view in views]
        csv.writer(text).writerows([("user", "job", "kind", "at"), *rows])
    return run("ingest", "events", file).seconds


def _bulk_created(views: list[Record], plan: Plan) -> float:
    ready = [Event(**view["ids"], kind="view", at=view["at"], key=UUID(event_key(view, view["at"]))) for view in views]
    return timed(lambda: Event.objects.bulk_create(ready, BATCH_SIZE)).seconds


def _views_made_again(count: int) -> list[Record]:
    """The latest views, oldest first. Generated times stop at milliseconds, so a little later each is a new event."""
    latest = Event.objects.filter(kind="view", user__personalise=True).order_by("-at")[:count]
    rows = list(latest.values_list("user_id", "job_id", "user__ref", "job__ref", "at"))[::-1]
    return [
        {"user": user, "job": job, "kind": "view", "at": at + timedelta(microseconds=1 + index % 999)}
        | {"ids": {"user_id": user_id, "job_id": job_id}}
        for index, (user_id, job_id, user, job, at) in enumerate(rows)
    ]


def ingest_jobs(plan: Plan) -> list[Result]:
    count, file = plan.scale.jobs, plan.folder / "jobs.jsonl"
    jobs = zip(range(count), World(replace(plan.scale.world, open_jobs=count), seed=1).jobs(), strict=False)
    file.write_bytes(b"\n".join(orjson.dumps(job | {"id": f"new-{number}"}) for number, job in jobs))
    derived = {"jobs_jobskill": "job_id"}
    with _adding(Job, count, derived | {"jobs_job": "id"}):
        cost = run("ingest", "jobs", file)
    return [Result(f"ingest jobs, {count:,}", cost.seconds, "s", details={"jobs/s": count / cost.seconds})]


@contextmanager
def _adding(model: type[Event | Job], count: int, tables: dict[str, str]) -> Iterator[None]:
    """Checks that the block stores `count` records, then deletes them. `tables` gives the columns with their ids."""
    last = model.objects.latest("pk").pk
    try:
        yield
        if (added := model.objects.filter(pk__gt=last).count()) != count:
            raise RuntimeError(f"{added:,} of {count:,} records were stored.")
    finally:
        with connection.cursor() as cursor:
            for table, column in tables.items():
                cursor.execute(f"DELETE FROM {table} WHERE {column} > %s", [last])


def start_up(plan: Plan) -> list[Result]:
    return [Result("A command's start-up (apikey)", median(run("apikey", "benchmark").seconds for _ in range(5)), "s")]


def demo(plan: Plan) -> list[Result]:
    """What `make demo` runs after its install, from an empty home to the first answer."""
    port, started = free_port(), time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        options = {"env": default_environment(), "cwd": folder, "stdout": subprocess.DEVNULL}
        with running(*MANAGE, "demo", "--port", port, **options) as process:
            wait_for_server(process, port)
            return [Result("make demo, after its install", time.perf_counter() - started, "s", target=MAX_DEMO_SECONDS)]
