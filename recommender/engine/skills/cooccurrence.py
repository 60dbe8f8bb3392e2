"""`cooccurrence`, Peerlist's method: count the profiles that hold each pair, and add up the picks' rows."""

from dataclasses import dataclass

import numpy as np

from recommender.engine.config import setting
from recommender.engine.skills.data import Pick, Question
from recommender.engine.skills.pairs import Pairs


@dataclass(frozen=True)
class CooccurrenceConfig:
    min_count: int = setting(
        1, "Pairs in fewer profiles are ignored. Higher gives shorter, surer lists.", low=1, high=1000, refit=False
    )


def suggest(pairs: Pairs, question: Question, config: CooccurrenceConfig) -> list[Pick]:
    return pairs.best_row_sums(question, scale=np.ones(len(pairs.totals)), min_count=config.min_count)
