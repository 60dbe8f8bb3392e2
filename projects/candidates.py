"""Finds, by substrings, projects that no index holds. What it gives is ranked afterwards."""

from collections.abc import Collection, Iterable, Sequence
from itertools import chain

from django.db.models import Q

from projects.models import ProjectQuerySet

MAX_WORDS = 6
_NAMES = ("name", "circuit__titles")
_TEXTS = (*_NAMES, "tags", "circuit__parts", "circuit__labels", "description")
_MIN_HALF = 3  # letters


def candidates(among: ProjectQuerySet, words: Sequence[Collection[str]], limit: int) -> set[int]:
    """Each of the `words` is some ways to write it. The closest kinds of match are taken first, newest first.

    They are every word in the name, every word anywhere, any word in the name, and half a word there, as a slip
    leaves one half whole.
    """
    longest = sorted(words, key=lambda ways: -max(map(len, ways)))[:MAX_WORDS]
    ways = set(chain.from_iterable(longest))
    halves = {half for way in ways for half in (way[: len(way) // 2], way[len(way) // 2 :])}
    conditions = (
        Q(*(_holding(word, _NAMES) for word in longest)),
        Q(*(_holding(word, _TEXTS) for word in longest)),
        _holding(ways, _NAMES),
        _holding((half for half in halves if len(half) >= _MIN_HALF), ["name"]),
    )
    found: set[int] = set()
    for condition in filter(None, conditions):
        if len(found) < limit:
            found.update(among.filter(condition).exclude(pk__in=found).newest_first().ids()[: limit - len(found)])
    return found


def _holding(ways: Iterable[str], columns: Sequence[str]) -> Q:
    # SQLite ignores the case of ASCII letters only.
    cased = {form for way in ways for form in ((way,) if way.isascii() else (way, way.title(), way.upper()))}
    return Q(*((f"{column}__icontains", form) for column in columns for form in cased), _connector=Q.OR)
