"""`cosine`: co-occurrence with each count divided by the root of the two skills' totals."""

from dataclasses import dataclass

import numpy as np

from recommender.engine.config import setting
from recommender.engine.skills.data import Pick, Question
from recommender.engine.skills.pairs import Pairs


@dataclass(frozen=True)
class CosineConfig:
    min_count: int = setting(
        1, "Pairs in fewer profiles are ignored. Higher keeps rare skills out.", low=1, high=1000, refit=False
    )


def suggest(pairs: Pairs, question: Question, config: CosineConfig) -> list[Pick]:
    scale = 1 / np.sqrt(np.maximum(pairs.totals, 1), dtype=np.float64)
    return pairs.best_row_sums(question, scale=scale, min_count=config.min_count)
