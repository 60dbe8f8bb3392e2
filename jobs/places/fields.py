"""Rules for the values that say where something is. See `core.records.fields`."""

import math
import re
from typing import Any

from core.records.fields import Invalid, Rule, line, quoted
from jobs.places.gazetteer import country_code

MAX_RADIUS_KM = 20_000
_NUMBER = r"\s*([-+]?[0-9]+(?:\.[0-9]+)?)\s*"
_COORDINATES = re.compile(f"{_NUMBER},{_NUMBER}")


def _between(low: float, high: float) -> Rule:
    def rule(value: Any) -> float:
        try:
            number = math.nan if isinstance(value, bool) else float(value)
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        if not low <= number <= high:
            raise Invalid(f"must be a number from {low:,} to {high:,}, not {quoted(value)}")
        return number

    return rule


latitude, longitude, radius = _between(-90, 90), _between(-180, 180), _between(0, MAX_RADIUS_KM)


def country(value: Any) -> str:
    """A country's name or code, as its two-letter ISO code."""
    if code := country_code(line(100)(value)):
        return code
    raise Invalid(f"must be a country's name or ISO code, not {quoted(value)}")


def coordinates_in(text: str) -> tuple[float, float] | None:
    """Of `LAT,LON`, if that is on the Earth."""
    if found := _COORDINATES.fullmatch(text):
        north, east = float(found[1]), float(found[2])
        if abs(north) <= 90 and abs(east) <= 180:
            return north, east
    return None


def place(value: Any) -> str:
    """A place's name, or `LAT,LON`."""
    text = str(line(500)(value))
    if _COORDINATES.fullmatch(text) and not coordinates_in(text):
        raise Invalid(f"must have a latitude from -90 to 90 and a longitude from -180 to 180, not {quoted(value)}")
    return text
