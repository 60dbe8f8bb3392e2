"""Samples and hold-outs of baskets, and a simulated user who is asked about them."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.sparse import csr_array

from recommender.engine.arrays import Ints, Mask, top

Suggest = Callable[[list[int], list[int]], Sequence[int]]  # from picks and skips
_HOLD_OUT_SHARE = 0.2
_MIN_SKILLS = 3


def sample(baskets: csr_array, limit: int) -> Ints:
    """Up to `limit` of the rows that have a skill, shuffled.

    Half are random. The others are each skill's first, so that rare skills keep some.
    """
    rows = np.random.default_rng(0).permutation(np.flatnonzero(np.diff(baskets.indptr)))
    if len(rows) <= limit:
        return rows
    by_skill = baskets[rows].tocsc()
    starts = by_skill.indptr[:-1].repeat(np.diff(by_skill.indptr))
    rank_in_skill = np.arange(by_skill.nnz, dtype=np.int32) - starts
    best_rank = np.full(len(rows), len(rows), rank_in_skill.dtype)
    np.minimum.at(best_rank, by_skill.indices, rank_in_skill)
    best_rank[: limit // 2] = -1
    return rows[np.sort(top(-best_rank.astype(np.float32), limit))]


def distinct_rows(baskets: csr_array) -> Ints:
    """The first row with each set of skills, ascending, by additive Zobrist hashing."""
    codes = np.random.default_rng(0).integers(2**63, size=baskets.shape[1], dtype=np.uint64)
    return np.sort(np.unique(baskets.astype(np.uint64) @ codes, return_index=True)[1])


def hold_out(baskets: csr_array, limit: int, among: Mask | bool = True) -> tuple[Ints, list[list[int]]]:
    """The rows to train on, and the shuffled skills of up to `limit` of the others."""
    rng, starts = np.random.default_rng(0), baskets.indptr
    eligible = np.flatnonzero((np.diff(starts) >= _MIN_SKILLS) & among)
    rows = rng.permutation(eligible)[: min(limit, int(len(eligible) * _HOLD_OUT_SHARE))]
    skills = (baskets.indices[starts[row] : starts[row + 1]] for row in rows)
    held_out = [rng.permutation(basket).tolist() for basket in skills]
    return np.delete(np.arange(baskets.shape[0]), rows), held_out


def simulate_onboarding(suggest: Suggest, basket: list[int], rounds: int) -> float:
    """Starts from the first skill, picks hits and skips misses. Returns the recall."""
    picked: list[int] = basket[:1]
    skipped: list[int] = []
    for _ in range(rounds):
        for skill in suggest(picked, skipped):
            (picked if skill in basket else skipped).append(skill)
    return (len(picked) - 1) / (len(basket) - 1)
