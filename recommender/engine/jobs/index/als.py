"""ALS for implicit feedback (Hu, Koren and Volinsky), solved by conjugate gradients.

It sees the broad shape of the log, where a walk sees only a neighbourhood.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from recommender.engine.arrays import Floats, Ints, sorted_positions
from recommender.engine.config import setting
from recommender.engine.jobs.index.interactions import Interactions
from recommender.engine.ragged import distinct, indicator

_CONFIDENCE, _L2_PENALTY = 40, 20
_EPOCHS, _CG_STEPS = 6, 2
_JOBS_PER_FACTOR = 4


@dataclass(frozen=True)
class ALSConfig:
    factors: int = setting(128, "The most ALS factors. More is finer and slows a build.", low=1, high=512)
    touches: int = setting(200_000, "With more interactions with open jobs, ALS is left out.", low=0, high=10**9)


@dataclass(frozen=True)
class ALS:
    rows: Ints  # ascending
    factors: Floats  # (rows, rank), whitened so that a fold-in is one small solve

    @classmethod
    def fit(cls, interactions: Interactions, config: ALSConfig) -> "ALS":
        latest = interactions.where(slice(max(0, len(interactions.at) - config.touches), None))
        if not len(latest.at):
            return cls(np.empty(0, np.int32), np.empty((0, 1), np.float32))
        rows, job_codes = np.unique(latest.rows, return_inverse=True)
        user_ids, user_codes = distinct(latest.users)
        by_user = indicator(user_codes, job_codes, (len(user_ids), len(rows)))
        by_job = by_user.T.tocsr()
        rank = min(config.factors, len(rows) // _JOBS_PER_FACTOR + 1)
        jobs = np.random.default_rng(0).normal(0, 0.1, (len(rows), rank)).astype(np.float32)
        users = np.zeros((len(user_ids), rank), np.float32)
        for _ in range(_EPOCHS):
            users = _conjugate_gradients(users, jobs, by_user)
            jobs = _conjugate_gradients(jobs, users, by_job)
        return cls(rows, jobs @ np.linalg.cholesky(np.linalg.inv(_gram(jobs))))

    def scores(self, history: Ints, rows: Ints) -> Floats:
        """Folds in a user with that history, and scores the rows from 0 to about 1."""
        own, positions = sorted_positions(self.rows, history), sorted_positions(self.rows, rows)
        seen = self.factors[own[own >= 0]]
        if not len(seen):
            return np.zeros(len(rows))
        kernel = seen @ seen.T + np.eye(len(seen)) / _CONFIDENCE
        user = (np.linalg.solve(kernel, np.ones(len(seen))) @ seen).astype(np.float32)
        return np.maximum(0, self.factors[positions] @ user) * (positions >= 0)


def _gram(factors: Floats) -> Floats:
    return factors.T @ factors + _L2_PENALTY * np.eye(factors.shape[1], dtype=np.float32)


def _conjugate_gradients(side: Floats, other: Floats, matrix: csr_array) -> Floats:
    """Moves one side's factors towards least squares, with the other side fixed."""
    gram, partners, counts = _gram(other), other[matrix.indices], np.diff(matrix.indptr)

    def hessian_times(vectors: Floats) -> Floats:
        fits = _CONFIDENCE * np.vecdot(vectors.repeat(counts, axis=0), partners)
        weighted = csr_array((fits, matrix.indices, matrix.indptr), matrix.shape)
        return vectors @ gram + weighted @ other

    direction = residual = (1 + _CONFIDENCE) * (matrix @ other) - hessian_times(side)
    error = np.vecdot(residual, residual)[:, None]
    for _ in range(_CG_STEPS):
        product = hessian_times(direction)
        step = error / (np.vecdot(direction, product)[:, None] + 1e-20)
        side, residual = side + step * direction, residual - step * product
        error, last_error = np.vecdot(residual, residual)[:, None], error
        direction = residual + error / (last_error + 1e-20) * direction
    return side
