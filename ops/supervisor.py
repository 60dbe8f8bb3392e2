"""Runs the web server, Celery's workers and beat, and starts again whichever of them dies."""

import errno
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import Error as DatabaseError
from django.db import connection

from core import incidents
from core.models import Incident
from core.queue import MAIL_QUEUE, MAIN_QUEUE
from recommender.serving.parallel import WORKER_ENVIRONMENT

PARTS = ("web", "worker", "scheduler")
# A task that is cut off is pending again, so a stop need not wait for a long one.
GRACE_SECONDS = 8
# Restarts back off exponentially, until the process has stayed up for a while.
MIN_BACKOFF_SECONDS, MAX_BACKOFF_SECONDS, STABLE_SECONDS = 1, 30, 60
# How long the processes of a server that was just killed may take to let go of its port.
PORT_SECONDS = 3

_CELERY = ("celery", "--quiet", "--app", "config.celery")


class _Child:
    """One supervised process, which runs a Python module."""

    def __init__(self, name: str, arguments: Sequence[str], environment: dict[str, str]) -> None:
        self.name, self._arguments, self._environment = name, arguments, environment
        self._backoff = MIN_BACKOFF_SECONDS
        self._start()

    def _start(self) -> None:
        # -P keeps a `config` or `jobs` folder in the working folder from standing in for Kindred's.
        command = [sys.executable, "-P", "-m", "core.child_process", *self._arguments]
        self.process = subprocess.Popen(command, env=self._environment, stdin=subprocess.PIPE)
        self._started_at = time.monotonic()
        self._restart_at: float | None = None

    def keep_running(self) -> None:
        if (status := self.process.poll()) is None:
            return
        if self._restart_at is None:
            how = "was killed by signal" if status < 0 else "ended with status"
            self._schedule_restart(f"It {how} {abs(status)}.")
        elif time.monotonic() >= self._restart_at:
            try:
                self._start()
            except OSError as error:  # such as no memory for another process
                self._started_at = time.monotonic()
                self._schedule_restart(f"It could not be started: {error}.")

    def _schedule_restart(self, cause: str) -> None:
        now = time.monotonic()
        if now - self._started_at > STABLE_SECONDS:
            self._backoff = MIN_BACKOFF_SECONDS
        self._restart_at = now + self._backoff
        detail = f"{cause} The pause before its restart was {self._backoff} s."
        self._backoff = min(2 * self._backoff, MAX_BACKOFF_SECONDS)
        # In a thread, since the database may be the very thing that hangs.
        threading.Thread(target=_record_restart, args=(self.name, detail), daemon=True).start()


def _record_restart(name: str, detail: str) -> None:
    with suppress(DatabaseError), closing(connection):
        incidents.record(Incident.Kind.RESTART, name, detail)


def _web_arguments(host: str, port: int) -> list[str]:
    return [
        *("granian", "config.wsgi:application", "--interface", "wsgi", "--no-ws", "--http", "1"),
        *("--host", _ip_address(host), "--port", str(port), "--log-level", "warning"),
        *("--workers", str(settings.KINDRED_WEB_WORKERS), "--blocking-threads", str(settings.KINDRED_WEB_THREADS)),
        *("--respawn-failed-workers", "--workers-kill-timeout", "5"),
    ]


def _worker_arguments(queue: str) -> list[str]:
    alone = "--without-mingle", "--without-gossip", "--without-heartbeat"
    return [*_CELERY, "worker", "--queues", queue, "--pool", "solo", *alone]


def child_environment() -> dict[str, str]:
    path = os.pathsep.join(filter(None, [str(settings.BASE_DIR), os.environ.get("PYTHONPATH")]))
    return {**os.environ, "PYTHONPATH": path, "CELERY_SKIP_CHECKS": "1"}


def _web_environment(host: str, metrics: Path) -> dict[str, str]:
    return child_environment() | {
        **WORKER_ENVIRONMENT,
        "PROMETHEUS_MULTIPROC_DIR": str(metrics),
        "KINDRED_HOSTS": ",".join([*settings.ALLOWED_HOSTS, host]),
    }


@contextmanager
def _metrics_folder(host: str, port: int) -> Iterator[Path]:
    """Where the web workers count requests. It is named for the server, so a restart clears what a kill left."""
    folder = settings.KINDRED_HOME / "metrics" / f"{socket.gethostname()}-{host}-{port}"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _ip_address(host: str) -> str:
    """The web server takes no names."""
    return str(socket.getaddrinfo(host, None, _family(host))[0][4][0])


def _family(host: str) -> socket.AddressFamily:
    return socket.AF_INET6 if ":" in host else socket.AF_INET


def require_free_port(host: str, port: int) -> None:
    """The server shares its port between workers, so it would also share it with another server, unasked."""
    deadline = time.monotonic() + PORT_SECONDS
    while True:
        try:
            socket.create_server((_ip_address(host), port), family=_family(host)).close()
            return
        except (OSError, OverflowError) as error:
            is_taken = isinstance(error, OSError) and error.errno == errno.EADDRINUSE
            if not is_taken or time.monotonic() > deadline:
                advice = "Choose another --host or --port."
                raise CommandError(f"Cannot listen on {host}:{port}: {error}. {advice}") from error
        time.sleep(0.1)


def serve(host: str = "127.0.0.1", port: int = 8000, parts: Sequence[str] = PARTS) -> None:
    """Returns on SIGTERM or Ctrl-C, once all parts have stopped."""
    stopping = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda *_: stopping.set())
    children: list[_Child] = []
    with ExitStack() as stack:
        if "web" in parts:
            require_free_port(host, port)
            metrics = stack.enter_context(_metrics_folder(host, port))
            children.append(_Child("web", _web_arguments(host, port), _web_environment(host, metrics)))
        stack.callback(_stop, children)
        if "worker" in parts:
            children.append(_Child("worker", _worker_arguments(MAIN_QUEUE), child_environment()))
            children.append(_Child("mail worker", _worker_arguments(MAIL_QUEUE), child_environment()))
        if "scheduler" in parts:
            children.append(_Child("scheduler", [*_CELERY, "beat"], child_environment()))
        while not stopping.wait(0.2):
            for child in children:
                child.keep_running()


def _stop(children: list[_Child]) -> None:
    processes = [child.process for child in children]
    for process in processes:
        process.terminate()
    deadline = time.monotonic() + GRACE_SECONDS
    for process in processes:
        try:
            process.wait(max(0.0, deadline - time.monotonic()))
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
