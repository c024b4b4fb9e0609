"""Distances between coordinates."""

from math import asin, cos, hypot, radians, sin, sqrt
from typing import Protocol

_EARTH_RADIUS_KM = 6371


class Located(Protocol):
    @property
    def latitude(self) -> float: ...

    @property
    def longitude(self) -> float: ...


def km_between(a: Located, b: Located) -> float:
    north, east = radians(b.latitude - a.latitude), radians(b.longitude - a.longitude)
    haversine = sin(north / 2) ** 2 + cos(radians(a.latitude)) * cos(radians(b.latitude)) * sin(east / 2) ** 2
    return 2 * _EARTH_RADIUS_KM * asin(min(1, sqrt(haversine)))


def km_off_line(point: Located, a: Located, b: Located) -> float:
    """To the nearest part of the straight line from a to b, on a flat map centred on the point."""
    (ax, ay), (bx, by) = _projected(a, point), _projected(b, point)
    dx, dy = bx - ax, by - ay
    share = min(1, max(0, -(ax * dx + ay * dy) / (dx**2 + dy**2 or 1)))
    return hypot(ax + share * dx, ay + share * dy)


def _projected(point: Located, centre: Located) -> tuple[float, float]:
    east = radians((point.longitude - centre.longitude + 180) % 360 - 180) * cos(radians(centre.latitude))
    return east * _EARTH_RADIUS_KM, radians(point.latitude - centre.latitude) * _EARTH_RADIUS_KM
