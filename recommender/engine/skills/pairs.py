"""The co-occurrence matrix: how many baskets have each pair of skills."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array, diags_array

from recommender.engine.arrays import Floats, Ints

_PAIRS_AT_ONCE = 32_000_000


@dataclass(frozen=True)
class PairCounts:
    counts: csr_array  # (skills, skills), with each row in order of column
    frequency: Floats  # (skills,) the document frequency: how many baskets have each

    @classmethod
    def of(cls, baskets: csr_array) -> "PairCounts":
        """`baskets` is (baskets, skills), with ones."""
        frequency = np.bincount(baskets.indices, minlength=baskets.shape[1]).astype(np.float32)
        pairs = _pairs_in(np.diff(baskets.indptr)).cumsum()
        limits = np.arange(_PAIRS_AT_ONCE, pairs.max(initial=0), _PAIRS_AT_ONCE)
        batches = pairwise([0, *pairs.searchsorted(limits), len(pairs)])
        half: csr_array = sum(_count_once(baskets[start:stop]) for start, stop in batches)
        return cls(csr_array(half + half.T + diags_array(frequency)), frequency)

    def row(self, skill: int) -> tuple[Ints, Floats]:
        """The skills that share a basket with this one, and how often."""
        span = slice(self.counts.indptr[skill], self.counts.indptr[skill + 1])
        return self.counts.indices[span], self.counts.data[span]

    def between(self, rows: Ints, columns: Ints) -> Floats:
        """(rows, columns) counts."""
        block = np.zeros((len(rows), len(columns)), np.float32)
        columns = columns.astype(self.counts.indices.dtype)
        for line, skill in zip(block, rows.tolist(), strict=True):
            others, counts = self.row(skill)
            if len(others):
                places = others.searchsorted(columns)
                is_stored = others.take(places, mode="clip") == columns
                line[:] = counts.take(places, mode="clip") * is_stored
        return block


def _count_once(baskets: csr_array) -> csr_array:
    """(skills, skills) counts with each pair on one side of the diagonal.

    Each pair becomes one number. Sorting those is twice as fast as SciPy's product.
    """
    width = baskets.shape[1]
    sizes = np.diff(baskets.indptr)
    keys = np.empty(_pairs_in(sizes).sum(), np.min_scalar_type(width**2))
    filled = 0
    for size in np.unique(sizes).tolist():
        starts = baskets.indptr[:-1][sizes == size]
        skills = baskets.indices[starts + np.arange(size)[:, None]].astype(keys.dtype)
        for place in range(size - 1):
            later = skills[place + 1 :]
            out = keys[filled : filled + later.size].reshape(later.shape)
            np.add(skills[place] * width, later, out=out)
            filled += later.size
    keys.sort()
    is_first = np.ones(len(keys), bool)
    np.not_equal(keys[1:], keys[:-1], out=is_first[1:])
    firsts = np.flatnonzero(is_first)
    counts = np.diff(firsts, append=len(keys)).astype(np.float32)
    cells = tuple(axis.astype(np.int32) for axis in np.divmod(keys[firsts], width))
    return csr_array((counts, cells), shape=(width, width))


def _pairs_in(sizes: Ints) -> Ints:
    return sizes.astype(np.int64) * (sizes - 1) // 2
