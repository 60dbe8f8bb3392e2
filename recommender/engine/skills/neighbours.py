"""Profiles and postings as plain lists of skills, and the ones that resemble a person's answers so far."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from recommender.engine.arrays import Floats, Ints, Mask, top
from recommender.engine.config import setting
from recommender.engine.ragged import Entries, gather


@dataclass(frozen=True)
class NeighboursConfig:
    max_lists: int = setting(
        50_000,
        "How many profiles and postings are kept. More knows rare skills better, and is slower.",
        low=10,
        high=10**7,
    )
    voters: int = setting(400, "How many similar lists vote. More is steadier and slower.", low=5, high=10_000)
    skip_weight: float = setting(1.0, "What a list loses for each passed-over skill that it holds.", low=0, high=10)
    sharpness: float = setting(0.7, "How much more the closest lists count than the others.", low=0.01, high=5)
    ridge: float = setting(0.15, "Higher trusts patterns among the voters less.", low=0.001, high=100)


class Answers(NamedTuple):
    """What a person has said."""

    skills: Ints  # the picked ones, then those passed over
    picks: int

    @property
    def picked(self) -> Ints:
        return self.skills[: self.picks]

    @property
    def held(self) -> Floats:
        return (np.arange(len(self.skills)) < self.picks).astype(np.float32)


class Voters(NamedTuple):
    entries: Entries  # their skills
    closeness: Floats  # (voters,) on a log scale, with 0 for the closest
    sizes: Ints  # (voters,)
    personal: Mask  # (voters,) a profile, not a posting
    skill_count: int

    def weights(self, sharpness: float) -> Floats:
        """(voters,) shares of the vote. A long list is less likely to have led to any one pick, so it counts less."""
        weights = np.exp(sharpness * self.closeness) / self.sizes
        return (weights / weights.sum()).astype(np.float32)

    def votes(self, weights: Floats) -> Floats:
        """(skills,) the weight of the voters who hold each skill."""
        return np.bincount(self.entries.columns, weights[self.entries.owners], self.skill_count).astype(np.float32)

    def holding(self, skills: Ints) -> Floats:
        """(those skills, voters) ones and zeros."""
        places = np.full(self.skill_count, len(skills), np.intp)
        places[skills] = np.arange(len(skills))
        held = np.zeros((len(skills) + 1, len(self.sizes)), np.float32)
        held.ravel()[places[self.entries.columns] * len(self.sizes) + self.entries.owners] = 1
        return held[:-1]


@dataclass(frozen=True)
class Lists:
    by_list: csr_array  # (lists, skills), in a random order
    by_skill: csr_array  # (skills, lists)
    personal: Mask  # (lists,) a profile, not a posting
    rarity: Floats  # (skills,) how much it says that two lists share the skill

    @classmethod
    def of(cls, lists: csr_array, personal: Mask) -> "Lists":
        rarity = np.log1p(lists.shape[0] / (lists.sum(axis=0) + 1)).astype(np.float32)
        # A list of one skill has nothing to suggest.
        voting = np.diff(lists.indptr) > 1
        by_list = lists[voting]
        return cls(by_list, by_list.T.tocsr(), personal[voting], rarity)

    def nearest(self, answers: Answers, config: NeighboursConfig) -> Voters | None:
        """The lists that share a pick, best by the rare picks they share less the skips they hold."""
        match = np.zeros(self.by_list.shape[0], np.float32)
        for skill in answers.picked.tolist():
            np.add.at(match, self._holders(skill), self.rarity[skill])
        sharing = np.flatnonzero(match > 0)
        if not len(sharing):
            return None
        for skill in answers.skills[answers.picks :].tolist():
            np.add.at(match, self._holders(skill), np.float32(-config.skip_weight))
        rows = sharing[top(match[sharing], config.voters)]
        closeness = (match[rows] - match[rows[0]]) / answers.picks**0.5
        entries = gather(self.by_list, rows)
        return Voters(entries, closeness, np.bincount(entries.owners), self.personal[rows], len(self.rarity))

    def _holders(self, skill: int) -> Ints:
        return self.by_skill.indices[self.by_skill.indptr[skill] : self.by_skill.indptr[skill + 1]]


def sample(lists: csr_array, most: int) -> Ints:
    """Up to `most` of the rows that hold a skill, shuffled.

    Half are drawn at random. The others are the first holders of each skill, so that rare skills keep some.
    """
    rows = np.random.default_rng(0).permutation(np.flatnonzero(np.diff(lists.indptr)))
    if len(rows) <= most:
        return rows
    holders = lists[rows].tocsc()
    earlier_holders = np.arange(holders.nnz, dtype=np.int32) - holders.indptr[:-1].repeat(np.diff(holders.indptr))
    turn = np.full(len(rows), len(rows), earlier_holders.dtype)
    np.minimum.at(turn, holders.indices, earlier_holders)
    turn[: most // 2] = -1
    return rows[np.sort(top(-turn.astype(np.float32), most))]


def distinct_rows(lists: csr_array) -> Ints:
    """The first row with each set of skills, ascending."""
    # Sums of random 64-bit numbers are equal only for equal sets, but for a negligible chance.
    marks = np.random.default_rng(0).integers(2**63, size=lists.shape[1], dtype=np.uint64)
    return np.sort(np.unique(lists.astype(np.uint64) @ marks, return_index=True)[1])
