"""The benchmark at its tiny size. This is about whether it measures and tidies up, not about the figures."""

import contextlib
import shutil
import subprocess
import sys
from pathlib import Path

import psycopg2
import pytest

from benchmarks.speed import report
from benchmarks.speed.__main__ import ROWS as ROW_NAMES
from benchmarks.speed.plan import Result
from tests.support.needs import lacking, postgresql

ROWS = (
    *("Counting co-occurrences", "rebuild skills", "rebuild jobs", "rebuild jobs, peak memory", "rebuild projects"),
    *("Job list", "Job list, p99", "Job list, against scikit-learn", "Skill suggestions", "Skill search"),
    *("Similar projects", "Similar jobs", "A draft's projects", "Job search", "Page: Matches", "Admin: dashboard"),
    *("A web worker's own memory", "export jobs, for each user", "ingest events, 500", "ingest jobs, 30"),
    *("Admin: jobs", "A command's start-up (apikey)"),
)


def bench(*arguments):
    command = [sys.executable, "-m", "benchmarks.speed", *arguments]
    return subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=1_200)


def databases(server):
    with contextlib.closing(psycopg2.connect(server)) as connection:
        cursor = connection.cursor()
        cursor.execute("SELECT datname FROM pg_database WHERE datname LIKE 'kindred_bench%'")
        return set(cursor.fetchall())


def test_every_row_is_measured_and_the_database_is_dropped():
    server = postgresql()
    shutil.which("redis-server") or lacking("redis-server")
    before = databases(server)

    # The demo has one size, and tests of its own.
    done = bench("--size", "tiny", "--rows", *(name for name in ROW_NAMES if name != "demo"))

    assert done.returncode == 0, done.stderr
    cells = [line.strip("| ").split(" | ") for line in done.stdout.splitlines() if line.startswith("| ")]
    figures = {name: figure for name, figure, *_ in cells}
    for name in ROWS:
        assert float(figures[name].split()[0].replace(",", "")) > 0
    assert databases(server) == before


def test_without_a_server_it_says_what_to_set():
    done = bench("--server", "")

    assert done.returncode == 2
    assert "TEST_DATABASE_URL" in done.stderr


@pytest.mark.parametrize(
    ("result", "cells"),
    [
        (Result("A", 9, "ms", 4, "the floor", target=2), "| 9 ms | 4 ms, the floor | 2.25× | 2×: MISSED |"),
        (Result("A", 1, "s", 25, "loops", target=1 / 20), "| 1 s | 25 s, loops | 25.00× faster | 20× faster: met |"),
        (Result("A", 310, "MB", target=300), "| 310 MB |  |  | 300 MB: MISSED |"),
    ],
)
def test_row_says_whether_its_target_is_met(result, cells):
    assert cells in report.row(result)


def test_growth_is_large_over_medium():
    results = {"medium": [Result("A", 4, "ms", growth=2)], "large": [Result("A", 10, "ms", growth=2)]}

    assert "| A | 2.50× | 2×: MISSED |" in report.growth(results)
