"""Dates that come without a time. Each stands for that whole day in the site's time zone."""

from datetime import UTC, date, datetime, time, timedelta
from typing import Self

from django.utils import timezone


class Day(datetime):
    """A date without a time. Store `start_of` or `end_of` it.

    Its own value is its midnight in UTC, so that the ids and keys made from it do not depend on the site's zone.
    """

    @classmethod
    def of(cls, day: date) -> Self:
        return cls(day.year, day.month, day.day, tzinfo=UTC)


def from_iso(text: str) -> datetime:
    """A time in ISO 8601, or a `Day` if the text has only a date. Raises ValueError."""
    at = datetime.fromisoformat(text)
    return Day.of(at) if len(text) <= len("2024-05-17") else at


def start_of(at: datetime) -> datetime:
    """A day's first moment. Any other time is itself."""
    return _midnight(at.date()) if isinstance(at, Day) else at


def end_of(at: datetime) -> datetime:
    """A day's last moment. Any other time is itself."""
    if not isinstance(at, Day):
        return at
    return _midnight(at.date() + timedelta(days=1)) - timedelta.resolution


def _midnight(day: date) -> datetime:
    return datetime.combine(day, time.min, timezone.get_default_timezone()).astimezone(UTC)
