"""`cooccurrence`, Peerlist's method: item-item counts over profiles, summed over the picks."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from recommender.engine.arrays import Floats, top
from recommender.engine.config import setting
from recommender.engine.skills.data import ScoredSkill, SkillModel, SkillQuery, SkillReason


@dataclass(frozen=True)
class CooccurrenceConfig:
    min_count: int = setting(
        1, "Pairs in fewer profiles are ignored. Higher keeps rare skills out.", low=1, high=1000, refit=False
    )


@dataclass(frozen=True)
class Cooccurrence(SkillModel):
    configs = {"cooccurrence": CooccurrenceConfig}

    def suggest(self, query: SkillQuery, settings: Any) -> list[ScoredSkill]:
        return rank_row_sums(query, np.ones(len(query.visible)), settings.cooccurrence)


def rank_row_sums(query: SkillQuery, scale: Floats, config: CooccurrenceConfig) -> list[ScoredSkill]:
    """Adds up the picks' rows. Each count is multiplied by both skills' `scale`, (skills,)."""
    scores = np.zeros(len(scale))
    for skill in query.picked.tolist():
        others, counts = query.profile_pairs.row(skill)
        scores[others] += np.where(counts >= config.min_count, counts, 0) * scale[skill]
    scores *= scale
    candidates = np.flatnonzero(query.eligible & (scores > 0))
    best = candidates[top(scores[candidates], query.limit)]
    causes = query.picked[query.visible[query.picked]]
    contributions = query.profile_pairs.between(causes, best) * scale[causes, None]
    return [
        ScoredSkill(skill, scores.item(skill), SkillReason.TOGETHER, causes.item(parts.argmax()))
        if parts.any()
        else ScoredSkill(skill, scores.item(skill), SkillReason.SIMILAR_BASKETS)
        for skill, parts in zip(best.tolist(), contributions.T, strict=True)
    ]
