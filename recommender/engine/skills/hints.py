"""What words say where lists cannot: a job title, and the names and categories of picks that few lists hold."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from recommender.engine.arrays import Floats, Ints, top
from recommender.engine.config import setting
from recommender.engine.ragged import gather, totals
from recommender.engine.skills.data import Question, SkillData, Why
from recommender.engine.skills.neighbours import sample
from recommender.engine.skills.wording import Wording

_MOST_NAMES = 5


@dataclass(frozen=True)
class HintsConfig:
    least_likeness: float = setting(
        0.25, "How alike two titles or names must be. Lower matches more loosely.", low=0.01, high=1, refit=False
    )
    matches: int = setting(60, "How many like titles or names are used.", low=1, high=1000, refit=False)
    title_sharpness: float = setting(
        4.0, "How much more the closest titles count than the others.", low=0, high=20, refit=False
    )
    name_weight: float = setting(0.4, "What a like name counts, beside lists.", low=0, high=1, refit=False)
    category_weight: float = setting(0.1, "What a shared category counts, beside lists.", low=0, high=1, refit=False)
    few_lists: int = setting(3, "A pick in fewer lists is also matched by name.", low=0, high=1000, refit=False)


class Hint(NamedTuple):
    skills: Ints  # distinct
    chances: Floats
    why: Why
    like: int | None = None


@dataclass(frozen=True)
class Hints:
    names: list[str]
    categories: Ints  # (skills,) -1 for none
    postings: csr_array  # (postings, skills)
    by_name: Wording
    by_category: Wording
    by_title: Wording

    @classmethod
    def fit(cls, data: SkillData, max_postings: int) -> "Hints":
        labels = {label: code for code, label in enumerate(sorted(set(data.categories) - {""}))}
        categories = np.array([labels.get(label, -1) for label in data.categories], np.intp)
        rows = sample(data.postings, max_postings)
        titles = Wording.of([data.titles[row] for row in rows])
        return cls(data.names, categories, data.postings[rows], Wording.of(data.names), Wording.of([*labels]), titles)

    def about(self, question: Question, holders: Floats, config: HintsConfig) -> Iterator[Hint]:
        """`holders` is (skills,): how many lists hold each. The more that picks say, the less words count."""
        counts = holders[question.picked]
        weight = 1 / (1 + np.count_nonzero(counts >= config.few_lists))
        if question.title:
            yield from self._for_title(question, weight, config)
        for name in question.new_names[:_MOST_NAMES]:
            yield Hint(*self._named_like(name, weight, config), Why.SIMILAR_NAME)
        rarest = top(-counts, _MOST_NAMES)
        for skill in question.picked[rarest[counts[rarest] < config.few_lists]].tolist():
            like = skill if question.shown[skill] else None
            yield Hint(*self._named_like(self.names[skill], weight, config), Why.SIMILAR_NAME, like)
            if self.categories[skill] >= 0:
                yield Hint(*self._in_category(self.categories[skill], weight, config), Why.SAME_CATEGORY, like)

    def _for_title(self, question: Question, weight: float, config: HintsConfig) -> Iterator[Hint]:
        rows, cosines = self.by_title.like(question.title, least=config.least_likeness, limit=config.matches)
        if len(rows):
            asked = gather(self.postings, rows)
            votes = cosines**config.title_sharpness
            skills, shares = totals(asked.columns, (votes / votes.sum())[asked.owners])
            yield Hint(skills, shares * weight * cosines[0], Why.TITLE)
            weight *= max(0, 1 - cosines[0])
        yield Hint(*self._named_like(question.title, weight, config), Why.TITLE_WORDS)
        for category, cosine in zip(
            *self.by_category.like(question.title, least=config.least_likeness, limit=1), strict=True
        ):
            yield Hint(*self._in_category(category, weight * cosine, config), Why.TITLE_WORDS)

    def _named_like(self, text: str, weight: float, config: HintsConfig) -> tuple[Ints, Floats]:
        skills, cosines = self.by_name.like(text, least=config.least_likeness, limit=config.matches)
        return skills, cosines**2 * weight * config.name_weight

    def _in_category(self, category: int, weight: float, config: HintsConfig) -> tuple[Ints, Floats]:
        skills = np.flatnonzero(self.categories == category)
        return skills, np.full(len(skills), weight * config.category_weight)
