"""Takes a query's words for a kind of work, a place or a workplace, and makes them filters."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from core.work import Workplace
from jobs.filters import JobFilters
from jobs.places.geocoding import is_generic
from jobs.places.locating import is_home_country, resolve
from recommender.datasets.jobs import engine_filters
from recommender.engine.arrays import Ints, Mask
from recommender.engine.jobs.search.searcher import JobSearcher
from recommender.engine.search.query import QueryParser, Token, overlaps
from recommender.engine.search.ranking import Matches, SearchConfig
from recommender.engine.search.segment import IN_LABELS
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
_TYPES = (
    "internship, intern, internship attachment",
    "temporary, temp",
    "permanent, perm",
    "contract, contractor",
    "part time, part timer",
    "full time, full timer",
)
# They say that work is sought, which every query does.
_FILLERS = (
    "job, work, vacancy, position, role, opening, career, hiring, wanted, needed, near me, "
    "looking for, i am looking for, i'm looking for, searching for, i want, i need, find me, show me, "
    "vaga, emprego, empleo, emploi, вакансия, вакансии, 招聘, 求人, 채용"
)
_OFTEN_IN_TITLES = "work", "career", "careers"  # before another word: "careers adviser"
_BEFORE_A_PLACE = dict.fromkeys(("in", "em", "en", "в"), "location") | dict.fromkeys(("near", "around"), "near")
_RARE_WORD = 0.01  # the share of the jobs that may mention a faraway town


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

    def completed_kinds(self, tokens: Sequence[Token]) -> tuple[str, ...]:
        """What may follow these tokens as a thing of its own: a place after "in", and a job after "part time"."""
        if tokens and tokens[-1].text in _BEFORE_A_PLACE:
            return ("place",)
        return ("title", "skill", "company") if tokens and not _without(tokens, self._spans(tokens)) else ()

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
        taken = [span for span in found if not self._stays_words(tokens, span, found)]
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
        for stop in _stops(tokens, start):
            words = [token.text for token in tokens[start:stop]]
            if meaning := self._work(words) or self._place(words, tokens[:start], tokens[stop:]):
                yield Found(start, stop, *meaning)

    def _work(self, words: Sequence[str]) -> tuple[str, str] | None:
        """The parameter and value of words for a workplace or a kind of work. Both are empty for a filler."""
        key = "".join(map(search_term, words))
        if key in _WORKPLACE_KEYS:
            return "workplace", _WORKPLACE_KEYS[key]
        if key in self._types:
            return "employment_type", self._types[key]
        return ("", "") if key in _FILLER_KEYS else None

    def _place(self, words: list[str], before: Sequence[Token], after: Sequence[Token]) -> tuple[str, str] | None:
        """Many towns are also words, so one that no location spells must follow "in" or "near"."""
        name = _BEFORE_A_PLACE.get(words[0]) if len(words) > 1 else None
        words = words[1:] if name else words
        if words[0] in STOP_WORDS or words[-1] in STOP_WORDS:
            return None
        text = words[0] + "".join(word[1:] if is_unspaced(word) else f" {word}" for word in words[1:])
        if not name:
            spelling = self._searcher.place_named(text, is_announced=False)
            return ("location", spelling) if spelling else None
        is_last = not after or any(self._work([token.text for token in after[:stop]]) for stop in _stops(after, 0))
        if is_last and is_home_country(text) and _is_only_a_place(words):
            return "", ""
        if spelling := self._searcher.place_named(text, is_announced=True):
            return name, spelling
        has_filter = any(self._work(words[at:]) for at in range(1, len(words)))
        if has_filter or not resolve(text) or not _is_only_a_place(words):
            return None
        mentions = self._searcher.index.frequency(tuple(map(search_term, words)))[1]
        has_jobs = self._passes(self._searcher.jobs.newest, "near", text).any()
        if is_last:
            is_meant = name == "near" or has_jobs or not mentions or self._finds_nothing(words, mentions, before)
        else:
            is_meant = has_jobs and (name == "near" or not mentions)
        return ("near", text.title()) if is_meant else None

    def _finds_nothing(self, words: list[str], mentions: int, before: Sequence[Token]) -> bool:
        """As words of the query. A few adverts mention Paris, whereas "mobile" is common and Rust is a skill."""
        index, own = self._searcher.index, list(map(Token, words))
        if mentions > 2 + _RARE_WORD * index.size or self._parser.parse(own).clauses[0].is_name:
            return False
        rest = [token for token in before if not self._work([token.text])]
        return not rest or not self._matches([*rest, *own]).has_every_word.any()

    def _matches(self, tokens: Sequence[Token]) -> Matches:
        return Matches(self._searcher.index, self._parser.parse(tokens), SearchConfig())

    def _passes(self, rows: Ints, name: str, value: str) -> Mask:
        return self._searcher.jobs.passes(rows, engine_filters(JobFilters.of({name: value})))

    def _stays_words(self, tokens: Sequence[Token], span: Found, found: list[Found]) -> bool:
        """As in "contract manager" and "job coach": titles have the words, and mostly fail the filter."""
        for phrase in self._parser.phrases_with_synonyms(tokens):
            if phrase.start <= span.start and span.stop <= phrase.stop and len(phrase) > span.stop - span.start:
                return True
        others = [other for other in found if other != span]
        rest, own = _without(tokens, others), tokens[span.start : span.stop]
        if len(rest) == len(own):
            return False
        if not span.name:
            return self._filler_has_meaning(tokens, span, others)
        if own[0].text in _BEFORE_A_PLACE:  # "manager in training"
            return self._searcher.index.frequency(_terms(rest))[0] > 0
        rows = self._matches(rest).in_title.nonzero()[0]
        if not len(rows) and len(own) == 1 and (following := _following(tokens, span, others)):
            # A title or a skill may have only this word and the next: "hybrid cloud".
            rows = (self._searcher.index.impacts([_terms([*own, *following])]) >= IN_LABELS).nonzero()[0]
        if not len(rows):
            return False
        passes = self._passes(rows, span.name, span.value)
        # Several words, such as "part time", seldom have another sense.
        return bool(np.mean(passes) < 0.5 if len(own) == 1 else not passes.any())

    def _filler_has_meaning(self, tokens: Sequence[Token], span: Found, others: list[Found]) -> bool:
        own, following = tokens[span.start : span.stop], _following(tokens, span, others)
        word = own[0].text
        if len(own) > 1 and not is_unspaced(word):
            return False
        if word == "works" or (word in _OFTEN_IN_TITLES and len(following) == 1):
            return True
        if word == "work" and span.start and tokens[span.start - 1].text not in STOP_WORDS:
            return all(other.stop != span.start for other in others)  # "social work", but not "part time work"
        return bool(following) and self._searcher.index.frequency(_terms([*own, *following]))[0] > 0


def _terms(tokens: Sequence[Token]) -> tuple[str, ...]:
    return tuple(search_term(token.text) for token in tokens)


def _stops(tokens: Sequence[Token], start: int) -> range:
    """Where a span may end, the farthest first. It holds nothing that is quoted."""
    longest = min(len(tokens), start + _MAX_WORDS + 1)
    return range(next((at for at in range(start, longest) if tokens[at].is_quoted), longest), start, -1)


def _following(tokens: Sequence[Token], span: Found, others: list[Found]) -> Sequence[Token]:
    """The tokens after the span, up to the first that is no stop word. There are none if another span has that."""
    at = next((at for at in range(span.stop, len(tokens)) if tokens[at].text not in STOP_WORDS), None)
    if at is None or any(other.start <= at < other.stop for other in others):
        return ()
    return tokens[span.stop : at + 1]


def _is_only_a_place(words: list[str]) -> bool:
    """The geocoder finds Leeds in "intensive care Leeds" too, so each end must add something to the name."""
    if len(words) == 1:
        return True
    whole, *endings = (resolve(" ".join(words[at:])) for at in range(len(words)))
    is_qualified = len(words[-1]) == 2 or endings[-1] or any(place.point is None for place in chain(*endings))
    starts_it = is_generic(words[0]) or endings[0] != whole
    return starts_it and bool(is_qualified or is_generic(words[-1]) or resolve(" ".join(words[:-1])) != whole)


def _without(tokens: Sequence[Token], spans: list[Found]) -> list[Token]:
    """In a script without spaces, a pair of characters that straddles a span's edge loses the span's half."""
    taken = {at for span in spans for at in range(span.start, span.stop)}
    joins = {at for at in range(1, len(tokens)) if overlaps(tokens[at - 1], tokens[at])}
    rest = []
    for at, token in enumerate(tokens):
        cut_before, cut_after = at in joins and at - 1 in taken, at + 1 in joins and at + 1 in taken
        if at in taken or (cut_before and at + 1 in joins) or (cut_after and at in joins):
            continue
        rest.append(Token(token.text[cut_before : 2 - cut_after]) if cut_before or cut_after else token)
    return rest
