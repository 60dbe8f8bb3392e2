"""Candidate skills and their feature matrix, given a user's picks and skips.

Two estimates lead, each a Gaussian conditioned on that feedback (ridge regression).
The global one covers all baskets, and suits a short, dense vocabulary. The local one
covers the nearest neighbours, and suits a long-tailed one.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from recommender.engine.arrays import Floats, Ints, Mask, top
from recommender.engine.config import setting
from recommender.engine.skills.neighbours import BasketIndex, NeighboursConfig
from recommender.engine.skills.pairs import PairCounts

# Both only shape the inputs of the ranker, which is fitted to whatever they give.
_SHARPNESS_FACTORS = (1, 0.3, 2.5)
_LOG_FLOOR = 1e-3


@dataclass(frozen=True)
class RetrieverConfig:
    candidates: int = setting(80, "How many skills are ranked in full. More is slower.", low=10, high=2000)
    pseudo_picks: int = setting(10, "How many top candidates also count as picks. More is slower.", low=1, high=100)
    max_feedback: int = setting(40, "How many picks, and how many skips, are used. More is slower.", low=1, high=500)
    ridge: float = setting(10.0, "Higher trusts the site-wide pattern of a rare skill less.", low=0.1, high=10_000)
    smoothing: float = setting(3.0, "The pseudocount of baskets. Higher trusts small counts less.", low=0.1, high=100)
    global_weight: float = setting(0.3, "The site-wide estimate's share, until a ranker is learned.", low=0, high=1)


class SkillCandidates(NamedTuple):
    skills: Ints
    features: Floats  # (candidates, features)
    estimate: Floats  # (candidates,) the probability of each, by fixed weights
    incidence: Floats  # (candidates, neighbours) ones and zeros
    weights: Floats  # (neighbours,) shares of the vote


@dataclass(frozen=True)
class SkillRetriever:
    index: BasketIndex
    pairs: PairCounts
    basket_count: int
    knn: NeighboursConfig
    config: RetrieverConfig

    @classmethod
    def fit(cls, baskets: csr_array, is_profile: Mask, settings: Any) -> "SkillRetriever":
        index, pairs = BasketIndex.of(baskets, is_profile), PairCounts.of(baskets)
        return cls(index, pairs, baskets.shape[0], settings.neighbours, settings.retriever)

    @property
    def popularity(self) -> Floats:
        """(skills,) the share of baskets that have each."""
        return self.pairs.frequency / np.float32(self.basket_count + self.config.smoothing)

    def usable(self, skills: Ints) -> Ints:
        """The picks or skips that some basket has. Of too many, the commonest."""
        skills = skills[self.pairs.frequency[skills] > 0]
        return skills[top(self.pairs.frequency[skills], self.config.max_feedback)]

    def retrieve(self, picked: Ints, skipped: Ints, eligible: Mask) -> SkillCandidates | None:
        """Takes `usable` feedback. None if no basket has a pick and another skill."""
        neighbours = self.index.nearest(picked, skipped, self.knn)
        if neighbours is None:
            return None
        weightings = [neighbours.weights(self.knn.sharpness * by) for by in _SHARPNESS_FACTORS]
        weights, popularity = weightings[0], self.popularity
        # From the profiles' part of the vote, the ranker learns how far to trust postings.
        weightings.append(weights * neighbours.is_profile)
        scores = (neighbours.votes(weights) + self.config.global_weight * popularity) * eligible
        skills = np.flatnonzero(scores > 0)
        skills = skills[top(scores[skills], self.config.candidates)]

        # The Gaussians' variables: the `seen` skills of the feedback, then the candidates.
        variables, seen = np.concatenate([picked, skipped, skills]), len(picked) + len(skipped)
        observed = (np.arange(seen) < len(picked)).astype(np.float32)
        incidence = neighbours.incidence(variables)
        votes = np.array(weightings) @ incidence.T
        covariance = ((incidence[:seen] - votes[0, :seen, None]) * weights) @ incidence.T
        local = conditional_mean(votes[0], covariance, observed, self.knn.ridge)
        counts = self.pairs.between(variables[:seen], variables)
        frequency, means = self.pairs.frequency[variables[:seen]], popularity[variables]
        scatter = counts - np.outer(frequency, means)
        overall = conditional_mean(means, scatter, observed, self.config.ridge)
        estimate = local + self.config.global_weight * (overall - local)
        estimate = estimate.clip(_LOG_FLOOR * means[seen:], 1)

        shares = [estimate, local, overall, *votes[:, seen:], means[seen:]]
        shares += self._confidences(counts[:, seen:], frequency, skills, len(picked))
        shares += self._pseudo_feedback(skills, estimate)
        # The same for all candidates: how far each kind of evidence can be trusted.
        context: list[Any] = [len(picked), 1 + len(skipped), self.index.idf[picked].mean(), weights @ weights]
        context += [weights @ neighbours.sizes, 1 + weights @ neighbours.is_profile]
        features = [local, overall, *np.log(np.maximum(shares, 0) + _LOG_FLOOR)]
        features += list(np.outer(np.log(context), np.ones(len(skills))))
        matrix = np.array(features, np.float32).T
        return SkillCandidates(skills, matrix, estimate, incidence[seen:], weights)

    def _confidences(self, counts: Floats, frequency: Floats, skills: Ints, picks: int) -> list[Floats]:
        """Association rules' confidence, both ways, pooled over (feedback, candidates) counts."""
        pooled = []
        for support in frequency[:, None], self.pairs.frequency[skills]:
            confidence = counts / (support + self.config.smoothing)
            picked, skipped = confidence[:picks], confidence[picks:]
            pooled += [picked.max(0), picked.mean(0), picked.min(0), skipped.max(0, initial=0)]
        return pooled

    def _pseudo_feedback(self, skills: Ints, estimate: Floats) -> list[Floats]:
        """The same, as if the top candidates were picked. It fills a rare pick's gaps."""
        best = top(estimate, self.config.pseudo_picks)
        picks, support = skills[best], self.pairs.frequency[skills] + self.config.smoothing
        counts = self.pairs.between(picks, skills) * (picks[:, None] != skills)
        weights = estimate[best] * self.index.idf[picks]
        weights /= weights.sum()
        return [(weights / support[best]) @ counts, weights @ counts / support]


def conditional_mean(means: Floats, covariance: Floats, observed: Floats, ridge: float) -> Floats:
    """The means of a Gaussian's other variables, once its first ones are `observed`.

    `means` is (all,), and `covariance` is (observed, all).
    """
    seen = len(observed)
    gram = covariance[:, :seen] + ridge * np.eye(seen)
    coefficients = np.linalg.solve(gram, observed - means[:seen])
    return means[seen:] + coefficients @ covariance[:, seen:]
