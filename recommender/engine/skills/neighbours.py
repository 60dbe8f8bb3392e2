"""Basket k-nearest neighbours: the profiles and postings most like a user's feedback."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from recommender.engine.arrays import Floats, Ints, Mask, top
from recommender.engine.config import setting
from recommender.engine.ragged import Entries, gather


@dataclass(frozen=True)
class NeighboursConfig:
    max_baskets: int = setting(
        50_000, "The profiles and postings kept. More knows rare skills better, and is slower.", low=10, high=10**7
    )
    count: int = setting(400, "How many similar baskets vote. More is steadier and slower.", low=5, high=10_000)
    skip_weight: float = setting(1.0, "What a basket loses for each skipped skill that it has.", low=0, high=10)
    sharpness: float = setting(0.7, "How much more the nearest baskets count than the others.", low=0.01, high=5)
    ridge: float = setting(0.15, "Higher trusts patterns among the neighbours less.", low=0.001, high=100)


class Neighbours(NamedTuple):
    entries: Entries  # their skills
    similarity: Floats  # (neighbours,) on a log scale, with 0 for the nearest
    sizes: Ints  # (neighbours,)
    is_profile: Mask  # (neighbours,)
    skill_count: int

    def weights(self, sharpness: float) -> Floats:
        """(neighbours,) a softmax. A large basket explains any one pick less, so counts less."""
        weights = np.exp(sharpness * self.similarity) / self.sizes
        return (weights / weights.sum()).astype(np.float32)

    def votes(self, weights: Floats) -> Floats:
        """(skills,) the weight of the neighbours that have each skill."""
        owners, skills, _ = self.entries
        return np.bincount(skills, weights[owners], self.skill_count).astype(np.float32)

    def incidence(self, skills: Ints) -> Floats:
        """(those skills, neighbours) ones and zeros."""
        rows = np.full(self.skill_count, len(skills), np.intp)  # a spare row takes the rest
        rows[skills] = np.arange(len(skills))
        matrix = np.zeros((len(skills) + 1, len(self.sizes)), np.float32)
        matrix.ravel()[rows[self.entries.columns] * len(self.sizes) + self.entries.owners] = 1
        return matrix[:-1]


@dataclass(frozen=True)
class BasketIndex:
    by_basket: csr_array  # (baskets, skills), in a random order
    by_skill: csr_array  # (skills, baskets): the inverted index
    is_profile: Mask  # (baskets,) or else a posting
    idf: Floats  # (skills,)

    @classmethod
    def of(cls, baskets: csr_array, is_profile: Mask) -> "BasketIndex":
        idf = np.log1p(baskets.shape[0] / (baskets.sum(axis=0) + 1)).astype(np.float32)
        kept = np.diff(baskets.indptr) > 1  # a basket of one has nothing to suggest
        by_basket = baskets[kept]
        return cls(by_basket, by_basket.T.tocsr(), is_profile[kept], idf)

    def nearest(self, picked: Ints, skipped: Ints, config: NeighboursConfig) -> Neighbours | None:
        """The baskets that share a pick, best by those picks' IDF less their skips."""
        scores = np.zeros(self.by_basket.shape[0], np.float32)
        for skill in picked.tolist():
            np.add.at(scores, self.baskets_with(skill), self.idf[skill])
        sharing = np.flatnonzero(scores > 0)
        if not len(sharing):
            return None
        for skill in skipped.tolist():
            np.add.at(scores, self.baskets_with(skill), np.float32(-config.skip_weight))
        rows = sharing[top(scores[sharing], config.count)]
        similarity = (scores[rows] - scores[rows[0]]) / len(picked) ** 0.5
        entries = gather(self.by_basket, rows)
        sizes = np.bincount(entries.owners)
        return Neighbours(entries, similarity, sizes, self.is_profile[rows], len(self.idf))

    def baskets_with(self, skill: int) -> Ints:
        starts = self.by_skill.indptr
        return self.by_skill.indices[starts[skill] : starts[skill + 1]]
