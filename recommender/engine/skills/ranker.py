"""A pointwise ranker: a multilayer perceptron, trained on simulated onboarding."""

from dataclasses import dataclass
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit

from recommender.engine.arrays import Floats, Mask, top
from recommender.engine.config import setting
from recommender.engine.metrics import score_list
from recommender.engine.skills.holdout import simulate_onboarding
from recommender.engine.skills.retriever import SkillRetriever

_VALIDATION_SHARE = 0.2
_BATCH_SIZE = 2048
_LEARNING_RATE = 0.01


@dataclass(frozen=True)
class SkillRankerConfig:
    max_hold_out: int = setting(1000, "The most baskets to train on. More slows a build.", low=0, high=20_000)
    min_hold_out: int = setting(200, "With fewer held-out baskets, the fixed weights serve.", low=10, high=20_000)
    rounds: int = setting(3, "The rounds of suggestions simulated for each held-out basket.", low=1, high=10)
    round_size: int = setting(10, "How many suggestions such a round shows.", low=1, high=100)
    hidden_units: int = setting(32, "The size of the hidden layer. More needs more data.", low=1, high=256)
    epochs: int = setting(10, "Passes over the examples. More fits closer, and slows a build.", low=1, high=200)
    l2_penalty: float = setting(0.4, "Higher keeps the network simpler.", low=0, high=100)


class Group(NamedTuple):
    """The candidates of one simulated round."""

    features: Floats  # (candidates, features)
    estimate: Floats  # (candidates,)
    labels: Mask  # (candidates,) those that the user has
    weight: float  # or users with many skills would outweigh the others

    def ndcg(self, scores: Floats, k: int) -> float:
        relevant = np.flatnonzero(self.labels).tolist()
        return score_list(top(scores, k).tolist(), relevant, k).ndcg


@dataclass(frozen=True)
class Mlp:
    hidden: Floats  # (features, units)
    hidden_bias: Floats  # (units,)
    output: Floats  # (units,)
    output_bias: float

    @classmethod
    def fit(cls, groups: list[Group], config: SkillRankerConfig) -> "Mlp":
        """Adam on log loss, with the later epochs' weights averaged (Polyak averaging)."""
        from sklearn.neural_network import MLPClassifier
        from sklearn.preprocessing import StandardScaler

        # In single precision, unused weights decay to subnormals, which are very slow.
        features = np.vstack([group.features for group in groups], dtype=np.float64)
        scaler = StandardScaler(copy=False)
        features = scaler.fit_transform(features)
        labels = np.concatenate([group.labels for group in groups])
        weights = np.concatenate([np.full(len(group.labels), group.weight) for group in groups])
        weights /= weights.mean()
        network = MLPClassifier(
            (config.hidden_units,),
            alpha=config.l2_penalty,
            batch_size=min(_BATCH_SIZE, len(labels)),
            learning_rate_init=_LEARNING_RATE,
            random_state=np.random.RandomState(0),
        )
        epochs = []
        for _ in range(config.epochs):
            network.partial_fit(features, labels, weights, classes=[False, True])
            epochs.append([layer.copy() for layer in network.coefs_ + network.intercepts_])
        layers = zip(*epochs[len(epochs) // 2 :], strict=True)
        hidden, output, bias, output_bias = (np.mean(layer, axis=0) for layer in layers)
        hidden /= scaler.scale_[:, None]
        return cls(hidden, bias - scaler.mean_ @ hidden, output[:, 0], output_bias.item())

    def predict(self, features: Floats) -> Floats:
        """(candidates,) the probability that the user has each."""
        activations = np.maximum(features @ self.hidden + self.hidden_bias, 0)
        return expit(activations @ self.output + self.output_bias)


@dataclass(frozen=True)
class SkillRanker:
    network: Mlp | None = None  # None where the fixed weights serve
    learned_ndcg: float | None = None  # both on the validation groups
    fixed_ndcg: float | None = None

    @classmethod
    def fit(cls, retriever: SkillRetriever, baskets: list[list[int]], config: SkillRankerConfig) -> "SkillRanker":
        """The retriever has not seen these baskets."""
        split, k = int(len(baskets) * _VALIDATION_SHARE), config.round_size
        sessions = [_simulate(retriever, basket, config) for basket in baskets]
        training = [group for groups in sessions[split:] for group in groups]
        validation = [group for groups in sessions[:split] for group in groups if group.labels.any()]
        if not validation or not any(group.labels.any() for group in training):
            return cls()
        network = Mlp.fit(training, config)
        learned = fmean(group.ndcg(network.predict(group.features), k) for group in validation)
        fixed = fmean(group.ndcg(group.estimate, k) for group in validation)
        return cls(network if learned > fixed else None, learned, fixed)

    @property
    def report(self) -> dict[str, Any]:
        weights = "learned" if self.network else "fixed"
        return {"weights": weights, "learned_ndcg": self.learned_ndcg, "fixed_ndcg": self.fixed_ndcg}


def _simulate(retriever: SkillRetriever, basket: list[int], config: SkillRankerConfig) -> list[Group]:
    groups = []

    def suggest(picked: list[int], skipped: list[int]) -> list[int]:
        eligible = np.ones(len(retriever.pairs.frequency), bool)
        eligible[picked + skipped] = False
        picks, skips = (retriever.usable(np.array(some, np.intp)) for some in (picked, skipped))
        found = retriever.retrieve(picks, skips, eligible)
        if found is None or not len(found.skills):
            return []
        labels = (found.skills[:, None] == basket).any(axis=1)
        groups.append(Group(found.features, found.estimate, labels, len(basket) ** -0.5))
        return found.skills[top(found.estimate, config.round_size)].tolist()

    simulate_onboarding(suggest, basket, config.rounds)
    return groups
