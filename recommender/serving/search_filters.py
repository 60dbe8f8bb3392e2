"""Takes a query's words for a kind of work, a place or a workplace, and makes them filters."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from core.work import Workplace
from jobs.filters import JobFilters
from jobs.places.locating import is_home_country, resolve
from recommender.datasets.jobs import engine_filters
from recommender.engine.arrays import Ints, Mask
from recommender.engine.jobs.search.searcher import JobSearcher
from recommender.engine.search.query import QueryParser, Token
from recommender.engine.search.ranking import Matches, SearchConfig
from recommender.engine.search.synonyms import phrase_of
from text.search_words import STOP_WORDS, is_unspaced, search_term

_MAX_WORDS = 4
_WORKPLACES = {
    Workplace.REMOTE: "remote, remotely, fully remote, remote work, remote working, work from home, working from home, "
    "from home, wfh, home based, work at home, home office, remoto, teletrabajo, teletravail",
    Workplace.HYBRID: "hybrid, hybrid work, hybrid working, hibrido",
    Workplace.ONSITE: "on site, office based, presencial",
}
# A site's own types are known by their names. These are other words for the usual ones.
_TYPES = "internship, intern, internship attachment", "temporary, temp", "permanent, perm", "contract, contractor"
# They say that work is sought, which every query does.
_FILLERS = "job, vacancy, position, role, opening, career, hiring, wanted, near me, vaga, emprego, empleo, emploi"
_BEFORE_A_PLACE = {"in": "location", "em": "location", "en": "location", "near": "near", "around": "near"}


def _key(text: str) -> str:
    """The same for "part-time", "parttime" and "Part Time"."""
    return "".join(phrase_of(text))


_WORKPLACE_KEYS = {_key(text): value.value for value, texts in _WORKPLACES.items() for text in texts.split(", ")}
_TYPE_KEYS = [list(map(_key, texts.split(", "))) for texts in _TYPES]
_FILLER_KEYS = set(map(_key, _FILLERS.split(", ")))


class Found(NamedTuple):
    start: int
    stop: int
    name: str  # of a filter's parameter; empty for words that mean nothing
    value: str = ""


class FilterReader:
    def __init__(self, searcher: JobSearcher, parser: QueryParser) -> None:
        self._searcher, self._parser = searcher, parser
        keys, names, _ = searcher.facets.kinds
        types = {_key(name): name for key, name in zip(keys, names, strict=True) if key.startswith("t=")}
        others = {other: types[key] for group in _TYPE_KEYS for key in group if key in types for other in group}
        self._types = others | types

    def filter_words(self, tokens: Sequence[Token]) -> set[Token]:
        """They are no slips, even if no job has them. A kind of work is written as the site writes it."""
        spans = (span for span in self._spans(tokens) if span.name != "employment_type")
        return {token for span in spans for token in tokens[span.start : span.stop]}

    def _spans(self, tokens: Sequence[Token]) -> list[Found]:
        found, start = [], 0
        while start < len(tokens):
            span = next(self._at(tokens, start), None)
            found += [span] if span else []
            start = span.stop if span else start + 1
        return found

    def read(self, tokens: Sequence[Token]) -> tuple[list[Token], dict[str, list[str]]]:
        """The tokens that are left, and the filters' values by parameter."""
        found = self._spans(tokens)
        taken = [span for span in found if not self._is_part_of_a_title(tokens, span, found)]
        filters: dict[str, list[str]] = {}
        for span in taken:
            if span.name and span.value not in filters.get(span.name, ()):
                filters.setdefault(span.name, []).append(span.value)
        rest = _without(tokens, taken)
        while taken and rest and rest[-1].text in STOP_WORDS:
            rest.pop()
        while taken and rest and rest[0].text in STOP_WORDS:
            rest.pop(0)
        return rest, filters

    def _at(self, tokens: Sequence[Token], start: int) -> Iterator[Found]:
        """The longest first."""
        for stop in range(min(len(tokens), start + _MAX_WORDS + 1), start, -1):
            if any(token.is_quoted for token in tokens[start:stop]):
                continue
            words = [token.text for token in tokens[start:stop]]
            key = "".join(map(search_term, words))
            if key in _WORKPLACE_KEYS:
                yield Found(start, stop, "workplace", _WORKPLACE_KEYS[key])
            elif key in self._types:
                yield Found(start, stop, "employment_type", self._types[key])
            elif key in _FILLER_KEYS:
                yield Found(start, stop, "")
            elif place := self._place(words, is_last=stop == len(tokens)):
                yield Found(start, stop, *place)

    def _place(self, words: list[str], *, is_last: bool) -> tuple[str, str] | None:
        """Many towns are also words, so one that no location spells must end the query, after "in" or "near"."""
        name = _BEFORE_A_PLACE.get(words[0]) if len(words) > 1 else None
        words = words[1:] if name else words
        if words[0] in STOP_WORDS or words[-1] in STOP_WORDS:
            return None
        text = words[0] + "".join(word[1:] if is_unspaced(word) else f" {word}" for word in words[1:])
        if name and is_last and is_home_country(text):
            return "", ""
        if spelling := self._searcher.place_named(text, is_announced=bool(name)):
            return name or "location", spelling
        if not (name and is_last):
            return None
        is_word = self._searcher.index.frequency(tuple(map(search_term, words)))[1] > 0
        if not resolve(text):
            return None
        has_jobs = self._passes(self._searcher.jobs.newest, "near", text).any()
        return ("near", text.title()) if name == "near" or has_jobs or not is_word else None

    def _passes(self, rows: Ints, name: str, value: str) -> Mask:
        return self._searcher.jobs.passes(rows, engine_filters(JobFilters.of({name: value})))

    def _is_part_of_a_title(self, tokens: Sequence[Token], span: Found, found: list[Found]) -> bool:
        """As in "contract manager" and "job coach": titles have the words, and mostly fail the filter."""
        rest = _without(tokens, [other for other in found if other != span])
        own = tokens[span.start : span.stop]
        if len(rest) == len(own):
            return False
        if not span.name:
            at = next(at for at in range(len(rest)) if rest[at : at + len(own)] == own)
            phrase = tuple(search_term(token.text) for token in rest[at : at + len(own) + 1])
            return len(phrase) > len(own) and self._searcher.index.frequency(phrase)[0] > 0
        if own[0].text in _BEFORE_A_PLACE:  # "manager in training"
            phrase = tuple(search_term(token.text) for token in rest)
            return self._searcher.index.frequency(phrase)[0] > 0
        rows = Matches(self._searcher.index, self._parser.parse(rest), SearchConfig()).in_title.nonzero()[0]
        if not len(rows):
            return False
        passes = self._passes(rows, span.name, span.value)
        # Several words, such as "part time", seldom have another sense.
        return bool(np.mean(passes) < 0.5 if len(own) == 1 else not passes.any())


def _without(tokens: Sequence[Token], spans: list[Found]) -> list[Token]:
    return [token for at, token in enumerate(tokens) if not any(span.start <= at < span.stop for span in spans)]
