"""Approximate nearest neighbours, in a time that hardly grows with the site."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from recommender.engine.arrays import Floats, Ints, top
from recommender.engine.projects.data import sample_rows
from recommender.engine.projects.features import FeatureMatrix
from recommender.engine.projects.lsa import SAMPLE_SIZE
from recommender.engine.ragged import lengths_of, weighted_sum

CLUSTER_SIZE = 200
CHUNK_SIZE = 10_000
MAX_DOCUMENT_FREQUENCY = 3_000  # a commoner feature is left to the IVF indexes


@dataclass(frozen=True)
class InvertedIndex:
    """A posting list for each rare feature, scored a term at a time."""

    postings: csr_array  # (features, projects)

    @classmethod
    def fit(cls, features: FeatureMatrix) -> "InvertedIndex":
        is_rare = features.document_frequencies() <= MAX_DOCUMENT_FREQUENCY
        matrix = features.matrix.copy()
        matrix.data *= is_rare[matrix.indices]
        matrix.eliminate_zeros()
        return cls(csr_array(matrix.T))

    def search(self, columns: Ints, weights: Floats, max_scanned: int, count: int) -> Ints:
        """The best `count` rows, from the postings of the query's heaviest features."""
        terms = np.flatnonzero(columns >= 0)
        terms = terms[np.argsort(-weights[terms], kind="stable")]
        scanned = np.cumsum(lengths_of(self.postings, columns[terms]))
        terms = terms[: np.searchsorted(scanned, max_scanned) + 1]
        rows, scores = weighted_sum(self.postings, columns[terms], weights[terms])
        return rows[top(scores, count)]


@dataclass(frozen=True)
class IvfIndex:
    """An inverted file (IVF) index: embeddings grouped by their k-means cluster."""

    centroids: Floats  # (clusters, dimensions)
    starts: Ints  # (clusters + 1,): where each cluster's members begin
    rows: Ints  # (members,), cluster by cluster
    embeddings: Floats  # (members, dimensions), so that a cluster is one slice

    @classmethod
    def fit(cls, embeddings: Floats) -> "IvfIndex":
        rows = np.flatnonzero(embeddings.any(axis=1))
        centroids = np.zeros((1, embeddings.shape[1]), np.float32)
        if (count := len(rows) // CLUSTER_SIZE) > 1:
            sample = rows[sample_rows(len(rows), SAMPLE_SIZE)]
            centroids = _k_means(embeddings[sample], count)
        chunks = np.array_split(rows, len(rows) // CHUNK_SIZE + 1)
        nearest = [(embeddings[chunk] @ centroids.T).argmax(axis=1) for chunk in chunks]
        clusters = np.concatenate(nearest)
        order = np.argsort(clusters, kind="stable")
        starts = np.searchsorted(clusters[order], np.arange(len(centroids) + 1))
        return cls(centroids, starts, rows[order], embeddings[rows[order]])

    def search(self, query: Floats, max_scanned: int, count: int) -> Ints:
        """The best `count` rows, from the clusters nearest to `query` (dimensions,)."""
        if not query.any():
            return self.rows[:0]
        clusters = np.argsort(-(self.centroids @ query))
        scanned = np.cumsum(np.diff(self.starts)[clusters])
        clusters = clusters[: np.searchsorted(scanned, max_scanned) + 1]
        spans = [slice(self.starts[one], self.starts[one + 1]) for one in clusters]
        scores = np.concatenate([self.embeddings[span] @ query for span in spans])
        return np.concatenate([self.rows[span] for span in spans])[top(scores, count)]


def _k_means(points: Floats, count: int) -> Floats:
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.preprocessing import normalize

    model = KMeans(min(count, len(points)), init="random", n_init=1, max_iter=10, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # points may coincide
        return normalize(model.fit(points).cluster_centers_)
