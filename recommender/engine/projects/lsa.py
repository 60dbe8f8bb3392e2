"""Latent semantic analysis (LSA): a truncated SVD of some TF-IDF columns."""

from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Floats, Ints, Mask, sorted_positions, top
from recommender.engine.projects.data import sample_rows
from recommender.engine.projects.features import FeatureMatrix

SAMPLE_SIZE = 30_000  # projects that the SVD, and k-means after it, are fitted on
MAX_FEATURES = 50_000
ROWS_PER_DIMENSION = 20  # with fewer, it overfits
MIN_DIMENSIONS = 8  # with fewer, everything looks alike
MIN_NORM = 0.1  # a project that it hardly describes is not stretched to unit length


@dataclass(frozen=True)
class Lsa:
    keys: Ints  # (features,) ascending
    components: Floats  # (features + 1, dimensions); the last row is 0, for unknown keys

    @classmethod
    def fit(cls, features: FeatureMatrix, included: Mask, dimensions: int) -> "Lsa":
        """Fits the `included` columns. With too little data it has no dimensions."""
        frequencies = features.document_frequencies() * included
        count = min(MAX_FEATURES, int((frequencies > 1).sum()))
        columns = np.sort(top(frequencies.astype(np.float32), count))
        rows = sample_rows(features.matrix.shape[0], SAMPLE_SIZE)
        sample = features.matrix[rows][:, columns]
        sample = sample[np.diff(sample.indptr) > 0]
        dimensions = min(dimensions, sample.shape[0] // ROWS_PER_DIMENSION, count // 2)
        if dimensions < MIN_DIMENSIONS:
            return cls(np.empty(0, np.int64), np.zeros((1, 0), np.float32))
        from sklearn.utils.extmath import randomized_svd

        *_, components = randomized_svd(sample, dimensions, n_iter=3, random_state=0)
        padded = np.pad(components.T, ((0, 1), (0, 0)))
        return cls(features.keys[columns], np.ascontiguousarray(padded, np.float32))

    def transform(self, features: FeatureMatrix) -> Floats:
        """(projects, dimensions): embeddings of at most unit length."""
        embeddings = features.matrix @ self.components[sorted_positions(self.keys, features.keys)]
        norms = np.linalg.norm(embeddings, axis=1, keepdims=True)
        return embeddings / np.maximum(norms, MIN_NORM)
