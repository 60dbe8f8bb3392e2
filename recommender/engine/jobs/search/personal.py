"""What a user's skills, preferences and history add to a search's scores. Each part lies between -1 and 1."""

from functools import cached_property

import numpy as np

from recommender.engine.arrays import Floats, Ints, top
from recommender.engine.jobs.features.blocks import Features
from recommender.engine.jobs.fit import DismissalsConfig, Fit
from recommender.engine.jobs.query import Query
from recommender.engine.jobs.ranking.ranker import Ranker
from recommender.engine.jobs.retrieval.retriever import Evidence
from recommender.engine.ragged import share_of_max

_RANKED = 40  # of the best matches
_ENOUGH_RANKED = 5  # after so many exact matches, the related ones go by the prior alone
_DECISIVE_LOG_ODDS = 3  # a lead of so much earns most of what the ranker counts
_SKILLS_SHARE = 0.4  # they count again in the ranker


class Personal:
    """The query stands in place of the user's wanted titles."""

    def __init__(self, query: Query, ranker: Ranker, config: DismissalsConfig) -> None:
        self._query, self._scorer = query, ranker.scorer
        self._evidence = Evidence(query, ranker.graph, ranker.retriever)
        self._fit = Fit(query, self._evidence.titles, config)
        self._ranked = 0

    @cached_property
    def _by_row(self) -> Floats:
        rows, cosines = self._evidence.skills.hits
        scores = np.zeros(len(self._query.index.columns.ids), np.float32)
        scores[rows] = _SKILLS_SHARE * share_of_max(cosines)
        scores[self._query.index.known_rows(self._query.user.state.dismissed)] = -1
        return scores

    def prior(self, rows: Ints) -> Floats:
        """Cheap enough for every match."""
        misses = self._fit.shortfalls(rows) if self._fit.asked else 0
        if self._query.user.hidden_companies:
            misses = misses + 2 * self._query.is_hidden(rows)
        return np.maximum(-1, self._by_row.take(rows) - misses / 2)

    def ranked(self, rows: Ints, scores: Floats) -> Floats:
        """For the best of the rows, their features and the ranker's score, against their median."""
        best, gains = top(scores, _RANKED), np.zeros(len(rows))
        if len(rows) < 2 or self._ranked >= _ENOUGH_RANKED:
            return gains
        self._ranked += len(rows)
        log_odds = self._scorer.scores(Features(self._evidence, rows[best]).matrix)
        gains[best] = np.tanh((log_odds - np.median(log_odds)) / _DECISIVE_LOG_ODDS)
        return gains
