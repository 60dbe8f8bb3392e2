"""Ranking metrics at k, and confidence intervals for their means."""

import math
from collections.abc import Collection, Hashable, Iterable, Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

_Z = NormalDist().inv_cdf(0.975)  # for two-sided 95% intervals


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float


class ListScore(NamedTuple):
    precision: float
    recall: float
    ndcg: float
    hit_rate: float


def score_list(ranked: Iterable[Hashable], relevant: Collection[Hashable], k: int = 10) -> ListScore:
    """Scores the first `k` distinct items against at least one relevant item. An empty list scores 0."""
    ranks = [rank for rank, item in enumerate(list(dict.fromkeys(ranked))[:k]) if item in relevant]
    ideal = _dcg(range(min(k, len(relevant))))
    return ListScore(len(ranks) / k, len(ranks) / len(relevant), _dcg(ranks) / ideal, float(bool(ranks)))


def _dcg(ranks: Iterable[int]) -> float:
    return sum(1 / math.log2(rank + 2) for rank in ranks)


def estimate(values: Sequence[float]) -> Estimate:
    """The mean of scores from 0 to 1, with a 95% interval.

    It is the Wilson score interval with the sample's variance, which keeps a width when all scores are equal.
    """
    count = len(values)
    if not count:
        return Estimate(0.0, 0.0, 1.0)
    mean, shrinkage = float(np.mean(values)), _Z**2 / count
    centre = (mean + shrinkage / 2) / (1 + shrinkage)
    margin = math.sqrt(shrinkage * float(np.var(values)) + shrinkage**2 / 4) / (1 + shrinkage)
    return Estimate(mean, min(mean, max(0.0, centre - margin)), max(mean, min(1.0, centre + margin)))


def summarise(scores: Sequence[ListScore]) -> dict[str, Estimate]:
    """Each metric's mean and interval over all users, by its name."""
    return {name: estimate([score[column] for score in scores]) for column, name in enumerate(ListScore._fields)}


def clearly_worse(scores: Sequence[float], baseline: Sequence[float]) -> bool:
    """A paired z-test: whether the whole 95% interval of the differences lies below zero."""
    differences = [score - other for score, other in zip(scores, baseline, strict=True)]
    if len(differences) < 2:
        return False
    standard_error = np.std(differences, ddof=1) / math.sqrt(len(differences))
    return bool(np.mean(differences) + _Z * standard_error < 0)
