"""Plays a held-out list through onboarding: one skill is given, and each round's hits are picked."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.sparse import csr_array

from recommender.engine.arrays import Ints, Mask

Suggest = Callable[[list[int], list[int]], Sequence[int]]
_HELD_OUT_SHARE = 0.2
_FEWEST_SKILLS = 3


def hold_out(lists: csr_array, most: int, among: Mask | bool = True) -> tuple[Ints, list[list[int]]]:
    """The rows to learn from, and the skills of up to `most` of the others, each list in a random order."""
    rng = np.random.default_rng(0)
    long_enough = np.flatnonzero((np.diff(lists.indptr) >= _FEWEST_SKILLS) & among)
    held = rng.permutation(long_enough)[: min(most, int(len(long_enough) * _HELD_OUT_SHARE))]
    people = [rng.permutation(lists.indices[lists.indptr[row] : lists.indptr[row + 1]]).tolist() for row in held]
    return np.delete(np.arange(lists.shape[0]), held), people


def found_share(suggest: Suggest, skills: list[int], rounds: int) -> float:
    """The share of the other skills that the rounds find, starting from the first."""
    picked: list[int] = skills[:1]
    skipped: list[int] = []
    for _ in range(rounds):
        for skill in suggest(picked, skipped):
            (picked if skill in skills else skipped).append(skill)
    return (len(picked) - 1) / (len(skills) - 1)
