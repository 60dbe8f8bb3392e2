"""`cosine`: item-item cosine similarity over profiles, summed over the picks."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from recommender.engine.skills.cooccurrence import CooccurrenceConfig, rank_row_sums
from recommender.engine.skills.data import ScoredSkill, SkillModel, SkillQuery


@dataclass(frozen=True)
class Cosine(SkillModel):
    configs = {"cosine": CooccurrenceConfig}

    def suggest(self, query: SkillQuery, settings: Any) -> list[ScoredSkill]:
        norms = np.sqrt(np.maximum(query.profile_pairs.frequency, 1), dtype=np.float64)
        return rank_row_sums(query, 1 / norms, settings.cosine)
