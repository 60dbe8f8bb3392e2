"""Ranks the documents for a query: exact matches, and then related ones.

A score adds the title's encoder and character n-gram cosines to BM25. The best results are
then fed back (Rocchio's pseudo-relevance feedback), through their titles and their content.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from recommender.engine.arrays import Floats, Ints, Mask, top
from recommender.engine.config import setting
from recommender.engine.search.index import Phrase, SearchIndex
from recommender.engine.search.query import Clause, ParsedQuery
from recommender.engine.search.segment import FREQUENCY, IN_LABELS, IN_TITLE, Impacts
from text.search_words import derived_terms

_RESCORED = 100  # of the exact matches, the best so many get the whole score
_RELATED = 150  # the most related results
_ENOUGH_EXACT = 30  # with so many, feedback needs no related results
# Matches in the title lead the other exact ones, and among each the rescored lead the rest.
_TITLE_LEAD, _RESCORED_LEAD = 200.0, 100.0
_TEMPERATURE = 0.1  # a result that scores so much less than the best counts 1/e in feedback
# A word that so many titles have, in such a share of its uses, says what a thing is, and matches only in a title.
_MIN_TITLES, _TITLE_SHARE, _HEAD_SHARE = 5, 0.03, 0.15
_MENTION_MARGIN = 0.1
# What a related result must reach, by one measure or another. Strange words must reach more.
_MIN_NGRAMS, _MIN_FEEDBACK, _STRANGE_MARGIN = 0.35, 0.2, 0.06
_LAST_LATIN = "\u024f"


def _weight(default: float, meaning: str) -> float:
    return setting(default, meaning, low=0, high=10, refit=False)


@dataclass(frozen=True)
class SearchConfig:
    ngrams: float = _weight(0.2, "What a title's spelling counts in a search, beside 1 for its meaning.")
    bm25: float = _weight(0.4, "What the query's words count, wherever they stand.")
    title_words: float = _weight(0.2, "What they count for standing in the title.")
    title_feedback: float = _weight(0.3, "What it counts that a title means much the same as the best results'.")
    content_feedback: float = _weight(1.2, "What it counts that the content is like the best results'.")
    feedback_results: int = setting(12, "How many of the best results are fed back.", low=1, high=100, refit=False)
    min_cosine: float = setting(
        0.48, "How near in meaning a related title must be. Less finds more, and worse.", low=0, high=1, refit=False
    )
    personal: float = _weight(0.25, "What a user's own ranking counts. More lets it pass better matches.")


class Catalogue(Protocol):
    """What jobs and projects each know of their own rows."""

    def eligible(self, found: Mask, besides: Ints | None = None) -> Ints:
        """The rows that may be listed, each thing once, and no copy of the rows `besides`. Ties keep this order."""

    def similarity(self, seeds: Ints, weights: Floats, rows: Ints) -> Floats:
        """Of each row's content to the seeds', from 0 to 1."""

    def neighbours(self, seeds: Ints, weights: Floats) -> Ints:
        """Some rows whose content is like the seeds'."""

    def adjusted(self, rows: Ints, scores: Floats) -> Floats:
        """The scores once all that is not relevance has had its say."""


class Scored(NamedTuple):
    rows: Ints
    scores: Floats


class Matches:
    """What a query makes of every row, whoever asks."""

    def __init__(self, index: SearchIndex, query: ParsedQuery, config: SearchConfig) -> None:
        self.index, self.query, self.config = index, query, config
        self._clauses = query.required
        self._impacts = [index.impacts(clause.phrases) for clause in self._clauses]
        self._frequencies = np.array([np.count_nonzero(impacts) for impacts in self._impacts])

    def _in_all(self, least: int) -> Mask:
        found = np.full(self.index.size, bool(self._clauses))
        for impacts in self._impacts:
            found &= impacts >= least
        return found

    @cached_property
    def in_title(self) -> Mask:
        return self._in_all(IN_TITLE)

    @cached_property
    def has_every_word(self) -> Mask:
        return self._in_all(1)

    @cached_property
    def is_exact(self) -> Mask:
        exact = self.has_every_word.copy()
        for impacts in self._title_impacts():
            exact &= impacts >= IN_TITLE
        in_headline, is_sure = self._in_all(IN_LABELS), self.in_title
        if (in_headline > is_sure).any():  # the query may be a label, such as a company's name
            is_label = in_headline & (self.index.impacts([self.query.phrase]) & IN_LABELS > 0)
            exact |= is_label
            is_sure = in_headline if all(clause.is_name for clause in self._clauses) else is_sure | is_label
        if np.count_nonzero(self.in_title) < _ENOUGH_EXACT:
            exact[self._outdone((exact > is_sure).nonzero()[0], exact)] = False
        return exact

    def _title_impacts(self) -> list[Impacts]:
        """Of the words that match only in a title. Those after the head word, as in "cook night shift", are free."""
        titles = np.array([np.count_nonzero(impacts >= IN_TITLE) for impacts in self._impacts])
        shares = (titles >= _MIN_TITLES) * titles / np.maximum(1, self._frequencies)
        head = np.flatnonzero(shares >= min(_HEAD_SHARE, shares.max(initial=0))).max(initial=-1)
        return [
            impacts
            for clause, impacts, share in zip(self._clauses[: head + 1], self._impacts, shares, strict=False)
            if not clause.is_quoted and share >= (_HEAD_SHARE if clause.is_name else _TITLE_SHARE)
        ]

    def _outdone(self, rows: Ints, exact: Mask) -> Ints:
        """Those that only mention the words, where a row that lacks them is far nearer to what is meant."""
        if not len(rows):
            return rows
        close, scores = self.close
        best_other = scores[~exact.take(close)].max(initial=0)
        return rows[scores.take(close.searchsorted(rows)) < best_other - _MENTION_MARGIN]

    @cached_property
    def _word_scores(self) -> Floats:
        """(clauses, 256): what each posting adds, by BM25 with an IDF that sums to 1."""
        idf = np.log1p((self.index.size - self._frequencies + 0.5) / (self._frequencies + 0.5))
        postings = np.arange(256)
        scores = self.config.bm25 * (postings & FREQUENCY) / FREQUENCY
        return np.outer(idf / idf.sum(), scores + self.config.title_words * (postings >= IN_TITLE))

    @cached_property
    def _ngram_cosines(self) -> Floats:
        return self.index.ngram_cosines(self.query.wording)

    @cached_property
    def _vector(self) -> Floats | None:
        return self.index.encode([self.query.wording])[0] if self.index.encoder else None

    @cached_property
    def _encoder_cosines(self) -> Floats:
        if self._vector is None:
            return np.zeros(len(self._ngram_cosines), np.float32)
        return self.index.encoder_cosines(self._vector)

    def lexical_scores(self, rows: Ints) -> Floats:
        scores = self.config.ngrams * self._ngram_cosines.take(self.index.title_codes.take(rows))
        for table, impacts in zip(self._word_scores, self._impacts, strict=True):
            scores += table.take(impacts.take(rows))
        return scores

    def scores(self, rows: Ints) -> Floats:
        """Before feedback."""
        scores = self.lexical_scores(rows)
        return scores if self._vector is None else scores + self.index.title_vectors(rows) @ self._vector

    def title_coverage(self, rows: Ints) -> Floats:
        """The share of the query's words that each row's title has, weighted by IDF."""
        idf = np.log1p(self.index.size / (self._frequencies + 0.5))
        has_word = np.array([impacts.take(rows) >= IN_TITLE for impacts in self._impacts])
        return idf @ has_word.reshape(len(idf), len(rows)) / idf.sum(initial=1e-9)

    def title_similarity(self) -> Floats:
        """Of each row's title to the query, from 0 to about 1. It is 0 unless the title is near enough."""
        ngrams = self.config.ngrams if self.index.encoder else 1.0
        blend = (self._encoder_cosines + ngrams * self._ngram_cosines) / (ngrams + bool(self.index.encoder))
        similarity = blend.take(self.index.title_codes)
        is_close = self._is_close_title().take(self.index.title_codes)
        is_close[self.in_title] = True
        return np.where(is_close, similarity, 0)

    @cached_property
    def close(self) -> Scored:
        """The rows that are near enough to be related, exact or not, ascending, with their `scores`."""
        is_close = self._is_close_title().take(self.index.title_codes) | self.has_every_word | self._has_word_forms()
        rows = self.with_quotes(is_close.nonzero()[0])
        return Scored(rows, self.lexical_scores(rows) + self._encoder_cosines.take(self.index.title_codes.take(rows)))

    def _has_word_forms(self) -> Mask:
        """Titles with each word in some form, such as "Welding" for "welder"."""
        by_clause = list(map(self._word_forms, self._clauses))
        if not any(by_clause):
            return np.zeros(self.index.size, bool)
        found = np.ones(self.index.size, bool)
        for forms, impacts in zip(by_clause, self._impacts, strict=True):
            found &= (np.maximum(impacts, self.index.impacts(forms)) if forms else impacts) >= IN_TITLE
        return found

    def _word_forms(self, clause: Clause) -> list[Phrase]:
        *start, last = clause.phrases[0]
        return [(*start, form) for form in derived_terms(last) if form != last and self.index.word(form).titles]

    def _is_close_title(self) -> Mask:
        margin = _STRANGE_MARGIN * self._strangeness()
        is_close = self._ngram_cosines >= _MIN_NGRAMS + margin
        # An English encoder finds all texts of another script alike.
        if max(filter(str.isalpha, self.query.wording), default="\uffff") <= _LAST_LATIN:
            is_close |= self._encoder_cosines >= self.config.min_cosine + margin
        return is_close

    def _strangeness(self) -> int:
        """1 if the site lacks a word, and 1 if the encoder does not know those that it lacks, or else any at all."""
        lacking = [clause for clause, found in zip(self._clauses, self._frequencies, strict=True) if not found]
        if not (encoder := self.index.encoder):
            return 2 * bool(lacking)
        known = (encoder.has_word(word) for clause in lacking or self._clauses for word in clause.wording.split())
        return 1 + (not all(known)) if lacking else int(not any(known))

    def with_quotes(self, rows: Ints) -> Ints:
        """Even a related result has the quoted phrases."""
        for clause, impacts in zip(self._clauses, self._impacts, strict=True):
            if clause.is_quoted:
                rows = rows[impacts.take(rows) > 0]
        return rows


class Ranking:
    """The matches that one catalogue allows. Each part is worked out when it is first read."""

    def __init__(
        self, matches: Matches, catalogue: Catalogue, prior: Callable[[Ints], Floats | float] = lambda rows: 0
    ) -> None:
        """The `prior` is added to every match's score, so it also chooses which are rescored."""
        self._prior = prior
        self._matches, self._catalogue, self._config = matches, catalogue, matches.config
        self.exact_rows = catalogue.eligible(matches.is_exact)

    @cached_property
    def _lexical(self) -> Floats:
        return self._matches.lexical_scores(self.exact_rows) + self._prior(self.exact_rows)

    @cached_property
    def _leads(self) -> Floats:
        return _TITLE_LEAD * self._matches.in_title.take(self.exact_rows)

    @cached_property
    def _head(self) -> tuple[Ints, Scored]:
        """The best exact matches: their positions among all, and their scores before feedback."""
        positions = top(self._lexical + self._leads, _RESCORED)
        rows = self.exact_rows[positions]
        return positions, Scored(rows, self._matches.scores(rows))

    @cached_property
    def _close(self) -> Scored:
        rows, scores = self._matches.close
        related = self._related_among(rows)
        scores = scores.take(rows.searchsorted(related))
        best = top(scores, _RELATED)
        return Scored(related.take(best), scores.take(best))

    def _related_among(self, rows: Ints) -> Ints:
        found = np.zeros(self._matches.index.size, bool)
        found[rows] = True
        return self._catalogue.eligible(found & ~self._matches.is_exact, besides=self.exact_rows)

    @cached_property
    def _seeds(self) -> Scored:
        """The results that are fed back, with their weights."""
        rows, scores = self._head[1]
        if len(self.exact_rows) < _ENOUGH_EXACT:
            rows, scores = np.append(rows, self._close.rows), np.append(scores, self._close.scores)
        best = top(scores, self._config.feedback_results)
        weights = np.exp((scores[best] - scores.max(initial=0)) / _TEMPERATURE)
        return Scored(rows[best], weights / weights.sum())

    def _with_feedback(self, rows: Ints, scores: Floats, similarity: Floats) -> Floats:
        index, (seeds, weights) = self._matches.index, self._seeds
        scores = scores + self._config.content_feedback * similarity + self._prior(rows)
        if index.encoder:
            centroid = weights.astype(np.float32) @ index.title_vectors(seeds)
            scores += self._config.title_feedback * (index.title_vectors(rows) @ centroid) / np.linalg.norm(centroid)
        return self._catalogue.adjusted(rows, scores)

    def exact(self) -> Scored:
        if not len(self.exact_rows):
            return Scored(self.exact_rows, np.empty(0))
        (positions, (rows, head)), scores = self._head, self._lexical.copy()
        similarity = self._catalogue.similarity(*self._seeds, rows)
        scores[positions] = _RESCORED_LEAD + self._with_feedback(rows, head, similarity)
        return Scored(self.exact_rows, scores + self._leads)

    def related(self) -> Scored:
        if not len(self._seeds.rows):
            return self._seeds
        close = self._close.rows
        neighbours = self._matches.with_quotes(self._catalogue.neighbours(*self._seeds))
        rows = self._related_among(np.append(close, neighbours))
        similarity = self._catalogue.similarity(*self._seeds, rows)
        kept = np.isin(rows, close) | (similarity >= _MIN_FEEDBACK)
        rows, similarity = rows[kept], similarity[kept]
        if not len(rows):
            return Scored(rows, similarity)
        scores = self._with_feedback(rows, self._matches.scores(rows), similarity)
        best = top(scores, _RELATED)
        return Scored(rows[best], scores[best])
