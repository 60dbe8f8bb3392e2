"""Learns to order a list: a linear model and boosted trees, both trained on the softmax of each list's scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from recommender.engine.arrays import Floats, Ints, Mask
from recommender.engine.config import setting
from recommender.engine.jobs.weights import FIXED_WEIGHTS

if TYPE_CHECKING:
    from xgboost import Booster

_STEPS = 40
_LEAST_SPREAD = 0.02
_BINS, _BINNED_ROWS = 32, 5000
_TREE_SHAPE = {"max_depth": 4, "colsample_bytree": 0.25, "min_child_weight": 3, "reg_lambda": 20}


@dataclass(frozen=True)
class LearningConfig:
    caution: float = setting(30.0, "How firmly the linear weights are held to the fixed ones.", low=0.01, high=10**6)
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
    trees: Ints | None = None  # XGBoost's own UBJSON

    @classmethod
    def fit(cls, examples: Sequence[Example], config: LearningConfig) -> "Scorer":
        lists = _Lists(examples)
        return cls((FIXED_WEIGHTS + _linear(lists, config)) / 2, _trees(lists, config))

    def scores(self, table: Floats) -> Floats:
        """For a table of (candidates, features)."""
        linear = table @ self.weights
        if self.trees is None:
            return linear
        return linear + self._booster.inplace_predict(np.ascontiguousarray(table), validate_features=False) / 2

    @cached_property
    def _booster(self) -> "Booster":
        from xgboost import Booster

        return Booster({"nthread": 1}, model_file=bytearray(np.asarray(self.trees)))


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
        return self.table - self._by_list(np.add, self.table) / self._sizes.repeat(self._sizes)[:, None].astype(
            np.float32
        )


def _linear(lists: _Lists, config: LearningConfig) -> Floats:
    from scipy.optimize import minimize

    table = lists.centred()
    spread = table.std(axis=0) + _LEAST_SPREAD
    table /= spread

    def loss(change: Floats) -> tuple[float, Floats]:
        chances = lists.chances(table @ change.astype(np.float32))
        surprise = -np.sum(lists.target * np.log(chances), dtype=np.float64)
        return surprise + config.caution / 2 * change @ change, (
            chances - lists.target
        ) @ table + config.caution * change

    best = minimize(loss, np.zeros(len(spread)), jac=True, method="L-BFGS-B", options={"maxiter": _STEPS})
    return (FIXED_WEIGHTS + best.x / spread).astype(np.float32)


def _trees(lists: _Lists, config: LearningConfig) -> Ints:
    import xgboost

    def slopes(corrections: Floats, _data: object) -> tuple[Floats, Floats]:
        chances = lists.chances(corrections)
        return chances - lists.target, np.maximum(chances * (1 - chances), 1e-6)

    # Finding the bins' edges in every row would take longer than growing the trees.
    sample = xgboost.QuantileDMatrix(lists.table[:: len(lists.table) // _BINNED_ROWS + 1], max_bin=_BINS)
    data = xgboost.QuantileDMatrix(lists.table, max_bin=_BINS, ref=sample)
    options = {**_TREE_SHAPE, "eta": config.rate, "max_bin": _BINS, "base_score": 0, "nthread": 1}
    return np.frombuffer(xgboost.train(options, data, config.trees, obj=slopes).save_raw("ubj"), np.uint8)
