"""Boosted trees as plain arrays, which score a list in a few array operations."""

from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Floats, Ints, Mask

DEPTH = 4
_LEAVES = 2**DEPTH


@dataclass(frozen=True)
class Forest:
    """Complete trees, their forks numbered level by level."""

    features: Ints  # (forks, trees)
    thresholds: Floats  # (forks, trees): a value below it goes left
    leaves: Floats  # (trees, leaves)

    def scores(self, table: Floats) -> Floats:
        """For a table of (features, candidates). Every fork is answered at once, then the answers are followed."""
        reached = follow(table.take(self.features, axis=0) >= self.thresholds[:, :, None])
        return self.leaves.take(reached + _LEAVES * np.arange(len(self.leaves))[:, None]).sum(axis=0)


def follow(goes_right: Mask) -> Ints:
    """From the answers at (forks, trees, candidates), the leaves that are reached: (trees, candidates)."""
    right = goes_right.view(np.uint8)
    reached = np.arange(_LEAVES, dtype=np.uint8)[:, None, None]
    for level in reversed(range(DEPTH)):
        turns = right[2**level - 1 : 2 ** (level + 1) - 1]
        reached = reached[::2] + turns * (reached[1::2] - reached[::2])
    return reached[0]
