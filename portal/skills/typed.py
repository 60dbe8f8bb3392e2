"""Several places, titles or skills, as a person types them into one box."""

import re

from jobs.filters import place_key
from jobs.models import Job
from jobs.places.fields import coordinates_in
from jobs.places.locating import resolve
from skills import vocabulary

_SEPARATOR = re.compile(r"[;|\uff0c\u3001\uff1b]|,(?![^(]*\))")  # but no comma between brackets
_LONGEST_CODE = 3  # of a state or a country


def split_typed(text: str) -> list[str]:
    return list(filter(None, map(str.strip, _SEPARATOR.split(text))))


def split_skills(text: str) -> list[str]:
    """By their names in the vocabulary, where it has them. A name may itself hold a comma."""
    vocab = vocabulary.current()
    parts = [text] if vocab.find(text) else split_typed(text)
    return [entry.name if (entry := vocab.find(part)) else part for part in parts]


def split_places(text: str) -> list[str]:
    """Two for "Leeds, Cardiff", and one for "Leeds, UK"."""
    if coordinates_in(text):
        return [text]
    places: list[str] = []
    for part in split_typed(text):
        if places and _qualifies(part, places[-1]):
            places[-1] += f", {part}"
        else:
            places.append(part)
    return places


def _qualifies(part: str, place: str) -> bool:
    """Whether the part only says which place of that name is meant."""
    whole = f"{place}, {part}"
    found, unqualified = resolve(whole), resolve(place)
    if len(found) > 1:
        return False
    is_region = len(part) <= _LONGEST_CODE or any(location.point is None for location in resolve(part))
    if found and unqualified and (is_region or found not in (unqualified, resolve(part))):
        return True
    return is_named_by_a_job(whole)


def is_known(place: str) -> bool:
    return bool(resolve(place)) or is_named_by_a_job(place)


def is_named_by_a_job(place: str) -> bool:
    key = place_key(place)
    return bool(key.strip()) and Job.objects.open().filter(place_key__contains=key).exists()
