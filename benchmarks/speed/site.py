"""An instance for the benchmark alone: a new database on the given PostgreSQL server, its own Redis, its own home."""

import json
import os
import secrets
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from multiprocessing import get_context
from pathlib import Path
from pkgutil import resolve_name
from typing import Any
from urllib.parse import urlsplit

import django
import psycopg2

from benchmarks.speed.plan import Plan, Scale

MANAGE = (sys.executable, str(Path(__file__).parents[2] / "manage.py"))
_OWN_SETTINGS = ("KINDRED_", "DATABASE_URL", "REDIS_URL", "EMAIL_", "SECRET_KEY", "DJANGO_SETTINGS_MODULE")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def default_environment() -> dict[str, str]:
    """This process's, less whatever would point Kindred at somebody's data or change its defaults."""
    return {name: value for name, value in os.environ.items() if not name.startswith(_OWN_SETTINGS)}


@contextmanager
def running(*command: object, **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(list(map(str, command)), **options) as process:
        try:
            yield process
        finally:
            process.terminate()


class Site:
    def __init__(self, plan: Plan, environment: dict[str, str]) -> None:
        self.plan, self._environment = plan, environment

    def call(self, function: str) -> Any:
        """Gives the plan to `module:function` in a new process, so that no row inherits another's memory or caches."""
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            return process.submit(_call, function, self.plan, self._environment).result()


def _call(function: str, plan: Plan, environment: dict[str, str]) -> Any:
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(plan.folder)  # away from any `.env` file
    django.setup()
    return resolve_name(f"benchmarks.speed.{function}")(plan)


@contextmanager
def loaded_site(server: str, scale: Scale, folder: Path, *, keep: bool) -> Iterator[Site]:
    """The database is dropped afterwards. With `keep` it stays, and `folder` remembers it for the next run."""
    folder.mkdir(parents=True, exist_ok=True)
    note, port = folder / "database.json", free_port()
    with ExitStack() as stack:
        if not note.exists():
            name = f"kindred_bench_{secrets.token_hex(6)}"
            _on_server(server, f"CREATE DATABASE {name}")
            note.write_text(json.dumps({"name": name, "now": time.time()}))
        state = json.loads(note.read_text())
        if not keep:
            stack.callback(_on_server, server, f"DROP DATABASE {state['name']} WITH (FORCE)")
        redis = "redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""
        stack.enter_context(running(*redis, cwd=folder, stdout=subprocess.DEVNULL))
        environment = default_environment() | {
            "DJANGO_SETTINGS_MODULE": "benchmarks.speed.settings",
            "DATABASE_URL": urlsplit(server)._replace(path=f"/{state['name']}").geturl(),
            "REDIS_URL": f"redis://127.0.0.1:{port}/0",
        }
        site = Site(Plan(scale, folder, state["now"]), environment)
        subprocess.run([*MANAGE, "migrate", "--verbosity", "0"], env=environment, cwd=folder, check=True)
        if not (folder / "loaded").exists():
            site.call("loading:load")
            (folder / "loaded").touch()
        yield site


def _on_server(server: str, statement: str) -> None:
    with closing(psycopg2.connect(server)) as connection:
        connection.autocommit = True
        connection.cursor().execute(statement)
