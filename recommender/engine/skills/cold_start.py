"""The skills to offer a user who has picked none, by greedy weighted maximum coverage.

A good one is common, says much about its users' other skills, and covers baskets that
those before it missed. Fields are thus found in the data, with or without categories.
"""

from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.engine.config import setting
from recommender.engine.skills.retriever import SkillRetriever


@dataclass(frozen=True)
class ColdStartConfig:
    count: int = setting(100, "How many skills are put in order. The commonest follow.", low=0, high=1000)
    discount: float = setting(0.1, "What a covered basket or category counts. Lower spreads wider.", low=0.001, high=1)


def cold_start_order(retriever: SkillRetriever, categories: Ints, config: ColdStartConfig) -> Ints:
    """Skills in the order of offering. `categories` is (skills,), with -1 for none."""
    index, information = retriever.index, _divergence(retriever)
    uncovered = np.ones(index.by_basket.shape[0], np.float32)
    chosen = []
    for _ in range(min(config.count, len(categories))):
        # The pseudocount lets categories take turns where there is no data.
        skill = int((information * (index.by_skill @ uncovered + 1)).argmax())
        chosen.append(skill)
        uncovered[index.baskets_with(skill)] *= config.discount
        if categories[skill] >= 0:
            information[categories == categories[skill]] *= config.discount
        information[skill] = -1
    return np.array(chosen, np.intp)


def _divergence(retriever: SkillRetriever) -> Floats:
    """(skills,) the mean log lift (PMI) of each skill's pairs, kept above 0."""
    frequency = retriever.pairs.frequency + retriever.config.smoothing
    cells = retriever.pairs.counts.tocoo()
    lift = cells.data * retriever.basket_count / (frequency[cells.row] * frequency[cells.col])
    counts = cells.data * (cells.row != cells.col)
    total = np.bincount(cells.row, counts * np.log(lift), len(frequency))
    return np.maximum(total, 1) / (np.bincount(cells.row, counts, len(frequency)) + 1)
