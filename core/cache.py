"""Values that a process keeps in memory, and renews when the database has moved on."""

import threading
from collections.abc import Callable
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class ProcessCache(Generic[Value]):
    """One value, kept for as long as the key that it is asked for stays the same."""

    _all: list["ProcessCache[Any]"] = []

    def __init__(self) -> None:
        self._entry: tuple[object, Value] | None = None
        self._lock = threading.RLock()
        ProcessCache._all.append(self)

    def get(
        self,
        key: object,
        make: Callable[[Value | None], Value],
        is_valid: Callable[[Value], bool] = lambda value: True,
    ) -> Value:
        """The value for `key`. `make` is given the previous value, and runs in one thread at a time."""
        entry = self._entry
        if entry is None or entry[0] != key or not is_valid(entry[1]):
            with self._lock:
                entry = self._entry
                if entry is None or entry[0] != key or not is_valid(entry[1]):
                    entry = self._entry = key, make(entry[1] if entry else None)
        return entry[1]

    def forget(self) -> None:
        self._entry = None

    @classmethod
    def forget_all(cls) -> None:
        """For when the database is replaced under a running process."""
        for cache in cls._all:
            cache.forget()
