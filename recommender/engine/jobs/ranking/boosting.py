"""Gradient-boosted trees: Newton steps, with splits found in histograms (Chen and Guestrin, 2016).

XGBoost and LightGBM do not load on a Mac without Homebrew's OpenMP, and scikit-learn's boosting takes no listwise loss.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from recommender.engine.arrays import Floats, Ints, Mask

DEPTH = 4
_LEAVES = 2**DEPTH
_BINS = 32
_BINNED_ROWS = 5000  # Finding the bins' edges in every row would take longer than growing the trees.
_MIN_GAIN = 1e-6


@dataclass(frozen=True)
class BoostingConfig:
    trees: int
    rate: float
    feature_share: float = 0.25  # Each tree sees this share of the features. Less is quicker, and varies the trees.
    sampled_rows: int = 16_000  # About how many rows choose a tree's splits. More is slower, and less noisy.
    min_hessian: float = 3.0  # The least that each side of a split holds. More keeps a split from fitting a few rows.
    l2_penalty: float = 20.0  # More shrinks the leaves that little evidence supports.


@dataclass(frozen=True)
class Forest:
    """Complete trees as arrays, their splits numbered level by level."""

    features: Ints  # (splits, trees)
    thresholds: Floats  # (splits, trees): a value below it goes left
    leaves: Floats  # (trees, leaves)

    def scores(self, table: Floats) -> Floats:
        """For a table of (features, rows). Every split is tested at once."""
        reached = _follow(table.take(self.features, axis=0) >= self.thresholds[:, :, None])
        offsets = _LEAVES * np.arange(len(self.leaves))[:, None]
        return self.leaves.take(reached + offsets).sum(axis=0)


def _follow(goes_right: Mask) -> Ints:
    """From the tests at (splits, trees, rows), the leaves reached: (trees, rows)."""
    right = goes_right.view(np.uint8)
    reached = np.arange(_LEAVES, dtype=np.uint8)[:, None, None]
    for level in reversed(range(DEPTH)):
        turns = right[2**level - 1 : 2 ** (level + 1) - 1]
        reached = reached[::2] + turns * (reached[1::2] - reached[::2])
    return reached[0]


class _Splits(NamedTuple):
    """A complete tree's splits, level by level. A row whose bin is above the cut goes right."""

    features: Ints
    cuts: Ints


def boost(table: Floats, derivatives: Callable[[Floats], tuple[Floats, Floats]], config: BoostingConfig) -> Forest:
    """Fits a table of (rows, features). `derivatives` gives the loss's gradient and Hessian at each row's score."""
    rng = np.random.default_rng(0)
    edges, bins = _binned(table)
    feature_count = max(1, int(config.feature_share * len(bins)))
    scores = np.zeros(len(table), np.float32)
    features, thresholds, leaves = [], [], []
    for _ in range(config.trees):
        gradients, hessians = derivatives(scores)
        seen = rng.choice(len(bins), feature_count, replace=False)
        rows, weights = _sample(gradients, hessians, config.sampled_rows, rng)
        sampled = bins[seen].take(rows, axis=1)
        splits = _grow(sampled, gradients[rows] * weights, hessians[rows] * weights, config)
        chosen = seen[splits.features]
        goes_right = bins[chosen] > splits.cuts.astype(np.uint8)[:, None]
        reached = _follow(goes_right[:, None])[0].astype(np.intp)
        gradient_sums = np.bincount(reached, gradients, _LEAVES)
        hessian_sums = np.bincount(reached, hessians, _LEAVES)
        values = (-config.rate * gradient_sums / (hessian_sums + config.l2_penalty)).astype(np.float32)
        scores += values.take(reached)
        features.append(chosen)
        thresholds.append(edges[chosen, splits.cuts])
        leaves.append(values)
    return Forest(np.stack(features, axis=1), np.stack(thresholds, axis=1), np.stack(leaves))


def _binned(table: Floats) -> tuple[Floats, Ints]:
    """The value at which each bin ends, (features, bins), and each value's bin, (features, rows)."""
    edges = np.full((table.shape[1], _BINS), np.inf, np.float32)
    bins = np.zeros(table.shape[::-1], np.uint8)
    for feature, strided in enumerate(table.T):
        values = strided.copy()
        found = _edges(values[:: len(values) // _BINNED_ROWS + 1])
        edges[feature, : len(found)] = found
        for edge in found:  # For so few edges, this is quicker than a binary search.
            bins[feature] += values >= edge
    return edges, bins


def _edges(values: Floats) -> Floats:
    """Every value but the least if they are few, or else their quantiles, with no one value taking many bins."""
    distinct, counts = np.unique(values, return_counts=True)
    distinct, counts = distinct[1:], counts[1:]
    if len(distinct) < _BINS:
        return distinct
    ends = np.minimum(counts, counts.sum() // (_BINS - 1)).cumsum()
    quantiles = np.arange(_BINS - 1) * ends[-1] // (_BINS - 1)
    return np.unique(distinct[ends.searchsorted(quantiles, "right")])


def _sample(gradients: Floats, hessians: Floats, count: int, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """Rows drawn by the size of their derivatives, and the weights that keep sums over them unbiased.

    Most rows are plain negatives and add next to nothing to a histogram (Ibragimov and Gusev, 2019).
    """
    if len(gradients) <= count:
        return np.arange(len(gradients)), np.ones(len(gradients))
    sizes = np.maximum(np.abs(gradients), hessians)
    chances = np.minimum(sizes * (count / sizes.sum()), 1)
    rows = (rng.random(len(chances), np.float32) < chances).nonzero()[0]
    return rows, 1 / chances[rows].astype(np.float64)


def _grow(bins: Ints, gradients: Floats, hessians: Floats, config: BoostingConfig) -> _Splits:
    """For bins of (features, rows)."""
    nodes = np.zeros(bins.shape[1], np.intp)
    levels = []
    for level in range(DEPTH):
        cells = nodes * _BINS
        histograms = np.empty((2, len(bins), 2**level * _BINS))
        for feature, feature_bins in enumerate(bins):
            keys = cells + feature_bins
            histograms[0, feature] = np.bincount(keys, gradients, 2**level * _BINS)
            histograms[1, feature] = np.bincount(keys, hessians, 2**level * _BINS)
        by_node = histograms.reshape(2, len(bins), 2**level, _BINS).swapaxes(1, 2)
        splits = _best_splits(by_node, config)
        values = bins[splits.features[nodes], np.arange(len(nodes))]
        nodes = 2 * nodes + (values > splits.cuts[nodes])
        levels.append(splits)
    return _Splits(*(np.concatenate(part) for part in zip(*levels, strict=True)))


def _best_splits(histograms: Floats, config: BoostingConfig) -> _Splits:
    """For gradients and Hessians summed by (nodes, features, bins). A node that no split helps sends all rows left."""

    def gain(sums: Floats) -> Floats:
        return sums[0] ** 2 / (sums[1] + config.l2_penalty)

    left = histograms.cumsum(axis=-1)
    whole = left[..., -1:]
    right = whole - left
    allowed = np.minimum(left[1], right[1]) >= config.min_hessian
    gains = np.where(allowed, gain(left) + gain(right) - gain(whole), 0).reshape(left.shape[1], -1)
    features, cuts = np.divmod(gains.argmax(axis=1), _BINS)
    return _Splits(features, np.where(gains.max(axis=1) > _MIN_GAIN, cuts, _BINS - 1))
