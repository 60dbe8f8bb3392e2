"""Finds the few hundred projects that are worth scoring, in a time that hardly grows with the site."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from recommender.engine.arrays import Floats, Ints, top
from recommender.engine.projects.data import sample_rows
from recommender.engine.projects.features import Vectors
from recommender.engine.projects.latent import SAMPLE
from recommender.engine.ragged import lengths_of, weighted_sum

CELL_SIZE = 200
CHUNK = 10_000
LONGEST_POSTING = 3_000  # a commoner feature is left to the cells


@dataclass(frozen=True)
class Postings:
    """Who has each rare feature."""

    holders: csr_array  # (keys, projects)

    @classmethod
    def fit(cls, vectors: Vectors) -> "Postings":
        rare = vectors.matrix.copy()
        rare.data *= (vectors.frequencies() <= LONGEST_POSTING)[rare.indices]
        rare.eliminate_zeros()
        return cls(csr_array(rare.T))

    def near(self, columns: Ints, values: Floats, reach: int, count: int) -> Ints:
        """The `count` projects that share most of the weightiest features, reading about `reach` entries."""
        known = np.flatnonzero(columns >= 0)
        known = known[np.argsort(-values[known], kind="stable")]
        read = known[: np.searchsorted(np.cumsum(lengths_of(self.holders, columns[known])), reach) + 1]
        rows, scores = weighted_sum(self.holders, columns[read], values[read])
        return rows[top(scores, count)]


@dataclass(frozen=True)
class Cells:
    """Projects grouped by their place in a latent space."""

    centres: Floats  # (cells, dimensions)
    starts: Ints  # (cells + 1): where each cell's members begin
    rows: Ints  # the members, cell by cell
    points: Floats  # and their points in that order, so that a cell is read in one sweep

    @classmethod
    def fit(cls, points: Floats) -> "Cells":
        rows = np.flatnonzero(points.any(axis=1))
        centres = np.zeros((1, points.shape[1]), np.float32)
        if (count := len(rows) // CELL_SIZE) > 1:
            centres = _centres(points[rows[sample_rows(len(rows), SAMPLE)]], count)
        chunks = np.array_split(rows, len(rows) // CHUNK + 1)
        cells = np.concatenate([np.argmax(points[chunk] @ centres.T, axis=1) for chunk in chunks])
        order = np.argsort(cells, kind="stable")
        starts = np.searchsorted(cells[order], np.arange(len(centres) + 1))
        return cls(centres, starts, rows[order], points[rows[order]])

    def near(self, point: Floats, reach: int, count: int) -> Ints:
        """The `count` closest of about `reach` projects in the cells around the point."""
        if not point.any():
            return self.rows[:0]
        cells = np.argsort(-(self.centres @ point))
        enough = np.searchsorted(np.cumsum(np.diff(self.starts)[cells]), reach) + 1
        spans = [slice(self.starts[cell], self.starts[cell + 1]) for cell in cells[:enough]]
        scores = np.concatenate([self.points[span] @ point for span in spans])
        return np.concatenate([self.rows[span] for span in spans])[top(scores, count)]


def _centres(points: Floats, count: int) -> Floats:
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.preprocessing import normalize

    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # many projects may share a point
        means = KMeans(min(count, len(points)), init="random", n_init=1, max_iter=10, random_state=0).fit(points)
    return normalize(means.cluster_centers_)
