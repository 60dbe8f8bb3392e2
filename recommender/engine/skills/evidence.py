"""What the data says for each candidate skill, given a person's picks and skips.

Two estimates lead. One conditions a Gaussian over all lists on the answers, and suits a short, dense
vocabulary. The other does the same among the most similar lists only, and suits a long-tailed one.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from recommender.engine.arrays import Floats, Ints, Mask, top
from recommender.engine.config import setting
from recommender.engine.skills.neighbours import Answers, Lists, NeighboursConfig, Voters
from recommender.engine.skills.pairs import Pairs

# Both only shape the inputs of the blend, which is fitted to whatever they give.
_SHARPNESS_STEPS = (1, 0.3, 2.5)
_LOG_FLOOR = 1e-3


@dataclass(frozen=True)
class EvidenceConfig:
    candidates: int = setting(80, "How many skills are weighed in full. More is slower.", low=10, high=2000)
    leaders: int = setting(10, "How many of the likeliest skills speak for others. More is slower.", low=1, high=100)
    max_answers: int = setting(40, "How many picks, and how many skips, are used. More is slower.", low=1, high=500)
    ridge: float = setting(10.0, "Higher trusts the site-wide pattern of a rare skill less.", low=0.1, high=10_000)
    smoothing: float = setting(
        3.0, "Imagined lists added to each count. Higher trusts few lists less.", low=0.1, high=100
    )
    site_share: float = setting(
        0.3, "The site-wide estimate's share, beside the similar lists', until a blend is learned.", low=0, high=1
    )


class Candidates(NamedTuple):
    skills: Ints
    features: Floats  # (candidates, features)
    estimate: Floats  # (candidates,) the chance that the person has each, by fixed weights
    holding: Floats  # (candidates, voters) ones and zeros
    weights: Floats  # (voters,) shares of the vote


@dataclass(frozen=True)
class Evidence:
    lists: Lists
    pairs: Pairs
    size: int
    neighbours: NeighboursConfig
    config: EvidenceConfig

    @classmethod
    def fit(cls, lists: csr_array, personal: Mask, neighbours: NeighboursConfig, config: EvidenceConfig) -> "Evidence":
        return cls(Lists.of(lists, personal), Pairs.count(lists), lists.shape[0], neighbours, config)

    @property
    def popularity(self) -> Floats:
        """(skills,) the share of lists that hold each."""
        return self.pairs.totals / np.float32(self.size + self.config.smoothing)

    def answers(self, picked: Ints, skipped: Ints) -> Answers:
        """The answers that some list can speak to. Of too many, the commonest are kept."""
        picked, skipped = self._commonest(picked), self._commonest(skipped)
        return Answers(np.concatenate([picked, skipped]), len(picked))

    def _commonest(self, skills: Ints) -> Ints:
        skills = skills[self.pairs.totals[skills] > 0]
        return skills[top(self.pairs.totals[skills], self.config.max_answers)]

    def candidates(self, answers: Answers, eligible: Mask) -> Candidates | None:
        """None if no list holds a pick together with another skill."""
        voters = self.lists.nearest(answers, self.neighbours)
        if voters is None:
            return None
        ballots = [voters.weights(self.neighbours.sharpness * step) for step in _SHARPNESS_STEPS]
        # The profiles' part of the vote lets the blend learn how far postings speak for people.
        weights = np.array([*ballots, ballots[0] * voters.personal])
        popularity = self.popularity
        promise = (voters.votes(weights[0]) + self.config.site_share * popularity) * eligible
        found = np.flatnonzero(promise > 0)
        skills = found[top(promise[found], self.config.candidates)]

        both, told = np.concatenate([answers.skills, skills]), len(answers.skills)
        holding, counts = voters.holding(both), self.pairs.between(answers.skills, both)
        votes = weights @ holding.T
        spread = ((holding[:told] - votes[0, :told, None]) * weights[0]) @ holding.T
        local = conditioned(votes[0], spread, answers.held, self.neighbours.ridge)
        scatter = counts - np.outer(self.pairs.totals[answers.skills], popularity[both])
        site = conditioned(popularity[both], scatter, answers.held, self.config.ridge)
        estimate = (local + self.config.site_share * (site - local)).clip(_LOG_FLOOR * popularity[skills], 1)

        shares = [estimate, local, site, *votes[:, told:], popularity[skills]]
        shares += self._pair_shares(answers, skills, counts[:, told:]) + self._second_step(skills, estimate)
        features = [local, site, *np.log(np.maximum(shares, 0) + _LOG_FLOOR)]
        features += list(np.outer(self._situation(answers, voters, weights[0]), np.ones(len(skills))))
        return Candidates(skills, np.array(features, np.float32).T, estimate, holding[told:], weights[0])

    def _pair_shares(self, answers: Answers, skills: Ints, counts: Floats) -> list[Floats]:
        """How much of each answer's holders hold the candidate, and the reverse, summed up over picks and skips."""
        totals, smoothing = self.pairs.totals, self.config.smoothing
        shares = []
        for share in counts / (totals[answers.skills, None] + smoothing), counts / (totals[skills] + smoothing):
            picked, skipped = share[: answers.picks], share[answers.picks :]
            shares += [picked.max(axis=0), picked.mean(axis=0), picked.min(axis=0), skipped.max(axis=0, initial=0)]
        return shares

    def _second_step(self, skills: Ints, estimate: Floats) -> list[Floats]:
        """The same two shares for the likeliest candidates, as if picked. They fill gaps in a rare pick's counts."""
        best = top(estimate, self.config.leaders)
        leaders, totals, smoothing = skills[best], self.pairs.totals, self.config.smoothing
        counts = self.pairs.between(leaders, skills) * (leaders[:, None] != skills)
        weights = estimate[best] * self.lists.rarity[leaders]
        weights /= weights.sum()
        return [(weights / (totals[leaders] + smoothing)) @ counts, weights @ counts / (totals[skills] + smoothing)]

    def _situation(self, answers: Answers, voters: Voters, weights: Floats) -> Floats:
        """What is the same for all candidates, and says how far each kind of evidence can be trusted."""
        skips = len(answers.skills) - answers.picks
        rarity = self.lists.rarity[answers.picked].mean()
        of_voters = weights @ weights, weights @ voters.sizes, 1 + weights @ voters.personal
        return np.log(np.array([answers.picks, 1 + skips, rarity, *of_voters]))


def conditioned(means: Floats, covariance: Floats, observed: Floats, ridge: float) -> Floats:
    """The expected values of a Gaussian's other variables, once its first ones are `observed`.

    `means` is (all,), and `covariance` is (observed, all).
    """
    told = len(observed)
    pull = np.linalg.solve(covariance[:, :told] + ridge * np.eye(told), observed - means[:told])
    return means[told:] + pull @ covariance[:, told:]
