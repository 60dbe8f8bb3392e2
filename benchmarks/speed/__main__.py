"""Runs Kindred beside its baselines on PostgreSQL and Redis, in a database of its own, and prints the ratios."""

import argparse
import os
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

from benchmarks.speed import report
from benchmarks.speed.plan import SCALES, Result
from benchmarks.speed.site import loaded_site

# Builds come first, so that requests are served from them, and loads last, since they leave dead rows in the tables.
ROWS = {
    "cooccurrence": "build_rows:cooccurrence",
    "rebuild-skills": "build_rows:rebuild_skills",
    "rebuild-jobs": "build_rows:rebuild_jobs",
    "rebuild-projects": "build_rows:rebuild_projects",
    "job-list": "request_rows:job_list",
    "api": "request_rows:other_calls",
    "search": "request_rows:search",
    "pages": "request_rows:pages",
    "admin": "request_rows:admin_pages",
    "export": "request_rows:export",
    "ingest-events": "command_rows:ingest_events",
    "ingest-jobs": "command_rows:ingest_jobs",
    "start-up": "command_rows:start_up",
    "demo": "command_rows:demo",
}


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--size", nargs="+", choices=SCALES, default=["medium", "large"])
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    parser.add_argument(
        "--server",
        default=os.environ.get("TEST_DATABASE_URL", ""),
        help="a PostgreSQL URL whose role may create databases (default: TEST_DATABASE_URL)",
    )
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the data for the next run with this folder")
    parser.add_argument("--postings", nargs="+", type=Path, default=[], help="for the size `real`: gzipped CSV of jobs")
    options = parser.parse_args()
    if "real" in options.size and not options.postings:
        parser.error("The size `real` needs --postings.")
    if not options.server.startswith("postgres"):
        parser.error(
            "Set TEST_DATABASE_URL or --server to a PostgreSQL URL. The database that it names is not changed."
        )
    if not shutil.which("redis-server"):
        parser.error("redis-server must be on the PATH.")
    return options


def _measure(size: str, folder: Path, options: argparse.Namespace) -> list[Result]:
    scale, results = replace(SCALES[size], postings=tuple(path.resolve() for path in options.postings)), []
    counts = ", ".join(f"{count:,} {name.replace('_', ' ')}" for name, count in vars(scale.world).items() if count)
    real = f"; and {scale.real_jobs:,} jobs from real postings" if scale.real_jobs else ""
    print(f"\n## {size.capitalize()}, generated: {counts}{real}\n", flush=True)
    with loaded_site(options.server, scale, folder / size, keep=bool(options.keep)) as site:
        print(report.heading(), flush=True)
        for function in (function for name, function in ROWS.items() if name in options.rows):
            for result in site.call(function):
                results.append(result)
                print(report.row(result), flush=True)
    return results


def main() -> None:
    options = _options()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        results = {size: _measure(size, folder, options) for size in options.size}
    if results.keys() >= {"medium", "large"}:
        print(f"\n## Growth\n\n{report.growth(results)}")


if __name__ == "__main__":
    main()
