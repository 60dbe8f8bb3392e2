"""The `skills` model: the TF-IDF cosine between a user's skills and each job's."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from recommender.engine.jobs.data import Reason
from recommender.engine.jobs.query import Query, ScoredRow


@dataclass(frozen=True)
class SkillsModel:
    @dataclass(frozen=True)
    class Config:
        """It has no settings."""

    @classmethod
    def fit(cls, *_: object) -> "SkillsModel":
        """The index holds the jobs' vectors already."""
        return cls()

    def rank(self, query: Query, config: Config) -> Iterator[ScoredRow]:
        weights = query.index.skill_idf(query.skills)
        if not weights.any():
            return
        rows, cosines = query.index.skills.dot(query.skills, weights / np.linalg.norm(weights))
        for batch in query.best_among(rows, cosines):
            for row, cosine in zip(rows[batch].tolist(), cosines[batch].tolist(), strict=True):
                yield ScoredRow(row, cosine, Reason.SKILLS, "skills")
