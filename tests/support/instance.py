"""A whole instance in real processes, with a home, a database and a queue of its own."""

import contextlib
import json
import os
import secrets
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import time
import urllib.error
import urllib.request
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import psutil
import psycopg2

from tests.support.needs import lacking

MANAGE = [sys.executable, str(Path(__file__).parents[2] / "manage.py")]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def eventually(check, seconds=120):
    """Returns the first true value of `check()`."""
    deadline = time.monotonic() + seconds
    while not (value := check()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.1)
    return value


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def is_living_in(group, process):
    with contextlib.suppress(psutil.Error, ProcessLookupError):
        return os.getpgid(process.pid) == group and process.status() != psutil.STATUS_ZOMBIE
    return False


def child_of(server, *words):
    """The living process of a `serve` whose command has these words, or None."""
    for child in psutil.Process(server.pid).children():
        with contextlib.suppress(psutil.Error):
            if " ".join(words) in " ".join(child.cmdline()):
                return child
    return None


class Instance:
    """On PostgreSQL and Redis when TEST_DATABASE_URL is set, and otherwise on SQLite and the file queue."""

    code = Path(MANAGE[1]).parent

    def __init__(self, folder, template=None, *, migrate=True):
        self.folder, self.home, self.port, self.key = folder, folder / "var", None, None
        self.server_url = os.environ.get("TEST_DATABASE_URL", "")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("DJANGO_")}
        self.env.update(KINDRED_HOME=str(self.home), KINDRED_WEB_WORKERS="1", DATABASE_URL="", REDIS_URL="")
        self._processes = []
        self._database = f"kindred_instance_{secrets.token_hex(6)}"
        if self.server_url:
            self._on_server(
                f"CREATE DATABASE {self._database}" + (f" TEMPLATE {template._database}" if template else "")
            )
            self.env["DATABASE_URL"] = urlsplit(self.server_url)._replace(path=f"/{self._database}").geturl()
            self.redis_port = free_port()
            self.env["REDIS_URL"] = f"redis://127.0.0.1:{self.redis_port}/0"
            self.start_redis()
        if template:
            shutil.copytree(template.home, self.home)
            self.key = template.key
        elif migrate:
            self.run("migrate")
            self.key = self.run("apikey", "tests").stdout.split()[-1]

    def _on_server(self, statement):
        with contextlib.closing(psycopg2.connect(self.server_url)) as connection:
            connection.autocommit = True
            connection.cursor().execute(statement)

    def start_redis(self):
        program = shutil.which("redis-server") or lacking("redis-server")
        self.redis = self.spawn([program, "--bind", "127.0.0.1", "--port", str(self.redis_port), "--save", ""])
        eventually(lambda: listens(self.redis_port))

    def run(self, *arguments, check=True):
        command = [*MANAGE, *map(str, arguments)]
        done = subprocess.run(command, env=self.env, cwd=self.folder, capture_output=True, text=True, timeout=600)
        assert not check or done.returncode == 0, done.stderr
        return done

    def spawn(self, command):
        with (self.folder / "processes.log").open("ab") as log:
            process = subprocess.Popen(
                command, env=self.env, cwd=self.folder, stdout=log, stderr=log, start_new_session=True
            )
        self._processes.append(process)
        return process

    def start(self, *arguments):
        """Starts a command in the background, in a process group of its own."""
        return self.spawn([*MANAGE, *map(str, arguments)])

    def serve(self, only=None, port=None, command="serve", after=lambda: True):
        """Starts `serve`, and returns its process once `after()` holds and the web server, if there is one, answers."""
        if only not in (None, "web"):
            return self.start(command, "--only", only)
        self.port = port or free_port()
        process = self.start(command, "--port", self.port, *(["--only", only] if only else []))

        def answers():
            return after() and listens(self.port) and self.call("GET", "/healthz")[0] == 200

        eventually(lambda: process.poll() is not None or answers())
        assert process.poll() is None, self.log()
        return process

    def dashboard(self, page=""):
        """What the admin's first page says, or another of its pages."""
        script = (
            "from tests.support.site import words; from tests.support.traffic import staff; "
            f"print(words(staff('all').get('/admin/{page}', headers={{'host': 'localhost'}})))"
        )
        return self.run("shell", "--no-imports", "-c", script).stdout

    def log(self):
        return (self.folder / "processes.log").read_text()

    @staticmethod
    def kill(process):
        """As a power cut would: the process and its children, with no warning."""
        children = psutil.Process(process.pid).children(recursive=True) if process.poll() is None else []
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        eventually(lambda: not any(is_living_in(process.pid, child) for child in children))

    def call(self, method, path, body=None, **query):
        """The status and the body, decoded if it is JSON."""
        address = (path if path.startswith("/") else f"/api/v1/{path}") + (
            f"?{urlencode(query, True)}" if query else ""
        )
        headers = {"Authorization": f"Bearer {self.key}", "Content-Type": "application/json"}
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(f"http://127.0.0.1:{self.port}{address}", data, headers, method=method)
        try:
            reply = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=120)
        except urllib.error.HTTPError as refusal:
            reply = refusal
        with reply:
            content = reply.read()
        return reply.status, json.loads(content) if "json" in reply.headers.get(
            "Content-Type", ""
        ) else content.decode()

    def api(self, method, path, body=None, **query):
        status, reply = self.call(method, path, body, **query)
        assert status < 300, reply
        return reply

    def _connect(self):
        url = self.env["DATABASE_URL"]
        return psycopg2.connect(url) if url else sqlite3.connect(self.home / "kindred.sqlite3", timeout=30)

    def sql(self, statement):
        """Runs one statement on the instance's database, and returns its rows."""
        with contextlib.closing(self._connect()) as connection, connection:
            cursor = connection.cursor()
            cursor.execute(statement)
            return cursor.fetchall() if cursor.description else []

    @contextlib.contextmanager
    def writing(self):
        """On SQLite, no other process is in a write transaction during the block."""
        with contextlib.closing(self._connect()) as connection:
            connection.cursor().execute("DELETE FROM builds_lease WHERE name = ''")
            yield

    def close(self):
        for process in self._processes:
            self.kill(process)
        if self.server_url:
            self._on_server(f"DROP DATABASE {self._database} WITH (FORCE)")
