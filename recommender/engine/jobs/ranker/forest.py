"""XGBoost's trees as plain arrays.

Web workers score with these. Importing XGBoost would cost each of them seconds and some 100 MB.
"""

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from recommender.engine.arrays import Floats, Ints

if TYPE_CHECKING:
    from xgboost import Booster

DEPTH = 4
_LEAVES = 2**DEPTH


@dataclass(frozen=True)
class Forest:
    """Complete trees, their forks numbered level by level. A branch that ends early gives its value to all below it."""

    features: Ints  # (forks, trees)
    thresholds: Floats  # (forks, trees): a value below it goes left
    leaves: Floats  # (trees, leaves)

    @classmethod
    def of(cls, booster: "Booster") -> "Forest":
        trees = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]["model"]["trees"]
        features, values = [], []
        for tree in trees:
            nodes = [0]
            for fork in range(_LEAVES - 1):
                node = nodes[fork]
                left, right = tree["left_children"][node], tree["right_children"][node]
                nodes += [node, node] if left < 0 else [left, right]
            features.append([tree["split_indices"][node] for node in nodes[: _LEAVES - 1]])
            values.append([tree["split_conditions"][node] for node in nodes])  # for a leaf, its score
        thresholds, leaves = np.split(np.array(values, np.float32), [_LEAVES - 1], axis=1)
        return cls(np.array(features).T.copy(), thresholds.T.copy(), leaves.copy())

    def scores(self, table: Floats) -> Floats:
        """For a table of (features, candidates). Every fork is answered at once, then the answers are followed."""
        right = (table.take(self.features, axis=0) >= self.thresholds[:, :, None]).view(np.uint8)
        reached = np.arange(_LEAVES, dtype=np.uint8)[:, None, None]
        for level in reversed(range(DEPTH)):
            turns = right[2**level - 1 : 2 ** (level + 1) - 1]
            reached = reached[::2] + turns * (reached[1::2] - reached[::2])
        return self.leaves.take(reached[0] + _LEAVES * np.arange(len(self.leaves))[:, None]).sum(axis=0)
