"""Runs the web server, a Celery worker and beat as one family of processes."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence

from django.conf import settings
from django.core.management import CommandError

PARTS = ("web", "worker", "scheduler")
# A task that is cut off is owed again, so a stop need not wait for a long one.
GRACE_SECONDS = 8


def _command(part: str, host: str, port: int) -> list[str]:
    celery = ["celery", "--quiet", "--app", "config.celery"]
    arguments = {
        "web": [
            *("granian", "config.wsgi:application", "--interface", "wsgi", "--no-ws", "--http", "1"),
            *("--host", host, "--port", str(port), "--log-level", "warning"),
            *("--workers", str(settings.KINDRED_WEB_WORKERS), "--blocking-threads", str(settings.KINDRED_WEB_THREADS)),
            *("--respawn-failed-workers", "--workers-kill-timeout", "5"),
        ],
        "worker": [*celery, "worker", "--pool", "solo", "--without-mingle", "--without-gossip", "--without-heartbeat"],
        "scheduler": [*celery, "beat"],
    }
    # -P keeps a `config` or `jobs` folder in the working folder from standing in for Kindred's.
    return [sys.executable, "-P", "-m", *arguments[part]]


def _environment(part: str, host: str, scratch: str) -> dict[str, str]:
    path = os.pathsep.join(filter(None, [str(settings.BASE_DIR), os.environ.get("PYTHONPATH")]))
    # Requests run side by side already, and threads inside a small sum only cost time.
    web = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "PROMETHEUS_MULTIPROC_DIR": scratch}
    web["KINDRED_HOSTS"] = ",".join([*settings.ALLOWED_HOSTS, host])
    return {**os.environ, **(web if part == "web" else {}), "PYTHONPATH": path, "CELERY_SKIP_CHECKS": "1"}


def require_free_port(host: str, port: int) -> None:
    """The server shares its port between workers, so it would also share it with another server, unasked."""
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot listen on {host}:{port}: {error}. Choose another with --port.") from error


def serve(host: str = "127.0.0.1", port: int = 8000, parts: Sequence[str] = PARTS) -> None:
    """Returns on SIGTERM or Ctrl-C, once all parts have stopped. If one part dies, the others are stopped."""
    if "web" in parts:
        require_free_port(host, port)
    stopping = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda *_: stopping.set())
    scratch = tempfile.TemporaryDirectory(prefix="kindred-metrics-")
    children = {
        part: subprocess.Popen(_command(part, host, port), env=_environment(part, host, scratch.name)) for part in parts
    }
    try:
        while not stopping.wait(0.2):
            for part, child in children.items():
                if child.poll() is not None and not stopping.is_set():
                    raise CommandError(f"The {part} process ended with status {child.returncode}.")
    finally:
        _stop(list(children.values()))
        scratch.cleanup()


def _stop(children: list[subprocess.Popen[bytes]]) -> None:
    for child in children:
        child.terminate()
    deadline = time.monotonic() + GRACE_SECONDS
    for child in children:
        try:
            child.wait(max(0.0, deadline - time.monotonic()))
        except subprocess.TimeoutExpired:
            child.kill()
            child.wait()
