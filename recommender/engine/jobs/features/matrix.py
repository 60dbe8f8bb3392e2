"""Features with their names. A block of features is a small matrix of its own."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from recommender.engine.arrays import Floats
from recommender.engine.jobs.index.terms import FIELDS


class FeatureMatrix(NamedTuple):
    """A name begins with the evidence that it stands for, by which a reason is traced."""

    names: tuple[str, ...]
    values: Floats  # (names, candidates)

    def of(self, name: str) -> Floats:
        return self.values[self.names.index(name)]


@cache
def formatted(pattern: str, keys: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(map(pattern.format, keys))


def block(pattern: str, /, **features: ArrayLike) -> FeatureMatrix:
    """Each keyword takes the place of the pattern's `{}` in its feature's name."""
    values = np.array(list(features.values()), np.float32)
    return FeatureMatrix(formatted(pattern, tuple(features)), values)


def by_field(pattern: str, values: Floats) -> FeatureMatrix:
    return FeatureMatrix(formatted(pattern, FIELDS), values)


def stack(*blocks: FeatureMatrix) -> FeatureMatrix:
    names, values = zip(*blocks, strict=True)
    return FeatureMatrix(sum(names, ()), np.concatenate(values, dtype=np.float32))
