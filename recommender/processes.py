"""Runs the web server, a Celery worker and beat as one family of processes."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError

from recommender.serving.cores import FOR_MAKING_LISTS

PARTS = ("web", "worker", "scheduler")
# A task that is cut off is owed again, so a stop need not wait for a long one.
GRACE_SECONDS = 8


def _command(part: str, host: str, port: int) -> list[str]:
    celery = ["celery", "--quiet", "--app", "config.celery"]
    arguments = {
        "web": [
            *("granian", "config.wsgi:application", "--interface", "wsgi", "--no-ws", "--http", "1"),
            *("--host", _numeric(host), "--port", str(port), "--log-level", "warning"),
            *("--workers", str(settings.KINDRED_WEB_WORKERS), "--blocking-threads", str(settings.KINDRED_WEB_THREADS)),
            *("--respawn-failed-workers", "--workers-kill-timeout", "5"),
        ],
        "worker": [*celery, "worker", "--pool", "solo", "--without-mingle", "--without-gossip", "--without-heartbeat"],
        "scheduler": [*celery, "beat"],
    }
    # -P keeps a `config` or `jobs` folder in the working folder from standing in for Kindred's.
    return [sys.executable, "-P", "-m", *arguments[part]]


def _environment() -> dict[str, str]:
    path = os.pathsep.join(filter(None, [str(settings.BASE_DIR), os.environ.get("PYTHONPATH")]))
    return {**os.environ, "PYTHONPATH": path, "CELERY_SKIP_CHECKS": "1"}


def _web_environment(host: str, metrics: Path) -> dict[str, str]:
    return _environment() | {
        **FOR_MAKING_LISTS,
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


def _numeric(host: str) -> str:
    """The web server takes no names."""
    return str(socket.getaddrinfo(host, None, _family(host))[0][4][0])


def _family(host: str) -> socket.AddressFamily:
    return socket.AF_INET6 if ":" in host else socket.AF_INET


def require_free_port(host: str, port: int) -> None:
    """The server shares its port between workers, so it would also share it with another server, unasked."""
    try:
        socket.create_server((_numeric(host), port), family=_family(host)).close()
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot listen on {host}:{port}: {error}. Choose another --host or --port.") from error


def serve(host: str = "127.0.0.1", port: int = 8000, parts: Sequence[str] = PARTS) -> None:
    """Returns on SIGTERM or Ctrl-C, once all parts have stopped. If one part dies, the others are stopped."""
    stopping = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda *_: stopping.set())
    with ExitStack() as stack:
        environments = dict.fromkeys(parts, _environment())
        if "web" in parts:
            require_free_port(host, port)
            environments["web"] = _web_environment(host, stack.enter_context(_metrics_folder(host, port)))
        children = {part: subprocess.Popen(_command(part, host, port), env=environments[part]) for part in parts}
        stack.callback(_stop, list(children.values()))
        while not stopping.wait(0.2):
            for part, child in children.items():
                if child.poll() is not None and not stopping.is_set():
                    raise CommandError(f"The {part} process ended with status {child.returncode}.")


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
