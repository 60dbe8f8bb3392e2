"""Content-based matches for a job title, and for picks that few baskets have."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from recommender.engine.arrays import Floats, Ints, top
from recommender.engine.config import setting
from recommender.engine.ragged import gather, sum_by_key
from recommender.engine.skills.data import SkillData, SkillQuery, SkillReason
from recommender.engine.skills.holdout import sample
from recommender.engine.tfidf import NgramIndex

_MAX_NAMES = 5


@dataclass(frozen=True)
class ContentConfig:
    min_similarity: float = setting(0.25, "How alike two titles or names must be.", low=0.01, high=1, refit=False)
    matches: int = setting(60, "How many similar titles or names are used.", low=1, high=1000, refit=False)
    title_sharpness: float = setting(4.0, "How much more the closest titles count.", low=0, high=20, refit=False)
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
    postings: csr_array  # (postings, skills)
    by_name: NgramIndex
    by_category: NgramIndex
    by_title: NgramIndex

    @classmethod
    def fit(cls, data: SkillData, max_postings: int) -> "ContentMatcher":
        labels = sorted(set(data.categories) - {""})
        codes = {label: code for code, label in enumerate(labels)}
        categories = np.array([codes.get(label, -1) for label in data.categories], np.intp)
        rows = sample(data.postings, max_postings)
        indexes = map(NgramIndex.of, (data.names, labels, [data.titles[row] for row in rows]))
        return cls(data.names, categories, data.postings[rows], *indexes)

    def matches(self, query: SkillQuery, frequency: Floats, config: ContentConfig) -> Iterator[ContentMatch]:
        """`frequency` is (skills,). The more picks are common, the less these count."""
        counts = frequency[query.picked]
        weight = 1 / (1 + np.count_nonzero(counts >= config.min_baskets))
        if query.title:
            yield from self._for_title(query.title, weight, config)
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

    def _for_title(self, title: str, weight: float, config: ContentConfig) -> Iterator[ContentMatch]:
        rows, cosines = self.by_title.search(title, config.min_similarity, config.matches)
        if len(rows):
            asked = gather(self.postings, rows)
            votes = cosines**config.title_sharpness
            skills, shares = sum_by_key(asked.columns, (votes / votes.sum())[asked.owners])
            yield ContentMatch(skills, shares * weight * cosines[0], SkillReason.TITLE)
            weight *= max(0, 1 - cosines[0])
        yield ContentMatch(*self._named_like(title, weight, config), SkillReason.TITLE_WORDS)
        rows, cosines = self.by_category.search(title, config.min_similarity, limit=1)
        if len(rows):
            found = self._in_category(rows[0], weight * cosines[0], config)
            yield ContentMatch(*found, SkillReason.TITLE_WORDS)

    def _named_like(self, text: str, weight: float, config: ContentConfig) -> tuple[Ints, Floats]:
        skills, cosines = self.by_name.search(text, config.min_similarity, config.matches)
        return skills, cosines**2 * weight * config.name_weight

    def _in_category(self, category: int, weight: float, config: ContentConfig) -> tuple[Ints, Floats]:
        skills = np.flatnonzero(self.categories == category)
        return skills, np.full(len(skills), weight * config.category_weight)
