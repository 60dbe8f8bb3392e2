"""Prefix search over skills' names, with typos by Damerau-Levenshtein (OSA) distance."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from text.normalise import fold_token
from text.tokens import split

MAX_QUERY_LENGTH = 200
MAX_WORDS = 12
ONE_TYPO_FROM = 4  # Letters in a word. Shorter ones are a typo away from too much.
TWO_TYPOS_FROM = 8

_AFTER_EVERYTHING = "\U0010ffff"

Mask = NDArray[np.bool_]


class _PrefixIndex:
    """Sorted keys, each with the terms that hold it, so that the keys with one prefix are one slice."""

    def __init__(self, keys_by_term: Sequence[Iterable[str]]) -> None:
        pairs = sorted((key, term) for term, keys in enumerate(keys_by_term) for key in keys)
        self._keys = [key for key, _ in pairs]
        self._terms = np.array([term for _, term in pairs], dtype=np.int32)
        self._size = len(keys_by_term)

    def starting(self, *prefixes: str) -> Mask:
        found = np.zeros(self._size, dtype=bool)
        for prefix in prefixes:
            found[self._terms[_span(self._keys, prefix)]] = True
        return found


class SearchIndex:
    """Searches (name or alias, skill id) pairs, given commonest skill first, and each name before its aliases."""

    def __init__(self, terms: Iterable[tuple[str, int]]) -> None:
        self._skills: list[int] = []
        self._exact: dict[str, list[int]] = {}
        self._unsigned: dict[str, list[int]] = {}
        tokenised = []
        for name, skill in terms:
            tokenised.append(_words_of(name))
            self._skills.append(skill)
            joined = _joined(tokenised[-1])
            self._exact.setdefault(joined, []).append(skill)
            if joined.endswith(("+", "#")):
                self._unsigned.setdefault(joined.rstrip("+#"), []).append(skill)
        self._is_name = np.diff(self._skills, prepend=-1) != 0
        spellings = [{*name, *(word.lstrip(".") for word in name)} for name in tokenised]
        self._by_word = _PrefixIndex(spellings)
        self._by_whole = _PrefixIndex([[_joined(name)] for name in tokenised])
        self._words = sorted(set().union(*spellings))

    def search(self, query: str, limit: int) -> list[int]:
        """Skill ids: the one named exactly, then those whose words start as the query's do, then near misses."""
        found: dict[int, None] = {}
        for skill in self._matches(_words_of(query[:MAX_QUERY_LENGTH])[:MAX_WORDS]):
            found[skill] = None
            if len(found) >= limit:
                break
        return list(found)[:limit]

    def _matches(self, typed: list[str]) -> Iterator[int]:
        if not typed:
            return
        joined = _joined(typed)
        yield from self._exact.get(joined, ())
        yield from self._unsigned.get(joined, ())  # "c" is C, and next most likely C++ or C#.
        by_word = np.logical_and.reduce([self._by_word.starting(word) for word in typed])
        from_start = self._by_whole.starting(typed[0] if len(typed) == 1 else joined)
        yield from self._skills_of(by_word & self._is_name | from_start)
        yield from self._skills_of(by_word)  # Inside an alias, where the person cannot see why it matches.
        if joined not in self._exact:
            yield from self._fuzzy_matches(typed)

    def _fuzzy_matches(self, typed: list[str]) -> Iterator[int]:
        corrections = [self._corrections(word) for word in typed]
        for typos in (1, 2):
            meant = ([word for word in near if near[word] <= typos] for near in corrections)
            matches = [self._by_word.starting(*prefixes) for prefixes in meant]
            yield from self._skills_of(np.logical_and.reduce(matches))

    def _corrections(self, word: str) -> dict[str, int]:
        """The starts of known words that `word` may have been meant for, with the number of typos in each."""
        if len(word) < ONE_TYPO_FROM:
            return {word: 0}
        alike = self._words[_span(self._words, word[0])]
        starts = {known[:length] for length in (len(word), len(word) + 1) for known in alike}
        # A slip in the first letter is rare, and finding it means trying every word.
        return _within_distance(word, list(starts)) or _within_distance(word, self._words)

    def _skills_of(self, terms: Mask) -> Iterator[int]:
        return map(self._skills.__getitem__, np.flatnonzero(terms))


def _words_of(text: str) -> list[str]:
    return [fold_token(word) for word in split(text)[1::2]]


def _joined(name: list[str]) -> str:
    """One spelling for "Node.js", "node js" and "nodejs"."""
    return "".join(name).replace(".", "")


def _span(keys: list[str], prefix: str) -> slice:
    return slice(bisect_left(keys, prefix), bisect_left(keys, prefix + _AFTER_EVERYTHING))


def _within_distance(word: str, choices: list[str]) -> dict[str, int]:
    typos = 2 if len(word) >= TWO_TYPOS_FROM else 1
    near = process.extract(word, choices, scorer=OSA.distance, score_cutoff=typos, limit=None)
    return {choice: int(distance) for choice, distance, _ in near}
