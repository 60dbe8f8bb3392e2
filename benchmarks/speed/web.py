"""Kindred's web server as `serve` runs it, and a client that times requests to it."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from subprocess import DEVNULL, Popen
from typing import NamedTuple

import numpy as np
import psutil

from accounts.keys import issue_key
from accounts.models import ApiKey
from benchmarks.speed.site import MANAGE, free_port, running

CLIENTS = 8
WARM_UP = 10
# A row of slow requests is cut short, though never below a few.
MAX_SECONDS, MIN_REQUESTS = 40, 5
START_SECONDS = 600


class Call(NamedTuple):
    path: str
    body: bytes | None = None
    cookie: str = ""


Caller = Callable[[], Call]


@dataclass(frozen=True)
class Server:
    port: int
    key: str
    process: psutil.Process

    def connect(self) -> "closing[HTTPConnection]":
        return closing(HTTPConnection("127.0.0.1", self.port, timeout=300))

    def ask(self, connection: HTTPConnection, call: Call) -> float:
        """Milliseconds from sending the request to having read the whole reply."""
        headers = {"Authorization": f"Bearer {self.key}", "Content-Type": "application/json", "Cookie": call.cookie}
        started = time.perf_counter()
        connection.request("POST" if call.body else "GET", call.path, call.body, headers)
        reply = connection.getresponse()
        content = reply.read()
        taken = time.perf_counter() - started
        # A refusal or an empty list is quick, so it must never be timed as an answer.
        if reply.status != 200 or ("/recommendations/" in call.path and b'"results":[{' not in content):
            raise RuntimeError(f"{call.path} gave {reply.status}: {content[:300]!r}")
        return taken * 1000

    def interleaved(self, *callers: Caller, count: int) -> np.ndarray:
        """(callers, requests) milliseconds. They alternate on one connection, so that noise falls on all alike."""
        with self.connect() as connection:
            rounds: list[list[float]] = []
            for _ in range(min(WARM_UP, count // MIN_REQUESTS)):
                for caller in callers:
                    self.ask(connection, caller())
            deadline = time.monotonic() + MAX_SECONDS
            while len(rounds) < MIN_REQUESTS or (len(rounds) < count and time.monotonic() < deadline):
                rounds.append([self.ask(connection, call) for call in [caller() for caller in callers]])
        return np.array(rounds).T

    def rate(self, calls: list[Call], seconds: float) -> float:
        """Requests a second from several clients at once, until the calls or the time run out."""
        waiting, started = iter(calls), time.perf_counter()

        def client(_: int) -> int:
            with self.connect() as connection:
                answered = 0
                for call in waiting:
                    self.ask(connection, call)
                    answered += 1
                    if time.perf_counter() > started + seconds:
                        break
                return answered

        with ThreadPoolExecutor(CLIENTS) as clients:
            return sum(clients.map(client, range(CLIENTS))) / (time.perf_counter() - started)

    def own_megabytes(self) -> float:
        """What the largest web worker holds, less the files that it maps: the builds and the libraries' code."""
        sizes = [process.memory_info() for process in self.process.children(recursive=True)]
        return float(max(size.rss - getattr(size, "shared", 0) for size in sizes)) / 2**20


@contextmanager
def serving() -> Iterator[Server]:
    port, key = free_port(), issue_key(ApiKey(name="benchmark"))
    with running(*MANAGE, "serve", "--only", "web", "--port", port, stdout=DEVNULL) as process:
        wait_for_server(process, port)
        yield Server(port, key, psutil.Process(process.pid))


def wait_for_server(process: Popen[bytes], port: int) -> None:
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(ConnectionError), closing(HTTPConnection("127.0.0.1", port, timeout=START_SECONDS)) as connection:
            connection.request("GET", "/healthz")
            if connection.getresponse().status == 200:
                return
        time.sleep(0.05)
    raise RuntimeError("The server did not start.")
