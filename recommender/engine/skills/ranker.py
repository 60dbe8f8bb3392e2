"""A pointwise ranker: a multilayer perceptron, trained on simulated onboarding."""

from dataclasses import dataclass
from itertools import chain
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from recommender.engine.arrays import Floats, Mask, top
from recommender.engine.config import setting
from recommender.engine.metrics import score_list
from recommender.engine.skills.holdout import hold_out, simulate_onboarding
from recommender.engine.skills.retriever import SkillRetriever

_VALIDATION_SHARE = 0.2
_STARTS = 2  # Each held-out basket is simulated from this many first skills.
_BATCH_SIZE = 2048
_LEARNING_RATE = 0.01


@dataclass(frozen=True)
class SkillRankerConfig:
    max_hold_out: int = setting(1500, "The most baskets to train on. More slows a build.", low=0, high=20_000)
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


def train_ranker(baskets: csr_array, is_profile: Mask, settings: Any) -> tuple[Mlp | None, dict[str, Any]]:
    """The network if it beats the fixed weights on validation groups, and a report."""
    config = settings.ranker
    sessions = _sessions(baskets, is_profile, settings)
    split, k = int(len(sessions) * _VALIDATION_SHARE), config.round_size
    training = list(chain(*sessions[split:]))
    validation = [group for group in chain(*sessions[:split]) if group.labels.any()]
    if not validation or not any(group.labels.any() for group in training):
        return None, {"learned_ndcg": None, "fixed_ndcg": None}
    network = Mlp.fit(training, config)
    learned = fmean(group.ndcg(network.predict(group.features), k) for group in validation)
    fixed = fmean(group.ndcg(group.estimate, k) for group in validation)
    return network if learned > fixed else None, {"learned_ndcg": learned, "fixed_ndcg": fixed}


def _sessions(baskets: csr_array, is_profile: Mask, settings: Any) -> list[list[Group]]:
    """Of held-out profiles where there are enough, since it is users who will be served."""
    for among in is_profile, True:
        rows, held_out = hold_out(baskets, settings.ranker.max_hold_out, among)
        if len(held_out) >= settings.ranker.min_hold_out:
            retriever = SkillRetriever.fit(baskets[rows], is_profile[rows], settings)
            return [_simulate_starts(retriever, basket, settings.ranker) for basket in held_out]
    return []


def _simulate_starts(retriever: SkillRetriever, basket: list[int], config: SkillRankerConfig) -> list[Group]:
    orders = (basket[start:] + basket[:start] for start in range(_STARTS))
    return [group for order in orders for group in _simulate(retriever, order, config)]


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
