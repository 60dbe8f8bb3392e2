"""The skills to offer a person who has picked none: a spread across fields.

A good opener is common, says much about its holders' other skills, and reaches lists that the openers
before it have missed. Fields are thus found in the data, with or without categories.
"""

from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.engine.config import setting
from recommender.engine.ragged import gather
from recommender.engine.skills.evidence import Evidence


@dataclass(frozen=True)
class OpenersConfig:
    count: int = setting(100, "How many openers are put in order. The commonest skills follow.", low=0, high=1000)
    repeat_weight: float = setting(
        0.1,
        "What a list or category still counts once an opener has reached it. Lower spreads wider.",
        low=0.001,
        high=1,
    )


def choose_openers(evidence: Evidence, categories: Ints, config: OpenersConfig) -> Ints:
    """Skills in the order in which to offer them. `categories` is (skills,), with -1 for none."""
    lists = evidence.lists
    unreached = np.ones(lists.by_list.shape[0], np.float32)
    worth = _telling(evidence)
    chosen = []
    for _ in range(min(config.count, len(categories))):
        # The one imagined holder lets categories take turns where there is no data.
        skill = int((worth * (lists.by_skill @ unreached + 1)).argmax())
        chosen.append(skill)
        unreached[gather(lists.by_skill, np.array([skill])).columns] *= config.repeat_weight
        if categories[skill] >= 0:
            worth[categories == categories[skill]] *= config.repeat_weight
        worth[skill] = -1
    return np.array(chosen, np.intp)


def _telling(evidence: Evidence) -> Floats:
    """(skills,) how far the company that a skill keeps is from the site's average, as a divergence above 0."""
    totals = evidence.pairs.totals + evidence.config.smoothing
    cells = evidence.pairs.together.tocoo()
    lift = cells.data * evidence.size / (totals[cells.row] * totals[cells.col])
    counts = cells.data * (cells.row != cells.col)
    divergence = np.bincount(cells.row, counts * np.log(lift), len(totals))
    return np.maximum(divergence, 1) / (np.bincount(cells.row, counts, len(totals)) + 1)
