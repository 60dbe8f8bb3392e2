"""The `skills` model: the cosine between a person's skills and each job's, both weighted by TF-IDF."""

from collections.abc import Iterator

import numpy as np

from recommender.engine.jobs.data import Why
from recommender.engine.jobs.query import Choice, Query


class SkillsModel:
    """It keeps nothing of its own: the catalogue holds the jobs' vectors."""

    def rank(self, query: Query, _config: None = None) -> Iterator[Choice]:
        weights = query.catalogue.skill_rarity(query.skills)
        if not weights.any():
            return
        rows, cosines = query.catalogue.skills.products(query.skills, weights / np.linalg.norm(weights))
        for batch in query.best_among(rows, cosines):
            for row, cosine in zip(rows[batch].tolist(), cosines[batch].tolist(), strict=True):
                yield Choice(row, cosine, Why.SKILLS, "skills")
