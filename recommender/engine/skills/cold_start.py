"""The skills to offer a user who has picked none, by greedy weighted maximum coverage.

A good one is common, says much about its users' other skills, and covers baskets that
those before it missed. Fields are thus found in the data, with or without categories.
"""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.engine.config import setting
from recommender.engine.skills.retriever import SkillRetriever
from text.hashing import hash_term
from text.tokens import words

_ALPHABETICAL_SHARE = 0.75  # of neighbouring names that ascend. By chance it is a half.


@dataclass(frozen=True)
class ColdStartConfig:
    count: int = setting(100, "How many skills are put in order. The commonest follow.", low=0, high=1000)
    discount: float = setting(0.1, "What a covered basket or category counts. Lower spreads wider.", low=0.001, high=1)


def cold_start_order(retriever: SkillRetriever, names: list[str], categories: Ints, config: ColdStartConfig) -> Ints:
    """Skills in the order of offering. `categories` is (skills,), with -1 for none.

    Every skill that a profile or posting has comes before those that only the vocabulary has.
    """
    index, is_named = retriever.index, np.array(list(map(bool, names)), bool)
    is_used = retriever.pairs.frequency > 0
    in_used_category = np.isin(categories, categories[is_used & (categories >= 0)])
    unused_gain = _prior(names) / np.where(in_used_category, config.discount**2, 1)
    uncovered = np.ones(index.by_basket.shape[0], np.float32)
    chosen: list[int] = []
    for among, gain in ((is_used, _divergence(retriever)), (~is_used, unused_gain)):
        left = among & is_named
        while len(chosen) < config.count and left.any():
            # The pseudocount lets categories take turns where there is nothing to cover.
            skill = int(np.where(left, gain * (index.by_skill @ uncovered + 1), -1).argmax())
            chosen.append(skill)
            left[skill] = False
            uncovered[index.baskets_with(skill)] *= config.discount
            if categories[skill] >= 0:
                gain[categories == categories[skill]] *= config.discount
    return np.array(chosen, np.intp)


def _prior(names: list[str]) -> Floats:
    """(skills,) from 2 down to 1, in the vocabulary's own order.

    An alphabetical order says nothing. The broadest names lead then: those whose words are in most others.
    """
    keys = [name.casefold() for name in names if name]
    order = list(range(len(names)))
    if sum(one <= other for one, other in pairwise(keys)) >= _ALPHABETICAL_SHARE * (len(keys) - 1):
        frequency = Counter(word for key in keys for word in set(words(key)))
        breadth = [min(map(frequency.__getitem__, found), default=0) / (len(found) or 1) for found in map(words, names)]
        order.sort(key=lambda skill: (-breadth[skill], hash_term(names[skill])))
    return np.linspace(2, 1, len(names))[np.argsort(order)]


def _divergence(retriever: SkillRetriever) -> Floats:
    """(skills,) the mean log lift (PMI) of each skill's pairs, kept above 0."""
    frequency = retriever.pairs.frequency + retriever.config.smoothing
    cells = retriever.pairs.counts.tocoo()
    lift = cells.data * retriever.basket_count / (frequency[cells.row] * frequency[cells.col])
    counts = cells.data * (cells.row != cells.col)
    total = np.bincount(cells.row, counts * np.log(lift), len(frequency))
    return np.maximum(total, 1) / (np.bincount(cells.row, counts, len(frequency)) + 1)
