"""Weighted draws, many at a time."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from recommender.engine.arrays import Floats, Ints


def draw(rng: Generator, weights: ArrayLike, count: int) -> Ints:
    """`count` positions among `weights`, each as likely as its weight."""
    shares = np.asarray(weights, np.float64)
    return rng.choice(len(shares), count, p=shares / shares.sum()).astype(np.int32)


def draw_within(rng: Generator, weights: Sequence[ArrayLike], groups: Ints) -> Ints:
    """For each entry of `groups`, a position among that group's own weights."""
    drawn = np.empty(len(groups), np.int32)
    for group, group_weights in enumerate(weights):
        members = np.flatnonzero(groups == group)
        drawn[members] = draw(rng, group_weights, len(members))
    return drawn


def zipf_weights(count: int) -> Floats:
    """Zipf's weights, with a flattened head so that the first item does not swamp the rest."""
    return 1 / (np.arange(count) + 3.0)
