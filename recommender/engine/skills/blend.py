"""Learns how to weigh the evidence on this site, from held-out lists that are played through onboarding."""

from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from recommender.engine.arrays import Floats, Mask, top
from recommender.engine.config import setting
from recommender.engine.metrics import score_list
from recommender.engine.skills.evidence import Candidates, Evidence
from recommender.engine.skills.sessions import found_share

_JUDGED_SHARE = 0.2
_BATCH = 2048
_LEARNING_RATE = 0.01


@dataclass(frozen=True)
class BlendConfig:
    held_out: int = setting(1000, "The most lists to learn the blend from. More slows a build.", low=0, high=20_000)
    min_held_out: int = setting(200, "With fewer held-out lists, the fixed weights serve.", low=10, high=20_000)
    rounds: int = setting(3, "How many rounds of suggestions each held-out list is played through.", low=1, high=10)
    round_size: int = setting(10, "How many suggestions such a round shows.", low=1, high=100)
    units: int = setting(32, "The size of the network's hidden layer. More needs more data.", low=1, high=256)
    passes: int = setting(10, "Passes over the examples. More fits closer, and slows a build.", low=1, high=200)
    penalty: float = setting(0.4, "Higher keeps the network simpler.", low=0, high=100)


class Round(NamedTuple):
    features: Floats
    estimate: Floats
    wanted: Mask  # (candidates,) those that the person has
    skill_count: int


@dataclass(frozen=True)
class Network:
    hidden: Floats  # (features, units)
    hidden_bias: Floats  # (units,)
    output: Floats  # (units,)
    output_bias: float

    @classmethod
    def fit(cls, rounds: list[Round], config: BlendConfig) -> "Network":
        from sklearn.neural_network import MLPClassifier
        from sklearn.preprocessing import StandardScaler

        # In single precision, unused weights decay to subnormal numbers, which are very slow.
        scaler = StandardScaler(copy=False)
        features = scaler.fit_transform(np.vstack([one.features for one in rounds], dtype=np.float64))
        wanted = np.concatenate([one.wanted for one in rounds])
        # Without this, people with many skills would outweigh the others.
        weights = np.concatenate([np.full(len(one.wanted), one.skill_count**-0.5) for one in rounds])
        network = MLPClassifier(
            (config.units,),
            alpha=config.penalty,
            batch_size=min(_BATCH, len(wanted)),
            learning_rate_init=_LEARNING_RATE,
            random_state=np.random.RandomState(0),
        )
        passes = []
        for _ in range(config.passes):
            network.partial_fit(features, wanted, sample_weight=weights / weights.mean(), classes=[False, True])
            passes.append([layer.copy() for layer in network.coefs_ + network.intercepts_])
        # The average of the later passes is steadier than the last one.
        hidden, output, hidden_bias, output_bias = (
            np.mean(layer, axis=0) for layer in zip(*passes[len(passes) // 2 :], strict=True)
        )
        hidden /= scaler.scale_[:, None]
        return cls(hidden, hidden_bias - scaler.mean_ @ hidden, output[:, 0], output_bias.item())

    def chances(self, features: Floats) -> Floats:
        return expit(np.maximum(features @ self.hidden + self.hidden_bias, 0) @ self.output + self.output_bias)


@dataclass(frozen=True)
class Blend:
    network: Network | None = None  # None where the fixed weights serve
    learned_ndcg: float | None = None  # both on held-out lists that the network did not learn from
    fixed_ndcg: float | None = None

    @classmethod
    def fit(cls, evidence: Evidence, people: list[list[int]], config: BlendConfig) -> "Blend":
        """`evidence` has not seen these people's lists."""
        judges = int(len(people) * _JUDGED_SHARE)
        judged, taught = _played(evidence, people[:judges], config), _played(evidence, people[judges:], config)
        judged = [one for one in judged if one.wanted.any()]
        if not judged or not any(one.wanted.any() for one in taught):
            return cls()
        network = Network.fit(taught, config)
        learned = fmean(_ndcg(network.chances(one.features), one.wanted, config) for one in judged)
        fixed = fmean(_ndcg(one.estimate, one.wanted, config) for one in judged)
        return cls(network if learned > fixed else None, learned, fixed)

    def chances(self, candidates: Candidates) -> Floats:
        """(candidates,) how likely the person is to have each."""
        return candidates.estimate if self.network is None else self.network.chances(candidates.features)


def _ndcg(scores: Floats, wanted: Mask, config: BlendConfig) -> float:
    shown = top(scores, config.round_size).tolist()
    return score_list(shown, np.flatnonzero(wanted).tolist(), config.round_size).ndcg


def _played(evidence: Evidence, people: list[list[int]], config: BlendConfig) -> list[Round]:
    return [one for skills in people for one in _session(evidence, skills, config)]


def _session(evidence: Evidence, skills: list[int], config: BlendConfig) -> list[Round]:
    rounds = []

    def suggest(picked: list[int], skipped: list[int]) -> list[int]:
        eligible = np.ones(len(evidence.pairs.totals), bool)
        eligible[picked + skipped] = False
        found = evidence.candidates(evidence.answers(np.array(picked), np.array(skipped, np.intp)), eligible)
        if found is None or not len(found.skills):
            return []
        wanted = (found.skills[:, None] == skills).any(axis=1)
        rounds.append(Round(found.features, found.estimate, wanted, len(skills)))
        return found.skills[top(found.estimate, config.round_size)].tolist()

    found_share(suggest, skills, config.rounds)
    return rounds
