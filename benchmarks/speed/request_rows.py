"""The rows that are requests over HTTP. Each alternates with its baseline on the same server."""

import subprocess
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import replace
from itertools import islice
from typing import IO, cast

import numpy as np
import orjson

from benchmarks.speed.commands import ensure_built
from benchmarks.speed.plan import Plan, Result
from benchmarks.speed.site import MANAGE, running
from benchmarks.speed.traffic import Traffic, api
from benchmarks.speed.web import Caller, Server, serving
from recommender.serving.job_export import BATCH_SIZE, export_processes

JOB_LIST = "recommendations/jobs"
GROWTH = 2
AS_QUICK_AS_THE_FLOOR = ("Skill suggestions", "Skill search", "Similar projects")
SEARCH_TARGETS = {"Job search": (2, 3), "Job search, for a user": (2, 3), "Completions": (0.5, None)}
MAX_WORKER_MEGABYTES = 300
ADMIN_REQUESTS = 5


def job_list(plan: Plan) -> list[Result]:
    traffic = Traffic()
    ours, floor = traffic.for_user(JOB_LIST), traffic.for_user("floor")
    with _served() as server:
        times, floors = server.interleaved(ours, floor, count=plan.scale.requests)
        median = _compared("Job list", times, floors, target=2)
        median.details.update({"requests/s": _rate(server, ours, plan), "floor's": _rate(server, floor, plan)})
        tail = Result("Job list, p99", _p(times, 99), "ms", _p(floors, 99), "the floor's p99", target=3)
        times, cosines = server.interleaved(ours, traffic.for_user("floor-with-cosine"), count=plan.scale.requests // 5)
    cosine = _compared("Job list, against scikit-learn", times, cosines, target=1 / 2)
    return [median, tail, replace(cosine, against="the floor with cosine_similarity")]


def other_calls(plan: Plan) -> list[Result]:
    traffic, results = Traffic(), []
    with _served() as server:
        for name, caller in traffic.api_calls().items():
            times, floors = server.interleaved(caller, traffic.for_user("floor"), count=plan.scale.requests // 5)
            results.append(_compared(name, times, floors, target=1 if name in AS_QUICK_AS_THE_FLOOR else 5))
            results[-1].details["requests/s"] = _rate(server, caller, plan)
    return results


def search(plan: Plan) -> list[Result]:
    traffic, results = Traffic(), []
    with _served() as server:
        for name, caller in traffic.searches().items():
            times, floors = server.interleaved(caller, traffic.for_user("floor"), count=plan.scale.requests // 5)
            median, tail = SEARCH_TARGETS[name]
            results.append(_compared(name, times, floors, target=median))
            results.append(Result(f"{name}, p95", _p(times, 95), "ms", _p(floors, 95), "the floor's p95", tail))
    return results


def pages(plan: Plan) -> list[Result]:
    traffic = Traffic()
    with _served() as server:
        results = list(_beside_the_floor(server, traffic, traffic.pages(), plan.scale.requests // 10, target=5))
        # By now a worker has served from all three builds.
        return [
            *results,
            Result("A web worker's own memory", server.own_megabytes(), "MB", target=MAX_WORKER_MEGABYTES),
        ]


def admin_pages(plan: Plan) -> list[Result]:
    traffic = Traffic()
    with _served() as server:
        return list(_beside_the_floor(server, traffic, traffic.admin_pages(), ADMIN_REQUESTS, target=None))


def export(plan: Plan) -> list[Result]:
    """The mean for each user once the command is under way, against the mean request for the same users."""
    # Lines come in waves, a block from each process, so the clock runs from one wave to the same place in a later one.
    processes = export_processes()
    wave = BATCH_SIZE * processes
    count = wave * plan.scale.export_waves
    with _served() as server:
        with running(*MANAGE, "export", "jobs", stdout=subprocess.PIPE) as process:
            lines = cast(IO[bytes], process.stdout)
            list(islice(lines, wave - BATCH_SIZE // 2))
            started = time.perf_counter()
            exported = list(islice(lines, count))
            each = (time.perf_counter() - started) * 1000 / count
        if len(exported) < count:
            raise RuntimeError("`export jobs` ended early.")
        users = (orjson.loads(line)["user"] for line in exported)
        [times] = server.interleaved(
            lambda: api(JOB_LIST, user=next(users)), count=min(count, plan.scale.requests) // 2
        )
    request, details = float(times.mean()), {"processes": float(processes)}
    return [Result("export jobs, for each user", each, "ms", request, "the HTTP request", 1 / 3, details=details)]


def _served() -> AbstractContextManager[Server]:
    ensure_built()
    return serving()


def _beside_the_floor(
    server: Server, traffic: Traffic, callers: dict[str, Caller], count: int, *, target: float | None
) -> Iterator[Result]:
    for name, caller in callers.items():
        times, floors = server.interleaved(caller, traffic.for_user("floor"), count=count)
        yield _compared(name, times, floors, target=target)


def _compared(name: str, times: np.ndarray, floors: np.ndarray, *, target: float | None) -> Result:
    details = {"p90": _p(times, 90), "p99": _p(times, 99), "requests": len(times)}
    return Result(name, _p(times, 50), "ms", _p(floors, 50), "the floor", target, GROWTH, details)


def _p(times: np.ndarray, percentile: int) -> float:
    return float(np.percentile(times, percentile))


def _rate(server: Server, caller: Caller, plan: Plan) -> float:
    # Once to warm every worker and thread, and once to count.
    server.rate([caller() for _ in range(plan.scale.requests // 10)], plan.scale.load_seconds)
    return server.rate([caller() for _ in range(plan.scale.requests // 2)], plan.scale.load_seconds)
