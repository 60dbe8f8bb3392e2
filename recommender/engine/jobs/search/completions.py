"""Titles, companies and places of open jobs that complete what is being typed."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from recommender.engine.arrays import Ints, top
from recommender.engine.jobs.index.jobs import JobIndex
from recommender.engine.jobs.search.index import Captions, title_key
from recommender.engine.jobs.search.names import Names
from text.normalise import fold_words
from text.search_words import is_unspaced

_MAX_LENGTH = 60  # a longer text is no use as a query
_LATER_WORD = 0.3  # what a job counts if the name does not start with what was typed
_KIND_WEIGHTS = {"title": 1.0, "place": 0.5, "company": 0.3}  # people mostly search for a title


class Completion(NamedTuple):
    text: str
    kind: str
    weight: float


class Completer:
    """Of the jobs that are open at one moment."""

    def __init__(self, index: JobIndex, captions: Captions, rows: Ints) -> None:
        self._skills, self._is_open = index.skills, np.zeros(len(index.columns.ids), bool)
        self._is_open[rows] = True
        self._sources: dict[str, tuple[Names, Callable[[str], str]]] = {
            "title": (captions.titles, title_key),
            "place": (captions.locations, fold_words),
            "company": (captions.companies, fold_words),
        }
        self._counts = {kind: names.counts(rows) for kind, (names, _) in self._sources.items()}
        self.complete = lru_cache(5_000)(self._complete)
        self.jobs_with = lru_cache(5_000)(self._jobs_with)

    def _jobs_with(self, skill_id: int) -> int:
        return int(self._is_open.take(self._skills.postings(np.array([skill_id]))).sum())

    def _complete(self, typed: str, limit: int, kinds: tuple[str, ...]) -> list[Completion]:
        wanted = (kind for kind in self._sources if kind in kinds)
        found = (completion for kind in wanted for completion in self._of_kind(kind, typed, limit))
        return sorted(found, key=lambda completion: -completion.weight)[:limit]

    def _of_kind(self, kind: str, typed: str, limit: int) -> Iterator[Completion]:
        names, fold = self._sources[kind]
        if not (key := fold(typed)):
            return
        anywhere = names.keys.containing([key if is_unspaced(key) else f" {key}"])
        codes = (anywhere & (np.diff(names.spellings.starts) <= _MAX_LENGTH)).nonzero()[0]
        counts = self._counts[kind].take(codes)
        best = top(counts, min(5 * limit, int(np.count_nonzero(counts))))
        for code, count in zip(codes[best].tolist(), counts[best].tolist(), strict=True):
            share = 1.0 if names.keys.text(code).startswith(f" {key}") else _LATER_WORD
            yield Completion(names.spellings.text(code), kind, count * share * _KIND_WEIGHTS[kind])
