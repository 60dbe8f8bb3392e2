"""Points on a spherical Earth, in kilometres from its centre.

A distance between two is plain arithmetic, which both databases and NumPy do alike.
"""

import math
from collections.abc import Sequence

EARTH_RADIUS_KM = 6371.0
Point = tuple[float, float, float]


def point_at(latitude: float, longitude: float) -> Point:
    north, east = math.radians(latitude), math.radians(longitude)
    from_axis = EARTH_RADIUS_KM * math.cos(north)
    return from_axis * math.cos(east), from_axis * math.sin(east), EARTH_RADIUS_KM * math.sin(north)


def stated_point(latitude: float | None, longitude: float | None) -> Point | None:
    """It takes both. Feeds write 0, 0 for a place that they do not know."""
    if latitude is None or longitude is None or latitude == longitude == 0:
        return None
    return point_at(latitude, longitude)


def coordinates_of(point: Point) -> tuple[float, float]:
    """Latitude and longitude, to about a metre."""
    x, y, z = point
    north, east = math.atan2(z, math.hypot(x, y)), math.atan2(y, x)
    return round(math.degrees(north), 5), round(math.degrees(east), 5)


def chord_km(distance: float) -> float:
    """The straight line between two points that are so far apart over the ground."""
    half_angle = min(distance / EARTH_RADIUS_KM, math.pi) / 2
    return 2 * EARTH_RADIUS_KM * math.sin(half_angle)


def distance_km(first: Point, second: Point) -> float:
    """Over the ground."""
    half_chord = math.dist(first, second) / 2
    return 2 * EARTH_RADIUS_KM * math.asin(min(1, half_chord / EARTH_RADIUS_KM))


def nearest_km(point: Point | None, origins: Sequence[Point]) -> float | None:
    """From the nearest of the origins, to a tenth of a kilometre."""
    if point is None or not origins:
        return None
    return round(min(distance_km(point, origin) for origin in origins), 1)
