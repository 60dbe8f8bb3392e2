"""Learning to rank by the listwise softmax loss (ListNet), from the fixed weights."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from recommender.engine.arrays import Floats
from recommender.engine.config import setting
from recommender.engine.jobs.ranking.boosting import BoostingConfig, boost
from recommender.engine.jobs.ranking.scorer import FIXED, Scorer

_ITERATIONS = 40
_MIN_SCALE = 0.1  # keeps a feature that seldom varies from getting a wild weight


@dataclass(frozen=True)
class LearningConfig:
    l2_penalty: float = setting(15.0, "How firmly the linear weights are held to the fixed ones.", low=0.01, high=10**6)
    trees: int = setting(100, "How many trees are grown. More slows builds and lists.", low=1, high=2000)
    rate: float = setting(0.13, "How far each tree moves the scores.", low=0.001, high=1)


class TrainingGroup(NamedTuple):
    """A sample of one list's candidates."""

    features: Floats  # (candidates, features)
    label_times: Floats  # when the user interacted with each; infinity for a negative
    sample_weights: Floats  # how many candidates each stands for


def fit_scorer(groups: Sequence[TrainingGroup], names: tuple[str, ...], config: LearningConfig) -> Scorer:
    """The mean of a linear model and boosted trees, each a correction to the fixed weights."""
    fixed = FIXED.weights_for(names)
    loss = _SoftmaxLoss(groups, fixed)
    forest = boost(loss.features, loss.derivatives, BoostingConfig(config.trees, config.rate))
    linear = (fixed + _linear_correction(loss, config.l2_penalty)).astype(np.float32)
    weights = dict(zip(names, ((fixed + linear) / 2).tolist(), strict=True))
    return Scorer(weights, replace(forest, leaves=forest.leaves / 2))


class _SoftmaxLoss:
    """Over groups that are laid end to end."""

    def __init__(self, groups: Sequence[TrainingGroup], fixed: Floats) -> None:
        features, label_times, sample_weights = zip(*groups, strict=True)
        self.features = np.concatenate(features, dtype=np.float32)
        self._sizes = np.array(list(map(len, features)))
        self._starts = self._sizes.cumsum() - self._sizes
        labels = np.isfinite(np.concatenate(label_times)).astype(np.float32)
        self.targets = labels / self._by_group(np.add, labels)
        log_q_correction = np.log(np.concatenate(sample_weights, dtype=np.float32))
        self._base_scores = self.features @ fixed + log_q_correction

    def _by_group(self, combine: np.ufunc, values: Floats) -> Floats:
        return combine.reduceat(values, self._starts).repeat(self._sizes, axis=0)

    def probabilities(self, corrections: Floats) -> Floats:
        scores = self._base_scores + corrections
        odds = np.exp(scores - self._by_group(np.maximum, scores)) + 1e-12
        return odds / self._by_group(np.add, odds)

    def derivatives(self, corrections: Floats) -> tuple[Floats, Floats]:
        """The gradients, and the Hessian's diagonal."""
        predicted = self.probabilities(corrections)
        return predicted - self.targets, np.maximum(predicted * (1 - predicted), 1e-6)

    def centred_features(self) -> Floats:
        """Each less its group's mean, which is all that can change the order."""
        counts = self._by_group(np.add, np.ones_like(self.targets))
        return self.features - self._by_group(np.add, self.features) / counts[:, None]


def _linear_correction(loss: _SoftmaxLoss, l2_penalty: float) -> Floats:
    """By L-BFGS, on standardised features."""
    from scipy.optimize import minimize

    features = loss.centred_features()
    scale = features.std(axis=0) + _MIN_SCALE
    features /= scale

    def objective(weights: Floats) -> tuple[float, Floats]:
        predicted = loss.probabilities(features @ weights.astype(np.float32))
        log_loss = -np.sum(loss.targets * np.log(predicted), dtype=np.float64)
        penalties = l2_penalty * weights
        gradients = (predicted - loss.targets) @ features + penalties
        return float(log_loss + penalties @ weights / 2), gradients

    start, options = np.zeros(len(scale)), {"maxiter": _ITERATIONS}
    return minimize(objective, start, jac=True, method="L-BFGS-B", options=options).x / scale
