"""How good a ranked list was, and how sure an average of such scores is."""

import math
from collections.abc import Collection, Hashable, Iterable, Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

CONFIDENCE = 0.95
_Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float


class ListScore(NamedTuple):
    precision: float
    recall: float
    ndcg: float
    hit_rate: float


def score_list(ranked: Iterable[Hashable], wanted: Collection[Hashable], k: int = 10) -> ListScore:
    """Scores the first `k` distinct items against at least one wanted item. An empty list scores 0."""
    places = [place for place, item in enumerate(list(dict.fromkeys(ranked))[:k]) if item in wanted]
    ideal = _gain(range(min(k, len(wanted))))
    return ListScore(len(places) / k, len(places) / len(wanted), _gain(places) / ideal, float(bool(places)))


def _gain(places: Iterable[int]) -> float:
    return sum(1 / math.log2(place + 2) for place in places)


def standard_error(values: Sequence[float]) -> float:
    """Of the mean. Infinite for fewer than two values."""
    return float(np.std(values, ddof=1)) / math.sqrt(len(values)) if len(values) > 1 else math.inf


def estimate(values: Sequence[float]) -> Estimate:
    """The mean of scores from 0 to 1, with a 95% interval.

    It is Wilson's interval with the sample's variance, which keeps a width when all scores are equal.
    """
    count = len(values)
    if not count:
        return Estimate(0.0, 0.0, 1.0)
    mean, doubt = float(np.mean(values)), _Z**2 / count
    centre = (mean + doubt / 2) / (1 + doubt)
    reach = math.sqrt(doubt * float(np.var(values)) + doubt**2 / 4) / (1 + doubt)
    return Estimate(mean, min(mean, max(0.0, centre - reach)), max(mean, min(1.0, centre + reach)))


def summarise(scores: Sequence[ListScore]) -> dict[str, Estimate]:
    """Each measure's mean and interval over all tested people, by its name."""
    return {name: estimate([score[place] for score in scores]) for place, name in enumerate(ListScore._fields)}


def clearly_worse(scores: Sequence[float], yardstick: Sequence[float]) -> bool:
    """Whether the whole 95% interval of the paired differences lies below zero."""
    differences = [score - other for score, other in zip(scores, yardstick, strict=True)]
    return len(differences) > 1 and float(np.mean(differences)) + _Z * standard_error(differences) < 0
