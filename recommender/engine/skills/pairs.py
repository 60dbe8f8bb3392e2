"""How often each pair of skills is listed together."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array, diags_array

from recommender.engine.arrays import Floats, Ints, top
from recommender.engine.skills.data import Pick, Question, Why

_PAIRS_AT_ONCE = 32_000_000


@dataclass(frozen=True)
class Pairs:
    together: csr_array  # (skills, skills): how many lists hold both, with each row in order of column
    totals: Floats  # (skills,) how many lists hold each

    @classmethod
    def count(cls, lists: csr_array) -> "Pairs":
        """`lists` is (lists, skills), with ones."""
        totals = np.bincount(lists.indices, minlength=lists.shape[1]).astype(np.float32)
        work = _pairs_in(np.diff(lists.indptr)).cumsum()
        cuts = work.searchsorted(np.arange(_PAIRS_AT_ONCE, work.max(initial=0), _PAIRS_AT_ONCE))
        half: csr_array = sum(_pair_counts(lists[start:stop]) for start, stop in pairwise([0, *cuts, len(work)]))
        return cls(csr_array(half + half.T + diags_array(totals)), totals)

    def row(self, skill: int) -> tuple[Ints, Floats]:
        """The skills listed with this one, and how often."""
        span = slice(self.together.indptr[skill], self.together.indptr[skill + 1])
        return self.together.indices[span], self.together.data[span]

    def between(self, rows: Ints, columns: Ints) -> Floats:
        """(rows, columns) counts."""
        counts = np.zeros((len(rows), len(columns)), np.float32)
        columns = columns.astype(self.together.indices.dtype)
        for line, skill in zip(counts, rows.tolist(), strict=True):
            others, together = self.row(skill)
            if len(others):
                places = others.searchsorted(columns)
                line[:] = together.take(places, mode="clip") * (others.take(places, mode="clip") == columns)
        return counts

    def best_row_sums(self, question: Question, *, scale: Floats, min_count: int) -> list[Pick]:
        """Adds up the picks' rows, with each count multiplied by both skills' `scale`, and ranks the sums."""
        scores = np.zeros(len(self.totals))
        for skill in question.picked.tolist():
            others, together = self.row(skill)
            scores[others] += np.where(together >= min_count, together, 0) * scale[skill]
        scores *= scale
        found = np.flatnonzero(question.eligible() & (scores > 0))
        best = found[top(scores[found], question.limit)]
        named = question.picked[question.shown[question.picked]]
        parts = self.between(named, best) * scale[named, None]
        return [
            Pick(skill, scores[skill].item(), Why.TOGETHER, named[part.argmax()].item())
            if part.any()
            else Pick(skill, scores[skill].item(), Why.SIMILAR_LISTS)
            for skill, part in zip(best.tolist(), parts.T, strict=True)
        ]


def _pair_counts(lists: csr_array) -> csr_array:
    """(skills, skills) counts with each pair on one side of the diagonal.

    Each pair becomes one number, and sorting those is twice as fast as SciPy's sparse product.
    """
    width = lists.shape[1]
    sizes = np.diff(lists.indptr)
    keys = np.empty(_pairs_in(sizes).sum(), np.min_scalar_type(width**2))
    filled = 0
    for size in np.unique(sizes).tolist():
        skills = lists.indices[lists.indptr[:-1][sizes == size] + np.arange(size)[:, None]].astype(keys.dtype)
        for place in range(size - 1):
            later = skills[place + 1 :]
            np.add(skills[place] * width, later, out=keys[filled : filled + later.size].reshape(later.shape))
            filled += later.size
    keys.sort()
    is_first = np.ones(len(keys), bool)
    np.not_equal(keys[1:], keys[:-1], out=is_first[1:])
    firsts = np.flatnonzero(is_first)
    counts = np.diff(firsts, append=len(keys)).astype(np.float32)
    rows, columns = np.divmod(keys[firsts], width)
    return csr_array((counts, (rows.astype(np.int32), columns.astype(np.int32))), shape=(width, width))


def _pairs_in(sizes: Ints) -> Ints:
    return sizes.astype(np.int64) * (sizes - 1) // 2
