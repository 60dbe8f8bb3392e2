"""Events that were dated by day. Each is stored at a midnight, and may be from any time of that day."""

from datetime import UTC, date, datetime, time, timedelta, tzinfo

from django.utils import timezone

# Every zone's midnight falls on a quarter of an hour.
_QUARTER_HOUR = 900


def latest_time(at: float) -> float:
    """The latest that an event stored at this time can have happened, both in seconds since the epoch."""
    seconds = round(at, 3)  # SQLite's are not exact
    if seconds % _QUARTER_HOUR:
        return at
    zones = UTC, timezone.get_default_timezone()
    for index, zone in enumerate(zones):
        day = datetime.fromtimestamp(seconds, zone).date()
        if seconds == _midnight(day, zone):
            # A midnight in UTC may stand for that day there, or at the site.
            next_day = day + timedelta(days=1)
            return max(_midnight(next_day, each) for each in zones[index:]) - 0.001
    return at


def _midnight(day: date, zone: tzinfo) -> float:
    return datetime.combine(day, time.min, zone).timestamp()
