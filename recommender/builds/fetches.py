"""Fetches builds in the background, so that a slow or silent storage holds up no request."""

import threading
import time
from uuid import UUID

from recommender.builds import files
from recommender.builds.models import Build
from recommender.engine.stored import BrokenBuild

RETRY_AFTER_SECONDS = 30


class Fetch(threading.Thread):
    def __init__(self, build: Build) -> None:
        super().__init__(daemon=True)
        self.build = build
        self.started_at = time.monotonic()
        self.error = ""
        self.retry_at = 0.0

    def run(self) -> None:
        try:
            files.fetch(self.build)
        except BrokenBuild as error:
            self.error = str(error)
            self.retry_at = time.monotonic() + RETRY_AFTER_SECONDS

    def is_expired(self) -> bool:
        return not self.is_alive() and time.monotonic() >= self.retry_at


class StillFetching(Exception):
    def __init__(self, fetch: Fetch) -> None:
        self.fetch = fetch


_fetches: dict[UUID, Fetch] = {}
_lock = threading.Lock()
_timeout: float | None = None


def limit_waiting(seconds: float) -> None:
    """For a web server, which has other lists to serve meanwhile. A command waits for the build itself."""
    global _timeout
    _timeout = seconds


def fetch(build: Build) -> None:
    """Returns once this host has a copy. Raises BrokenBuild, or StillFetching if the wait is limited."""
    with _lock:
        for folder in [folder for folder, each in _fetches.items() if each.is_expired()]:
            del _fetches[folder]
        if build.folder not in _fetches:
            _fetches[build.folder] = Fetch(build)
            _fetches[build.folder].start()
        fetching = _fetches[build.folder]
        # The wait counts from the oldest fetch, so a page that needs several builds waits only once.
        since = min((each.started_at for each in _fetches.values() if each.is_alive()), default=0.0)
    if _timeout is None:
        fetching.join()
    elif not build.error:
        fetching.join(since + _timeout - time.monotonic())
    if fetching.is_alive():
        raise StillFetching(fetching)
    if fetching.error:
        raise BrokenBuild(fetching.error)
