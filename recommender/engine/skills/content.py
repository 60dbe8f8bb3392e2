"""Content-based matches for picks that few baskets have, and the settings of those for a job title."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from recommender.engine.arrays import Floats, Ints, top
from recommender.engine.config import setting
from recommender.engine.skills.data import SkillData, SkillQuery, SkillReason
from recommender.engine.tfidf import NgramIndex

_MAX_NAMES = 5


@dataclass(frozen=True)
class ContentConfig:
    min_similarity: float = setting(0.25, "How alike two names must be.", low=0.01, high=1, refit=False)
    matches: int = setting(60, "How many similar titles or names are used.", low=1, high=1000, refit=False)
    title_sharpness: float = setting(6.0, "How much more the closest titles count.", low=0, high=20, refit=False)
    feedback_weight: float = setting(
        0.5, "What it counts that a posting's skills are like the closest titles'.", low=0, high=5, refit=False
    )
    meaning_weight: float = setting(
        6.5, "How much a skill gains if its name means something like the title.", low=0, high=20, refit=False
    )
    name_weight: float = setting(0.4, "What a similar name counts, beside baskets.", low=0, high=1, refit=False)
    category_weight: float = setting(0.1, "What a shared category counts, beside baskets.", low=0, high=1, refit=False)
    min_baskets: int = setting(3, "A pick in fewer baskets is also matched by name.", low=0, high=1000, refit=False)


class ContentMatch(NamedTuple):
    skills: Ints  # distinct
    probabilities: Floats
    reason: SkillReason
    cause: int | None = None


@dataclass(frozen=True)
class ContentMatcher:
    names: list[str]  # (skills,)
    categories: Ints  # (skills,) -1 for none
    by_name: NgramIndex

    @classmethod
    def fit(cls, data: SkillData) -> "ContentMatcher":
        labels = sorted(set(data.categories) - {""})
        codes = {label: code for code, label in enumerate(labels)}
        categories = np.array([codes.get(label, -1) for label in data.categories], np.intp)
        return cls(data.names, categories, NgramIndex.of(data.names))

    def matches(
        self, query: SkillQuery, counts: Floats, weight: float, config: ContentConfig
    ) -> Iterator[ContentMatch]:
        """`counts` is (picks,): how many baskets have each."""
        for name in query.unknown[:_MAX_NAMES]:
            yield ContentMatch(*self._named_like(name, weight, config), SkillReason.SIMILAR_NAME)
        rarest = top(-counts, _MAX_NAMES)
        for skill in query.picked[rarest[counts[rarest] < config.min_baskets]].tolist():
            cause = skill if query.visible[skill] else None
            found = self._named_like(self.names[skill], weight, config)
            yield ContentMatch(*found, SkillReason.SIMILAR_NAME, cause)
            if self.categories[skill] >= 0:
                found = self._in_category(self.categories[skill], weight, config)
                yield ContentMatch(*found, SkillReason.SAME_CATEGORY, cause)

    def _named_like(self, text: str, weight: float, config: ContentConfig) -> tuple[Ints, Floats]:
        skills, cosines = self.by_name.search(text, config.min_similarity, config.matches)
        return skills, cosines**2 * weight * config.name_weight

    def _in_category(self, category: int, weight: float, config: ContentConfig) -> tuple[Ints, Floats]:
        skills = np.flatnonzero(self.categories == category)
        return skills, np.full(len(skills), weight * config.category_weight)
