"""The `views` model: a truncated SVD of recent views (PureSVD), kept to similar titles."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from scipy.sparse import csr_array

from recommender.engine.arrays import Floats, Ints, sorted_positions
from recommender.engine.config import setting
from recommender.engine.jobs.data import EventKind, JobData, Reason
from recommender.engine.jobs.index.interactions import recent_matrix
from recommender.engine.jobs.query import MIN_SUPPORT, Query, ScoredRow

_ROUNDING_ERROR = 1e-5


@dataclass(frozen=True)
class ViewsConfig:
    days: float = setting(7.0, "How far back views count. More covers more users.", low=1, high=365)
    min_views: int = setting(5, "With fewer jobs viewed, a user's taste is unknown.", low=1, high=1000)
    max_views: int = setting(50, "With more jobs viewed, they are taken for a crawler or recruiter.", low=1, high=1000)
    factors: int = setting(32, "The rank of the SVD. More is finer, noisier and slower.", low=1, high=256)
    title_similarity: float = setting(
        0.45, "The least Levenshtein similarity to a viewed title. More is narrower.", low=0, high=1, refit=False
    )
    depth: int = setting(2000, "How many of the best jobs have their titles compared.", low=10, high=10**6, refit=False)


@dataclass(frozen=True)
class ViewsModel:
    Config = ViewsConfig
    rows: Ints  # the jobs that the training users viewed, ascending
    factors: Floats  # (rows, rank)
    viewers: Ints  # of each of those jobs
    fitted: ViewsConfig

    @classmethod
    def fit(cls, data: JobData, segment: object, log: object, config: ViewsConfig) -> "ViewsModel":
        _, viewed = recent_matrix(data, EventKind.VIEW, config.days)
        counts = np.diff(viewed.indptr)
        viewed = viewed[(config.min_views <= counts) & (counts <= config.max_views)]
        rows, viewers = np.unique(viewed.indices, return_counts=True)
        factors = _factors(viewed[:, rows], config.factors)
        return cls(rows.astype(np.intp), factors, viewers, config)

    def rank(self, query: Query, config: ViewsConfig) -> Iterator[ScoredRow]:
        viewed = query.recent_jobs(EventKind.VIEW, self.fitted.days)
        if not self.fitted.min_views <= len(viewed) <= self.fitted.max_views:
            return
        own = query.index.known_rows(viewed)
        positions = sorted_positions(self.rows, own)
        positions = positions[positions >= 0]
        scores = self.factors @ self.factors[positions].sum(axis=0)
        scores[positions] = 0
        titles = query.index.columns.titles
        own_titles, left = titles.at(own), config.depth
        for best in query.best_among(self.rows, scores - _ROUNDING_ERROR):
            batch, left = best[:left], left - len(best)
            similarity = cdist(titles.at(self.rows[batch]), own_titles, scorer=Levenshtein.normalized_similarity)
            for position in batch[similarity.max(axis=1) >= config.title_similarity].tolist():
                reason = Reason.SIMILAR_VIEWERS if self.viewers[position] >= MIN_SUPPORT else Reason.OPEN
                yield ScoredRow(self.rows.item(position), scores.item(position), reason, "views")
            if left <= 0:
                return


def _factors(viewed: csr_array, most: int) -> Floats:
    if not viewed.nnz:
        return np.zeros((0, 1), np.float32)
    from sklearn.utils.extmath import randomized_svd

    # At full rank the SVD gives back the views themselves, and so predicts nothing.
    rank = max(1, min(most, min(viewed.shape) // 4))
    _, _, factors = randomized_svd(viewed, rank, n_iter=4, random_state=0)
    return np.ascontiguousarray(factors.T, np.float32)
