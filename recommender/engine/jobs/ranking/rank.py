"""Orders the candidates by score, and gives each a reason."""

from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from recommender.engine.arrays import Floats, Ints, Mask
from recommender.engine.jobs.baselines.popular import PopularConfig
from recommender.engine.jobs.baselines.registry import Baselines
from recommender.engine.jobs.data import UNWANTED, EventKind, Reason
from recommender.engine.jobs.features.blocks import Features
from recommender.engine.jobs.fit import Fit
from recommender.engine.jobs.index.terms import Field
from recommender.engine.jobs.query import MIN_SUPPORT, ScoredRow
from recommender.engine.jobs.ranking.relevance import is_relevant
from recommender.engine.jobs.ranking.scorer import Scorer
from recommender.engine.ragged import positions_of

# The least cosine that is worth a claim: with a job, a kind of work and a search.
_MIN_JOB_COSINE, _MIN_WORK_COSINE, _MIN_SEARCH_COSINE = 0.06, 0.15, 0.12
_SAME_COSINE = 0.99
_WORK_FIELDS = Field.TITLE, Field.NGRAMS, Field.SKILLS, Field.TEXT
_LIKE: dict[int, Reason] = {
    EventKind.VIEW: Reason.LIKE_VIEWED,
    EventKind.SAVE: Reason.LIKE_SAVED,
    EventKind.APPLY: Reason.LIKE_APPLIED,
}


def rank(
    features: Features, scorer: Scorer, stated: Floats, fit: Fit, baselines: Baselines, popular: PopularConfig
) -> Iterator[ScoredRow]:
    """The candidates, best first, each with its softmax probability as its score.

    For a user with preferences, relevance comes before the score, and then how few of them a job misses.
    """
    scores = scorer.scores(features.matrix) + stated
    relevant = is_relevant(features)
    keys: list[Floats | Mask] = [-scores]
    if fit.asked & ~UNWANTED:
        keys += [fit.shortfalls(features.rows), ~relevant]
    odds = np.exp(scores - scores.max(initial=-np.inf))
    probabilities = odds / odds.sum()
    explainer, query = _Explainer(features, scorer, baselines), features.evidence.query
    for position in np.lexsort(keys).tolist():
        row, personal = features.rows.item(position), explainer.explain(position)
        reason, reason_job, search = personal or Explanation(baselines.popular.reason(row, query, popular))
        yield ScoredRow(
            row, probabilities.item(position), reason, "ranker", reason_job, search, is_relevant=relevant.item(position)
        )


class Explanation(NamedTuple):
    reason: Reason
    reason_job: int | None = None
    search: str = ""


@cache
def _membership(groups: tuple[tuple[str, ...], ...], names: tuple[str, ...]) -> Floats:
    """(groups, features): 1 where a feature's name has one of the group's prefixes."""
    return np.array([[name.startswith(group) for name in names] for group in groups], np.float32)


class _Explainer:
    """Finds the evidence that adds most to the linear score, of that which is true."""

    def __init__(self, features: Features, scorer: Scorer, baselines: Baselines) -> None:
        self._features, self._matrix, self._baselines = features, features.matrix, baselines
        self._evidence, self._query = features.evidence, features.evidence.query
        names, values = features.matrix
        weights = _membership(tuple(self._BY_PREFIXES), names) * scorer.weights_for(names)
        self._contributions = weights @ values

    def explain(self, position: int) -> Explanation | None:
        titles, row = self._evidence.titles, self._features.rows.item(position)
        if titles.texts and titles.matches[row]:
            return Explanation(Reason.TITLE, search=titles.nearest(row))
        contributions = self._contributions[:, position].tolist()
        groups = zip(contributions, self._BY_PREFIXES.values(), strict=True)
        for contribution, explain in sorted(groups, key=lambda group: -group[0]):
            if contribution > 0 and (explanation := explain(self, position)):
                return explanation
        return None

    def _history(self, position: int) -> Explanation | None:
        closest = self._closest.item(position)
        if self._features.to_jobs.item(closest, position) < _MIN_JOB_COSINE:
            return None
        cosines = self._features.to_job_fields[closest, :, position].tolist()
        row = self._query.history_rows.item(closest)
        if max(cosines[field] for field in _WORK_FIELDS) >= _MIN_WORK_COSINE:
            return Explanation(_LIKE[self._query.history_kinds.item(closest)], row)
        if cosines[Field.COMPANY] > _SAME_COSINE:
            return Explanation(Reason.SAME_COMPANY, row)
        return Explanation(Reason.SAME_PLACE, row) if cosines[Field.PLACE] > _SAME_COSINE else None

    @cached_property
    def _closest(self) -> Ints:
        """For each candidate, the job of the history that speaks most for it."""
        cosines, weights = self._features.to_jobs, self._evidence.history.weights
        return ((cosines >= _MIN_JOB_COSINE) * cosines**2 * np.sqrt(weights)[:, None]).argmax(axis=0)

    def _skills(self, position: int) -> Explanation | None:
        if self._matrix.of("skills.shared")[position] > 0:
            return Explanation(Reason.SKILLS)
        is_related = self._features.to_occupation[position] >= _MIN_WORK_COSINE
        return Explanation(Reason.RELATED_SKILLS) if is_related else None

    def _neighbours(self, position: int) -> Explanation | None:
        if self._features.walk.support[position] < MIN_SUPPORT:
            return None
        applied = self._applicant_support[position] >= MIN_SUPPORT
        return Explanation(Reason.SIMILAR_APPLICANTS if applied else Reason.SIMILAR_VIEWERS)

    @cached_property
    def _applicant_support(self) -> Ints:
        rows, _, support = self._baselines.applications.scores(self._query)
        return np.pad(support, (0, 1))[positions_of(rows, self._features.rows)]

    def _peers(self, position: int) -> Explanation | None:
        is_supported = self._features.peers.support[position] >= MIN_SUPPORT
        return Explanation(Reason.SIMILAR_PROFILES) if is_supported else None

    def _search(self, position: int) -> Explanation | None:
        cosines = self._to_searches[:, position]
        text = self._evidence.searches.texts[cosines.argmax()]
        return Explanation(Reason.SEARCH, search=text) if cosines.max() >= _MIN_SEARCH_COSINE else None

    @cached_property
    def _to_searches(self) -> Floats:
        """(searches, candidates): the cosine in the field that matches best."""
        index, phrases = self._query.index, self._evidence.searches.phrases
        vectors = [index.text_vector([phrase], np.ones(1)) for phrase in phrases]
        return self._features.vectors.cosines(vectors).max(axis=1)

    def _preferences(self, position: int) -> Explanation | None:
        met = self._matrix.of("preferences.place")[position] or self._matrix.of("preferences.kind")[position]
        return Explanation(Reason.PREFERENCES) if met else None

    _BY_PREFIXES = {
        ("history.",): _history,
        ("skills.",): _skills,
        ("walk.", "second_walk.", "als."): _neighbours,
        ("peers.",): _peers,
        ("search.",): _search,
        ("preferences.",): _preferences,
    }
