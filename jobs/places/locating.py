"""The site's places: one for each way in which its jobs write a location."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from django.conf import settings
from django.db import transaction
from django.db.models import Count

from core import revisions
from core.cache import ProcessCache
from jobs.models import Job, Place, PlaceAlias
from jobs.places.fields import coordinates_in
from jobs.places.gazetteer import region_names
from jobs.places.geocoding import Match, geocode
from jobs.places.geometry import Point, point_at, stated_point
from jobs.places.names import name_key
from text.hashing import fingerprint

EVERYWHERE = "|*|"
JOB_COLUMNS = "place_id", "x", "y", "z", "area_key"
_FOUND = "label", "latitude", "longitude", "areas", "home"
_CACHED_NAMES = 2_000


class Location(NamedTuple):
    """A place that someone typed."""

    label: str
    point: Point | None  # a region has none
    area: str  # what a job's `area_key` holds if it is there


def key_of(name: str, country: str = "") -> int:
    return fingerprint(f"{country}|{name_key(name)}")


def home_country() -> str:
    """`KINDRED_COUNTRY`, or else the country that most of the site's places suggest."""
    if settings.KINDRED_COUNTRY:
        return str(settings.KINDRED_COUNTRY)
    votes = Place.objects.exclude(vote="").values("vote").annotate(places=Count("pk"))
    leaders = list(votes.order_by("-places").values_list("vote", "places")[:2])
    is_tied = len(leaders) == 2 and leaders[0][1] == leaders[1][1]
    return leaders[0][0] if leaders and not is_tied else ""


def _region_area(country: str, code: str) -> str:
    return f"|{country}.{code}|"


def country_in(areas: str) -> str:
    country, dot, _ = areas.removeprefix("|").partition(".")
    return country if dot else ""


def take_match(place: Place, match: Match) -> None:
    country, code = match.division if match.label else (place.country, "")
    regions = dict.fromkeys(_region_area(country, region) for region in ("", code) if country)
    place.areas = "".join([*regions, *(f"|{town.id}|" for town in match.towns)])
    place.label = match.label
    town = match.towns[0] if match.towns else None
    place.latitude, place.longitude = (town.latitude, town.longitude) if town else (None, None)


def look_up(place: Place, home: str) -> None:
    take_match(place, geocode(place.name, home=home, country=place.country))
    place.home = home


def _places_for(locations: Collection[tuple[str, str]]) -> dict[tuple[str, str], Place]:
    """By location and stated country. Call it under the jobs' lock: it stores those that are new."""
    keys = {pair: key_of(*pair) for pair in locations if name_key(pair[0])}
    places = Place.objects.in_bulk(keys.values(), field_name="key")
    plain_keys = {pair: key_of(pair[0]) for pair in keys}
    aliases = PlaceAlias.objects.select_related("place").in_bulk(plain_keys.values(), field_name="key")
    places |= {keys[pair]: aliases[key].place for pair, key in plain_keys.items() if key in aliases}
    new = {key: Place(key=key, name=pair[0], country=pair[1]) for pair, key in keys.items() if key not in places}
    if new:
        _add(list(new.values()))
    return {pair: places.get(key) or new[key] for pair, key in keys.items()}


def _add(places: list[Place]) -> None:
    for place in places:
        unbiased = geocode(place.name, country=place.country)
        place.vote = place.country or (unbiased.division[0] if unbiased.is_certain else "")
    Place.objects.bulk_create(places)
    home = home_country()
    for place in places:
        look_up(place, home)
    Place.objects.bulk_create(places, update_conflicts=True, update_fields=_FOUND, unique_fields=["id"])
    revisions.advance(revisions.PLACES)


def _job_columns(place: Place | None, stated: Point | None, country: str) -> dict[str, Any]:
    """Coordinates that a record states outweigh the towns that its location names."""
    if place is None:
        point, areas = stated, _region_area(country, "") if country else ""
    elif stated:
        point, areas = stated, "".join(f"|{area}|" for area in place.areas.split("|") if "." in area)
    elif place.everywhere:
        point, areas = None, EVERYWHERE
    else:
        point, areas = place.point, place.areas
    values = place.pk if place else None, *(point or (None, None, None)), areas
    return dict(zip(JOB_COLUMNS, values, strict=True))


def locate(jobs: Sequence[Job]) -> None:
    """Sets the `JOB_COLUMNS` of jobs that are about to be saved."""
    places = _places_for(dict.fromkeys((job.location, job.country) for job in jobs))
    for job in jobs:
        stated = stated_point(job.latitude, job.longitude)
        vars(job).update(_job_columns(places.get((job.location, job.country)), stated, job.country))


@transaction.atomic
def relocate(place_ids: Iterable[int]) -> None:
    """Moves the jobs of places that have changed."""
    revision = revisions.advance(revisions.JOBS)
    revisions.advance(revisions.PLACES)
    for place_id in place_ids:
        jobs = Job.objects.filter(place=place_id)
        stated = list(jobs.values_list("location", "country", "latitude", "longitude").distinct())
        places = _places_for({(location, country) for location, country, *_ in stated})
        for location, country, latitude, longitude in stated:
            point = stated_point(latitude, longitude)
            columns = _job_columns(places.get((location, country)), point, country)
            alike = jobs.filter(location=location, country=country, latitude=latitude, longitude=longitude)
            alike.update(**columns, revision=revision)


def follow_home_country() -> None:
    """Looks again for the places that were found when the site seemed to be in another country."""
    home = home_country()
    stale = Place.objects.filter(is_corrected=False).exclude(home=home)
    while stale.exists():
        with transaction.atomic():
            revisions.lock(revisions.JOBS)
            moved = []
            for place in stale[:200]:
                areas = place.areas
                look_up(place, home)
                place.save(update_fields=_FOUND)
                if place.areas != areas:
                    moved.append(place.pk)
            if moved:
                relocate(moved)


@dataclass(frozen=True, eq=False)
class _Known:
    """What the site knows beside the gazetteer."""

    home: str
    corrected: dict[int, Place]  # by the keys of their names and aliases
    towns: frozenset[int]  # where it has had jobs


_known: ProcessCache[_Known] = ProcessCache()


def _read_known(previous: _Known | None) -> _Known:
    corrected = {key_of(place.name): place for place in Place.objects.filter(is_corrected=True)}
    corrected |= {alias.key: alias.place for alias in PlaceAlias.objects.select_related("place")}
    areas = "".join(Place.objects.values_list("areas", flat=True)).split("|")
    _resolve.cache_clear()
    return _Known(home_country(), corrected, frozenset(int(area) for area in areas if area.isdigit()))


def resolve(name: str, revision: int | None = None) -> tuple[Location, ...]:
    """What a typed place means: nothing if it is unknown, and two for "Leeds, Cardiff". It stores nothing.

    Give the places' revision, if it has been read, to save a query.
    """
    if coordinates := coordinates_in(name):
        return (Location(name, point_at(*coordinates), ""),)
    if revision is None:
        revision = revisions.current()[revisions.PLACES]
    return _resolve(name, _known.get((revision, settings.KINDRED_COUNTRY), _read_known))


def is_home_country(name: str) -> bool:
    known = _known.get((revisions.current()[revisions.PLACES], settings.KINDRED_COUNTRY), _read_known)
    return [location.label for location in _resolve(name, known)] == [region_names().get((known.home, ""))]


@lru_cache(maxsize=_CACHED_NAMES)
def _resolve(name: str, known: _Known) -> tuple[Location, ...]:
    if place := known.corrected.get(key_of(name)):
        if place.everywhere:
            return (Location(place.name, None, EVERYWHERE),)
        narrowest = "|" + place.areas.rstrip("|").rpartition("|")[2] + "|"
        if place.point is None:
            return (Location(place.label, None, narrowest),) if place.areas else ()
        return (Location(place.label or place.name, place.point, ""),)
    match = geocode(name, home=known.home, familiar=known.towns)
    if match.region and match.region.seat:
        return (Location(match.label, match.region.seat.point, ""),)
    if match.region:
        return (Location(match.label, None, _region_area(*match.division)),)
    return tuple(Location(Match((town,)).label, town.point, f"|{town.id}|") for town in match.towns)
