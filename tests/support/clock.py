"""Moves the time of day for the code under test."""

import time
from datetime import UTC, datetime

from django.utils import timezone


def set_clock(monkeypatch, moment):
    """From now on the clock runs from `moment`, a datetime or ISO 8601 text."""
    start = datetime.fromisoformat(moment) if isinstance(moment, str) else moment
    offset = start.timestamp() - time.monotonic()
    monkeypatch.setattr(time, "time", lambda: offset + time.monotonic())
    monkeypatch.setattr(timezone, "now", lambda: datetime.fromtimestamp(time.time(), UTC))
