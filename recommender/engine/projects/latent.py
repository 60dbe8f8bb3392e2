"""Latent semantic analysis of some channels: features that occur together come to lie together."""

from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Floats, Ints, Mask, rows_of, top
from recommender.engine.projects.data import sample_rows
from recommender.engine.projects.features import Vectors

SAMPLE = 30_000  # projects that the space and its cells are learnt from
MAX_FEATURES = 50_000
ROWS_PER_DIMENSION = 20  # with fewer, the space only learns the projects by heart
MIN_DIMENSIONS = 8  # with fewer, everything looks alike
SHORTEST = 0.1  # a project that the space hardly describes is not stretched to unit length


@dataclass(frozen=True)
class Space:
    keys: Ints  # ascending
    axes: Floats  # (keys + 1, dimensions); the last row is zero, for features that it does not know

    @classmethod
    def fit(cls, vectors: Vectors, wanted: Mask, dimensions: int) -> "Space":
        """A space for the `wanted` columns. It has no dimensions when there is too little to learn from."""
        frequencies = vectors.frequencies() * wanted
        columns = np.sort(top(frequencies.astype(np.float32), min(MAX_FEATURES, int((frequencies > 1).sum()))))
        sample = vectors.matrix[sample_rows(vectors.matrix.shape[0], SAMPLE)][:, columns]
        sample = sample[np.diff(sample.indptr) > 0]
        dimensions = min(dimensions, sample.shape[0] // ROWS_PER_DIMENSION, len(columns) // 2)
        if dimensions < MIN_DIMENSIONS:
            return cls(np.empty(0, np.int64), np.zeros((1, 0), np.float32))
        from sklearn.utils.extmath import randomized_svd

        axes = randomized_svd(sample, dimensions, n_iter=3, random_state=0)[2].T
        return cls(vectors.keys[columns], np.ascontiguousarray(np.pad(axes, ((0, 1), (0, 0))), np.float32))

    def points(self, vectors: Vectors) -> Floats:
        """(projects, dimensions), of at most unit length."""
        points = vectors.matrix @ self.axes[rows_of(self.keys, vectors.keys)]
        return points / np.maximum(np.linalg.norm(points, axis=1, keepdims=True), SHORTEST)
