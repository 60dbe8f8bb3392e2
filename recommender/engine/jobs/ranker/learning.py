"""Learns to order a list: a linear model and boosted trees, both trained on the softmax of each list's scores."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from recommender.engine.arrays import Floats, Mask
from recommender.engine.config import setting
from recommender.engine.jobs.ranker.boosting import BoostingConfig, boost
from recommender.engine.jobs.ranker.forest import Forest
from recommender.engine.jobs.ranker.weights import FIXED_WEIGHTS

_STEPS = 40
_LEAST_SPREAD = 0.1  # keeps a feature that seldom varies from getting a wild weight


@dataclass(frozen=True)
class LearningConfig:
    caution: float = setting(15.0, "How firmly the linear weights are held to the fixed ones.", low=0.01, high=10**6)
    trees: int = setting(100, "How many trees are grown. More slows builds and lists.", low=1, high=2000)
    rate: float = setting(0.13, "How far each tree moves the scores.", low=0.001, high=1)


class Example(NamedTuple):
    """Some of one list's candidates."""

    table: Floats  # (candidates, features)
    wanted: Mask
    stands_for: Floats  # how many candidates each was sampled from


@dataclass(frozen=True)
class Scorer:
    weights: Floats
    forest: Forest | None = None

    @classmethod
    def fit(cls, examples: Sequence[Example], config: LearningConfig) -> "Scorer":
        """The mean of two models that each correct the fixed weights."""
        lists = _Lists(examples)
        forest = _trees(lists, config)
        return cls((FIXED_WEIGHTS + _linear(lists, config)) / 2, replace(forest, leaves=forest.leaves / 2))

    def scores(self, table: Floats) -> Floats:
        """For a table of (features, candidates)."""
        return self.weights @ table + (self.forest.scores(table) if self.forest else 0)


FIXED = Scorer(FIXED_WEIGHTS)


class _Lists:
    """Examples laid end to end, with the loss that both learners lower."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self.table, wanted, stands_for = (
            np.concatenate(part, dtype=np.float32) for part in zip(*examples, strict=True)
        )
        self._sizes = np.array([len(example.wanted) for example in examples])
        self._starts = self._sizes.cumsum() - self._sizes
        self.target = wanted / self._by_list(np.add, wanted)
        self._base = self.table @ FIXED_WEIGHTS + np.log(stands_for)

    def _by_list(self, combine: np.ufunc, values: Floats) -> Floats:
        return combine.reduceat(values, self._starts).repeat(self._sizes, axis=0)

    def chances(self, corrections: Floats) -> Floats:
        scores = self._base + corrections
        odds = np.exp(scores - self._by_list(np.maximum, scores)) + 1e-12
        return odds / self._by_list(np.add, odds)

    def centred(self) -> Floats:
        """Each feature less its list's mean, which is all that can change the order."""
        counts = self._by_list(np.add, np.ones_like(self.target))
        return np.subtract(self.table, self._by_list(np.add, self.table) / counts[:, None])


def _linear(lists: _Lists, config: LearningConfig) -> Floats:
    from scipy.optimize import minimize

    table = lists.centred()
    spread = table.std(axis=0) + _LEAST_SPREAD
    table /= spread

    def loss(change: Floats) -> tuple[float, Floats]:
        chances = lists.chances(table @ change.astype(np.float32))
        surprise, restraint = -np.sum(lists.target * np.log(chances), dtype=np.float64), config.caution * change
        return float(surprise + restraint @ change / 2), (chances - lists.target) @ table + restraint

    best = minimize(loss, np.zeros(len(spread)), jac=True, method="L-BFGS-B", options={"maxiter": _STEPS})
    return (FIXED_WEIGHTS + best.x / spread).astype(np.float32)


def _trees(lists: _Lists, config: LearningConfig) -> Forest:
    def derivatives(corrections: Floats) -> tuple[Floats, Floats]:
        chances = lists.chances(corrections)
        return chances - lists.target, np.maximum(chances * (1 - chances), 1e-6)

    return boost(lists.table, derivatives, BoostingConfig(config.trees, config.rate))
