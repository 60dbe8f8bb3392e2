"""A low-rank view of who took up which open job: alternating least squares for implicit feedback.

It sees the broad shape of the log, where a walk sees only a neighbourhood. The method is Hu, Koren and
Volinsky's, solved by a few steps of conjugate gradients.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from recommender.engine.arrays import Floats, Ints, rows_of
from recommender.engine.config import setting
from recommender.engine.jobs.log import Touches
from recommender.engine.ragged import distinct, indicator

_CONFIDENCE, _RIDGE = 40, 20
_SWEEPS, _STEPS = 6, 2
_JOBS_A_FACTOR = 4


@dataclass(frozen=True)
class LowRankConfig:
    factors: int = setting(128, "The most factors. More is finer and slows a build.", low=1, high=512)
    touches: int = setting(
        200_000, "With more interest in open jobs than this, the costly factors are left out.", low=0, high=10**9
    )

    def for_site(self, touches: int) -> "LowRankConfig":
        """Settled once for a build, so that the replay does not learn to lean on factors that serving lacks."""
        return self if touches <= self.touches else replace(self, touches=0)


@dataclass(frozen=True)
class LowRank:
    rows: Ints  # ascending
    factors: Floats  # (rows, rank), whitened so that fitting a person takes one small solve

    @classmethod
    def fit(cls, touches: Touches, config: LowRankConfig) -> "LowRank":
        touches = touches.where(slice(max(0, len(touches.at) - config.touches), None))
        if not len(touches.at):
            return cls(np.empty(0, np.int32), np.empty((0, 1), np.float32))
        (rows, columns), (people, owners) = np.unique(touches.rows, return_inverse=True), distinct(touches.people)
        by_person = indicator(owners, columns, (len(people), len(rows)))
        by_job, rank = by_person.T.tocsr(), min(config.factors, len(rows) // _JOBS_A_FACTOR + 1)
        jobs = np.random.default_rng(0).normal(0, 0.1, (len(rows), rank)).astype(np.float32)
        tastes = np.zeros((len(people), rank), np.float32)
        for _ in range(_SWEEPS):
            tastes = _improved(tastes, jobs, by_person)
            jobs = _improved(jobs, tastes, by_job)
        return cls(rows, jobs @ np.linalg.cholesky(np.linalg.inv(_gram(jobs))))

    def scores(self, history: Ints, rows: Ints) -> Floats:
        """For a person with that history, from 0 to about 1."""
        own, places = rows_of(self.rows, history), rows_of(self.rows, rows)
        known = self.factors[own[own >= 0]]
        if not len(known):
            return np.zeros(len(rows))
        pulls = np.linalg.solve(known @ known.T + np.eye(len(known)) / _CONFIDENCE, np.ones(len(known)))
        return np.maximum(0, self.factors[places] @ (pulls @ known).astype(np.float32)) * (places >= 0)


def _gram(factors: Floats) -> Floats:
    return factors.T @ factors + _RIDGE * np.eye(factors.shape[1], dtype=np.float32)


def _improved(side: Floats, other: Floats, touched: csr_array) -> Floats:
    """One side's factors, moved towards their least-squares values with the other side held still."""
    gram, partners, counts = _gram(other), other[touched.indices], np.diff(touched.indptr)

    def curvature(vectors: Floats) -> Floats:
        fits = _CONFIDENCE * np.vecdot(vectors.repeat(counts, axis=0), partners)
        return vectors @ gram + csr_array((fits, touched.indices, touched.indptr), touched.shape) @ other

    direction = residual = (1 + _CONFIDENCE) * (touched @ other) - curvature(side)
    error = np.vecdot(residual, residual)[:, None]
    for _ in range(_STEPS):
        bent = curvature(direction)
        step = error / (np.vecdot(direction, bent)[:, None] + 1e-20)
        side, residual = side + step * direction, residual - step * bent
        error, last_error = np.vecdot(residual, residual)[:, None], error
        direction = residual + error / (last_error + 1e-20) * direction
    return side
