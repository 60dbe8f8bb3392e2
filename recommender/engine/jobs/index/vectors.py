"""Sparse vectors: the jobs' forward and inverted index, and queries against them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array, csr_array

from recommender.engine.arrays import Floats, Ints
from recommender.engine.jobs.index.terms import FIELDS, TERMS
from recommender.engine.ragged import (
    Entries,
    columns_of,
    distinct,
    gather,
    lengths_of,
    sum_by_group,
    sum_by_key,
    weighted_sum,
)
from recommender.engine.tfidf import HASH_BITS

Hits = tuple[Ints, Floats]  # rows and their scores, in no order
_MIN_TERMS, _MAX_TERMS, _COST_OF_A_TERM = 4, 200, 50


class QueryVector(NamedTuple):
    """Distinct terms and their weights, of length 1 within each field."""

    terms: Ints
    weights: Floats

    @classmethod
    def of(cls, terms: Ints, weights: Floats) -> "QueryVector":
        if not len(terms):
            return EMPTY
        terms, weights = sum_by_key(terms, weights)
        fields = terms >> HASH_BITS
        norms = np.sqrt(np.bincount(fields, weights**2) + 1e-30)
        return cls(terms, weights / norms[fields])

    @classmethod
    def centroid(cls, jobs: Entries, weights: Floats) -> "QueryVector":
        return cls.of(jobs.columns, jobs.values * weights.take(jobs.owners))


EMPTY = QueryVector(np.empty(0, np.intp), np.empty(0))


@dataclass(frozen=True)
class Vectors:
    by_job: csr_array  # (jobs, terms)
    by_term: csr_array  # (terms, jobs): only the findable jobs, in their given order

    @classmethod
    def of(cls, by_job: csr_array, findable: Ints) -> "Vectors":
        lists = by_job[findable].T.tocsr()
        parts = lists.data, findable.astype(np.int32)[lists.indices], lists.indptr
        return cls(by_job, csr_array(parts, shape=by_job.shape[::-1]))

    def dot(self, terms: Ints, weights: Floats, most: int | None) -> Hits:
        known = terms < self.by_term.shape[0]
        return weighted_sum(self.by_term, terms[known], weights[known], most)

    def postings(self, terms: Ints) -> Ints:
        return columns_of(self.by_term, terms[terms < self.by_term.shape[0]])


class VectorPatch(NamedTuple):
    """The jobs that were added or edited since the build."""

    vectors: Vectors
    rows: Ints  # of each, in the index
    positions: Ints  # for each row of the index: its position among these, or -1


class OverlaidVectors(NamedTuple):
    built: Vectors
    overlay: VectorPatch | None = None

    def of(self, rows: Ints) -> Entries:
        """The terms of the jobs at those rows."""
        if self.overlay is None or (positions := self.overlay.positions[rows]).max(initial=-1) < 0:
            return gather(self.built.by_job, rows)
        old, new = (positions < 0).nonzero()[0], (positions >= 0).nonzero()[0]
        built = gather(self.built.by_job, rows[old])
        fresh = gather(self.overlay.vectors.by_job, positions[new])
        built = built._replace(owners=old[built.owners])
        return built.followed_by(fresh._replace(owners=new[fresh.owners]))

    def centroid(self, rows: Ints, weights: Floats) -> QueryVector:
        return QueryVector.centroid(self.of(rows), weights) if len(rows) else EMPTY

    def postings(self, terms: Ints) -> Ints:
        """The rows of the findable jobs, once for each of the terms that they have."""
        built = self.built.postings(terms)
        if self.overlay is None:
            return built
        fresh = self.overlay.rows.take(self.overlay.vectors.postings(terms))
        return np.append(built[self.overlay.positions.take(built) < 0], fresh)

    def dot(self, terms: Ints, weights: Floats, most: int | None = None) -> Hits:
        """The jobs' dot products with that vector, from the first `most` of each term."""
        rows, products = self.built.dot(terms, weights, most)
        if self.overlay is None:
            return rows, products
        unchanged = (self.overlay.positions.take(rows) < 0).nonzero()[0]
        positions, fresh = self.overlay.vectors.dot(terms, weights, most)
        rows = np.append(rows.take(unchanged), self.overlay.rows.take(positions))
        return rows, np.append(products.take(unchanged), fresh)

    def search(self, vector: QueryVector, by_field: Floats, budget: int) -> Hits:
        """Open jobs and their weighted cosines, from about `budget` postings.

        Past the budget, the terms that tell the least for what they cost are pruned.
        """
        if not len(vector.terms):
            return vector
        terms, longest = vector.terms, budget // _MIN_TERMS
        weights = vector.weights * by_field[terms >> HASH_BITS]
        lengths = lengths_of(self.built.by_term, terms)
        if self.overlay is not None:
            lengths += lengths_of(self.overlay.vectors.by_term, terms)
        costs = np.minimum(lengths, longest)
        order = np.argsort(-weights / np.sqrt(costs + _COST_OF_A_TERM))[:_MAX_TERMS]
        kept = order[(costs[order].cumsum() <= budget) & (weights[order] > 0)]
        return self.dot(terms[kept], weights[kept], longest)


class CandidateVectors:
    """Some jobs' vectors, read once so that they can be compared with many others."""

    def __init__(self, vectors: OverlaidVectors, rows: Ints) -> None:
        owners, self._terms, self._weights = vectors.of(rows)
        self._shape, self._size = (len(FIELDS), len(rows)), len(FIELDS) * len(rows)
        self._cells = (self._terms >> HASH_BITS) * len(rows) + owners

    def cosines(self, vectors: Sequence[QueryVector], jobs: Entries | None = None, job_count: int = 0) -> Floats:
        """With the vectors and then the jobs: (vectors + job_count, fields, candidates)."""
        owners = np.arange(len(vectors)).repeat([len(terms) for terms, _ in vectors])
        others = Entries(owners, *map(np.concatenate, zip(*vectors, strict=True)))
        if jobs is not None:
            others = others.followed_by(jobs._replace(owners=jobs.owners + len(vectors)))
        count = len(vectors) + job_count
        if not len(others.columns):  # as for a stranger
            return np.zeros((count, *self._shape), np.float32)
        # A dense table of only the terms that the others have. Slot 0 is for the rest.
        terms, positions = distinct(others.columns)
        slots = np.zeros(TERMS, np.min_scalar_type(len(terms)))
        slots[terms] = np.arange(1, len(terms) + 1)
        table = np.zeros((len(terms) + 1, count), np.float32)
        table[positions + 1, others.owners] = others.values
        cells = self._cells, slots.take(self._terms)
        products = coo_array((self._weights, cells), (self._size, len(table))) @ table
        return np.ascontiguousarray(products.T).reshape(count, *self._shape)

    def field_means(self, by_term: Floats) -> Floats:
        """A value's weighted mean over each job's terms: (fields, candidates)."""
        weighted = self._weights**2 * by_term.take(self._terms)
        return sum_by_group(self._cells, weighted, self._size).reshape(self._shape)
