"""The jobs, as search's ranking asks about them: the pipeline's eligibility, vectors, ranker and list rules."""

import numpy as np

from recommender.engine.arrays import Floats, Ints, Mask, top
from recommender.engine.jobs.data import DAY
from recommender.engine.jobs.index.terms import field_weights
from recommender.engine.jobs.index.vectors import CandidateVectors, QueryVector
from recommender.engine.jobs.query import Query
from recommender.engine.jobs.search.personal import Personal
from recommender.engine.ragged import first_of_each, sum_by_group
from recommender.engine.search.ranking import SearchConfig
from recommender.engine.tfidf import HASH_BITS

_FEEDBACK_FIELDS = field_weights(ngrams=0.15, skills=0.15, text=0.85)
_POSTINGS, _NEIGHBOURS = 10_000, 60
_MIN_FOR_USUAL, _MIN_LEAD = 4, 0.05
_FRESHNESS, _FRESH_DAYS = 0.02, 30  # enough to order equal matches
_REPEAT_PENALTY = 0.5  # for each better job with the same company and title, or the same description


class JobCatalogue:
    def __init__(self, query: Query, personal: Personal | None, config: SearchConfig) -> None:
        self._personal_weight = config.personal
        self._query, self._index, self._personal = query, query.index, personal
        self._today = (query.now // DAY + 1) * DAY  # ages hold still while someone pages
        self._feedback: tuple[QueryVector, Floats] | None = None

    def eligible(self, found: Mask, besides: Ints | None = None) -> Ints:
        """Newest first."""
        adverts = self._index.columns.adverts
        query = self._query if besides is None else self._query.excluding(adverts.take(besides))
        rows = self._index.newest_among(found)
        rows = rows[query.allows(rows)]
        return rows.take(first_of_each(adverts.take(rows)))

    def _feedback_of(self, seeds: Ints, weights: Floats) -> tuple[QueryVector, Floats]:
        """The centroid of a search's one set of seeds. A field counts only as far as they have it."""
        if self._feedback is None:
            terms = self._index.terms.of(seeds)
            squares = terms.values**2 * weights.take(terms.owners)
            shares = sum_by_group(terms.columns >> HASH_BITS, squares, len(_FEEDBACK_FIELDS))
            self._feedback = QueryVector.centroid(terms, weights), _FEEDBACK_FIELDS * shares
        return self._feedback

    def similarity(self, seeds: Ints, weights: Floats, rows: Ints) -> Floats:
        centroid, by_field = self._feedback_of(seeds, weights)
        return by_field @ CandidateVectors(self._index.terms, rows).cosines([centroid])[0]

    def neighbours(self, seeds: Ints, weights: Floats) -> Ints:
        rows, scores = self._index.terms.search(*self._feedback_of(seeds, weights), _POSTINGS)
        best, half = top(scores, _NEIGHBOURS), len(self._index.newest) // 2
        # What most jobs share, such as the small print of one employer, relates none of them.
        usual = np.partition(scores, -half)[-half] if len(scores) >= half >= _MIN_FOR_USUAL else 0
        return rows.take(best[scores.take(best) > usual + _MIN_LEAD])

    def prior(self, rows: Ints) -> Floats:
        ages = np.maximum(0, self._today - self._index.columns.posted_at.take(rows)) / DAY
        freshness = _FRESHNESS * _FRESH_DAYS / (_FRESH_DAYS + ages)
        return freshness + self._personal_weight * self._personal.prior(rows) if self._personal else freshness

    def adjusted(self, rows: Ints, scores: Floats) -> Floats:
        if self._personal:
            scores = scores + self._personal_weight * self._personal.ranked(rows, scores)
        groups = self._index.columns.company_titles, self._index.columns.copies
        repeats = np.maximum(*(_better_in_group(column.take(rows), scores) for column in groups))
        return scores - _REPEAT_PENALTY * np.log2(1 + repeats)


def _better_in_group(groups: Ints, scores: Floats) -> Ints:
    """For each item, how many of its group score more. Group 0 is no group."""
    order = np.lexsort((-scores, groups))
    ordered = groups.take(order)
    better = np.empty(len(groups), np.intp)
    better[order] = np.arange(len(groups)) - ordered.searchsorted(ordered)
    return better * (groups != 0)
