"""Reads a location as people write it, and finds it in the gazetteer (toponym resolution).

A location is split into parts, each of which may name towns and regions. The first part that
names a plausible town is the place, and the others say which town of that name is meant.
"""

import math
import re
from collections.abc import Container, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from jobs.places.gazetteer import Region, Town, region_names, regions_named, towns_beginning, towns_named
from jobs.places.geometry import distance_km
from jobs.places.names import UNSPACED, name_key

# A town scores the common logarithm of its population, so 1 is worth ten times as many people.
_OTHER_NAME = -1.5
_IN_HOME_COUNTRY = 2.3
_HAS_JOBS = 2.0
_BESIDE_NAMED_CITY = 3.0
_IN_NAMED_REGION = 10.0
_TOWN = 15_000  # people: a smaller place's other names are mostly out of use
_CITY = 100_000  # enough to be known abroad by name alone
_LARGE_CITY = 250_000  # enough to be meant when its name is among other words
_SUBURB_KM = 40
_MAX_PARTS, _MAX_WORDS, _MAX_LETTERS = 10, 8, 24

_SEPARATOR = re.compile(r"[,;:|/()\[\]•·，、；（）]|\s[-–—]+\s")  # noqa: RUF001
_CONJUNCTION = re.compile(r"\s(?:or|and|&|\+|ou|e|y|oder|und|et)\s", re.IGNORECASE)
_UNSPACED = re.compile(f"[{UNSPACED}]{{2,}}")
# Somewhere there is a town called nearly each of these, and no advert means it.
_GENERIC = frozenset(
    """
    north south east west northeast northwest southeast southwest northern southern eastern western
    central centre center city town downtown midtown uptown greater metro metropolitan area region
    district county township borough village inner outer near nearby in at the of based only
    hybrid remote remotely onsite on
    site office offices head hq headquarters home work from field mobile various multiple locations
    location flexible national nationwide islandwide international global worldwide anywhere any
    all other none unknown na tbc tbd online virtual campus airport store warehouse plant factory
    europe asia africa america emea apac latam remoto remota hibrido presencial centro norte sul sur
    leste oeste zona grande regiao nord sud est ouest ost mitte raum bundesweit
    """.split()  # noqa: SIM905
)
_STREET = re.compile(r"\w+ (?:road|rd|street|st|avenue|ave|lane|way|drive)\b")


class Match(NamedTuple):
    """Towns in the order named, or else a region."""

    towns: tuple[Town, ...] = ()
    region: Region | None = None
    is_certain: bool = False  # enough to count towards the site's country

    @property
    def division(self) -> tuple[str, str]:
        """The country and the region's code, as far as they are known."""
        if self.towns:
            return self.towns[0].country, self.towns[0].region
        return (self.region.country, self.region.code) if self.region else ("", "")

    @property
    def label(self) -> str:
        """Such as "Leeds, England, United Kingdom"."""
        country, code = self.division
        first = self.towns[0].name if self.towns else self.region.name if self.region else ""
        names = first, region_names().get((country, code)), region_names().get((country, ""))
        return ", ".join(dict.fromkeys(filter(None, names)))


class _Part(NamedTuple):
    towns: Sequence[Town]
    regions: Sequence[Region]


def geocode(location: str, *, home: str = "", country: str = "", familiar: Container[int] = ()) -> Match:
    """A place in `country`, if that is given. Those in `home` and `familiar` towns are preferred."""
    pieces = [piece for piece in _SEPARATOR.split(location) if piece.strip()][:_MAX_PARTS]
    parts = [part for piece in pieces for part in _parts_of(piece)][:_MAX_PARTS]
    match = _Reading(parts, home, country, familiar).match()
    if match.towns or not pieces:
        return match
    qualifiers = [_Part((), part.regions) for part in parts if part.regions]
    regions = [region for part in qualifiers for region in part.regions]
    loose = chain([_loosely_named(name_key(pieces[0]), regions)], map(_city_within, map(name_key, pieces)))
    readings = (_Reading([_Part(towns, ()), *qualifiers], home, country, familiar) for towns in loose if towns)
    return next((found for found in map(_Reading.match, readings) if found.towns), match)


def is_generic(word: str) -> bool:
    """Whether it only qualifies a place's name, as "greater" and "area" do."""
    return word in _GENERIC


def _look_up(words: Sequence[str]) -> _Part | None:
    key = " ".join(words)
    named = () if _GENERIC.issuperset(words) else towns_named(key)
    towns = [town for town in named if town.is_own_name or town.population >= _TOWN or not key.isascii()]
    regions = regions_named(key)
    return _Part(towns, regions) if towns or regions else None


def _trimmed(words: Sequence[str]) -> _Part | None:
    """With as few generic words as need be left off its ends: "Greater Leeds Area", "North York"."""
    named = [position for position, word in enumerate(words) if word not in _GENERIC]
    if not named:
        return _look_up(words)
    spans = [(start, stop) for start in range(named[0] + 1) for stop in range(named[-1] + 1, len(words) + 1)]
    spans.sort(key=lambda span: span[0] - span[1])
    return next(filter(None, (_look_up(words[start:stop]) for start, stop in spans)), None)


def _parts_of(piece: str) -> list[_Part]:
    if parts := _town_and_regions(piece):
        return parts
    alternatives = _CONJUNCTION.split(piece)[:_MAX_PARTS]
    return [part for text in alternatives for part in _town_and_regions(text)] if alternatives[1:] else []


def _town_and_regions(text: str) -> list[_Part]:
    """Such as "Austin TX 78701 USA". Words with digits are postcodes and house numbers."""
    words = [word for word in name_key(text).split() if not any(map(str.isdigit, word))]
    if len(words) > _MAX_WORDS:
        return []
    qualifiers: list[_Part] = []
    while words:
        if part := _trimmed(words):
            return [part, *qualifiers]
        endings = ((start, regions_named(" ".join(words[start:]))) for start in range(1, len(words)))
        start, regions = next((ending for ending in endings if ending[1]), (0, []))
        qualifiers.insert(0, _Part((), regions))
        words = words[:start]
    return []


def _loosely_named(key: str, regions: Sequence[Region]) -> list[Town]:
    """What only a named region makes credible: "Mobile, AL", or "Wareham, MA" for Wareham Center."""
    if regions_named(key):
        return []
    is_generic = _GENERIC.issuperset(key.split())
    states = [region for region in regions if region.code]
    around = states if is_generic else regions
    towns = [town for town in towns_named(key) if any(region.contains(town) for region in around)]
    if towns or is_generic:
        return towns
    longer = [town for state in states for town in towns_beginning(key, state.country, state.code)]
    return longer if len(longer) == 1 else []


def _city_within(key: str) -> list[Town]:
    """The cities of the first name in a longer text: "Canary Wharf London", "北京市朝阳区"."""
    if run := _UNSPACED.search(key):
        units, joiner, lengths = list(run[0][:_MAX_LETTERS]), "", (5, 4, 3, 2)
    else:
        units, joiner, lengths = _STREET.sub("", key).split()[:_MAX_WORDS], " ", (4, 3, 2, 1)
    spans = (units[start : start + length] for start in range(len(units)) for length in lengths)
    for span in spans:
        if len(span) >= lengths[-1] and not _GENERIC.issuperset(span):
            towns = towns_named(joiner.join(span))
            if cities := [town for town in towns if town.population >= _LARGE_CITY and (run or town.is_own_name)]:
                return cities
    return []


class _Reading:
    def __init__(self, parts: Sequence[_Part], home: str, country: str, familiar: Container[int]) -> None:
        self.parts, self.home, self.country, self.familiar = parts, home, country, familiar
        # What each part would mean on its own.
        self.cities = [max(part.towns, key=self._prior, default=None) for part in parts]

    def match(self) -> Match:
        for position in range(len(self.parts)):
            if town := self._town_at(position):
                is_named = self._regions_around(town, position) > 0 or bool(self.country)
                towns = town, *self._further_cities(town, position)
                return Match(towns, is_certain=is_named or town.population >= _TOWN)
        regions = [region for part in self.parts if (region := self._region_of(part))]
        if not regions:
            return Match()
        region = max(reversed(regions), key=lambda region: bool(region.code))
        return Match(region=region, is_certain=not region.is_abbreviation)

    def _town_at(self, position: int) -> Town | None:
        towns = [town for town in self.parts[position].towns if self._is_plausible(town, position)]
        best = max(towns, key=lambda town: self._score(town, position), default=None)
        return None if best is None or self._means_region(best, position) else best

    def _prior(self, town: Town) -> float:
        score = math.log10(town.population + 100) + _OTHER_NAME * (not town.is_own_name)
        return score + _IN_HOME_COUNTRY * (town.country == self.home) + _HAS_JOBS * (town.id in self.familiar)

    def _score(self, town: Town, position: int) -> float:
        score = self._prior(town) + _IN_NAMED_REGION * self._regions_around(town, position)
        return score + _BESIDE_NAMED_CITY * self._is_beside_named_city(town, position)

    def _others(self, position: int) -> list[_Part]:
        return [*self.parts[:position], *self.parts[position + 1 :]]

    def _regions_around(self, town: Town, position: int) -> int:
        return sum(any(region.contains(town) for region in part.regions) for part in self._others(position))

    def _is_beside_named_city(self, town: Town, position: int) -> bool:
        cities = [*self.cities[:position], *self.cities[position + 1 :]]
        close = (city for city in cities if city and abs(city.latitude - town.latitude) < 1)  # a quick first test
        return any(distance_km(town.point, city.point) <= _SUBURB_KM for city in close)

    def _is_plausible(self, town: Town, position: int) -> bool:
        if self.country and town.country != self.country:
            return False
        following = self.parts[position + 1 : position + 2]
        if following and self._rules_out(following[0], town):
            return False
        if self.country or self._regions_around(town, position) or self._is_beside_named_city(town, position):
            return True
        if any(not region.code and region.contains(town) for region in self.parts[position].regions):
            return True  # Luxembourg
        if position and any(self._is_region(part) for part in self.parts[:position]):
            return False  # "Texas, Paris" would have been in its region
        return self.home in ("", town.country) or town.population >= _CITY or town.id in self.familiar

    def _is_region(self, part: _Part) -> bool:
        """It names a region, and no city that could be a second place."""
        return bool(part.regions) and not any(town.population >= _CITY and town.is_own_name for town in part.towns)

    def _rules_out(self, qualifier: _Part, town: Town) -> bool:
        if not self._is_region(qualifier):
            return False
        # On an American site "CA" is California, unless the town is one of Canada's cities.
        local = [region for region in qualifier.regions if region.country == (self.country or self.home)]
        meant = local if local and town.population < _CITY else qualifier.regions
        if any(region.contains(town) for region in meant):
            return False
        # The gazetteer lacks most countries' regions, whose abbreviations others share: "Milano, MI".
        has_regions = (town.country, town.region) in region_names()
        is_likely = town.country in (self.home, self.country) or town.population >= _LARGE_CITY
        return has_regions or not is_likely or not qualifier.regions[0].is_abbreviation

    def _means_region(self, town: Town, position: int) -> bool:
        """Georgia and Kent are regions, but New York and Singapore are their cities."""
        region = self._region_of(self.parts[position])
        if region is None:
            return False
        if region.contains(town):
            is_seat = town.population >= _CITY or (not region.code and town.is_own_name and town.population >= 1_000)
            return not (is_seat and town.is_own_name)
        around = (other for part in self._others(position) for other in part.regions)
        if any(other.contains(town) and (other.code or other.country != region.country) for other in around):
            return False
        is_local_city = town.population >= _CITY and town.country != region.country != self.home
        return not (is_local_city and town.country in (self.home, self.country))

    def _region_of(self, part: _Part) -> Region | None:
        regions = [region for region in part.regions if self.country in ("", region.country)]
        named = {region.country for other in self.parts if other is not part for region in other.regions}

        def preference(region: Region) -> tuple[bool, bool]:
            return region.country in named, region.country == self.home

        return max(regions, key=preference, default=None)

    def _further_cities(self, first: Town, position: int) -> Iterator[Town]:
        """The other places of a list such as "Leeds, Cardiff"."""
        for later in range(position + 1, len(self.parts)):
            if any(region.contains(first) for region in self.parts[later].regions):
                continue
            town = self._town_at(later)
            if town is None or town.id == first.id:
                continue
            is_compatriot = town.country == first.country and town.population >= _TOWN
            if is_compatriot or town.population >= _LARGE_CITY:
                yield town
