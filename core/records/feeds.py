"""What `ingest --full` needs from a kind of record that can be fed whole."""

from collections.abc import Callable, Collection
from dataclasses import dataclass


@dataclass(frozen=True)
class Feed:
    # The ids of the records that earlier feeds brought and that are still shown.
    listed: Callable[[], set[str]]
    # Notes that a file, whole or not, brought these ids (up to a batch).
    brought: Callable[[Collection[str]], None]
    # Shows again those of these ids (up to a batch) that a feed had withdrawn.
    restore: Callable[[Collection[str]], int]
    # Closes or unlists these ids (up to a batch).
    withdraw: Callable[[Collection[str]], int]
