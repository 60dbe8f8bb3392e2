"""What several trades have in common. A skill stands for a trade: the postings that ask for it."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from recommender.engine.arrays import Floats, Ints
from recommender.engine.ragged import gather

_PSEUDOCOUNT = 3.0  # of postings: a trade that has so many counts half
_MEAN_POWER = 0.5  # Lower asks more that a skill be in every trade.
_DOUBT = 0.3  # A few postings prove little breadth, so this much likeness is added, over the root of their number.
_NARROWNESS = 7.0  # how fast a skill loses as its postings' titles grow more alike than the site's


@dataclass(frozen=True)
class Trades:
    by_posting: csr_array  # (postings, skills), in a random order
    by_skill: csr_array  # (skills, postings)
    breadth: Floats  # (skills,) near 1 if unlike jobs ask for it, and near 0 if one kind does

    @classmethod
    def of(cls, postings: csr_array, title_vectors: Floats) -> "Trades":
        """`title_vectors` is (postings, dimensions), of unit rows or of no dimensions."""
        by_skill = postings.T.tocsr()
        counts = np.diff(by_skill.indptr)
        likeness = _mean_cosines(by_skill @ title_vectors, counts) + _DOUBT / np.sqrt(counts + 1)
        usual = _mean_cosines(title_vectors.sum(axis=0, keepdims=True), np.array([len(title_vectors)]))
        return cls(postings, by_skill, np.exp(-_NARROWNESS * np.maximum(likeness - usual, 0)))

    def shares(self, skills: Ints, max_postings: int) -> Floats:
        """(skills,) high for one that most of these skills' trades ask for, as Hand Tools is and Roofing is not.

        It is a power mean of the skill's shares of their postings, which no one trade can carry.
        """
        sums, total = np.zeros(len(self.breadth)), 1.0
        starts = self.by_skill.indptr
        for skill in skills.tolist():
            rows = self.by_skill.indices[starts[skill] : starts[skill + 1]][:max_postings]
            counts = np.bincount(gather(self.by_posting, rows).columns, minlength=len(sums))
            counts[skill] = 0
            weight = len(rows) / (len(rows) + _PSEUDOCOUNT)
            sums += weight * (counts / max(len(rows), 1)) ** _MEAN_POWER
            total += weight
        return (sums / total) ** (1 / _MEAN_POWER)


def _mean_cosines(sums: Floats, counts: Ints) -> Floats:
    """Between the unit vectors of each group, from their sum. A group of one is all alike."""
    counts = counts.astype(np.float32)
    pairs = counts * (counts - 1)
    return np.where(pairs > 0, ((sums**2).sum(axis=1) - counts).clip(0) / np.maximum(pairs, 1), 1)
