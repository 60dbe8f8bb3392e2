"""What the skill models are given and what they give back.

Callers name a skill by its database id. Inside a build it is a column: its place among the ascending ids.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from recommender.engine.arrays import Ints, Mask, rows_of


@dataclass(frozen=True)
class SkillData:
    """All that a build learns from. Users who turned personalisation off are not in it."""

    ids: Ints  # (skills,) ascending
    names: list[str]  # (skills,)
    categories: list[str]  # (skills,) empty where there is none
    profiles: csr_array  # (people, skills): 1 where the person holds the skill
    postings: csr_array  # (postings, skills): 1 where the posting asks for it
    titles: list[str]  # (postings,)


def skill_lists(owners: ArrayLike, skills: ArrayLike, *, owner_ids: Ints, skill_ids: Ints) -> csr_array:
    """An (owners, skills) matrix of ones from pairs of ids. Repeats and ids that are not listed are dropped."""
    rows, columns = rows_of(owner_ids, owners), rows_of(skill_ids, skills)
    known = (rows >= 0) & (columns >= 0)
    cells = rows[known].astype(np.int32), columns[known].astype(np.int32)
    held = csr_array((np.ones(len(cells[0]), bool), cells), shape=(len(owner_ids), len(skill_ids)))
    return held.astype(np.float32)


@dataclass(frozen=True)
class SkillRequest:
    picked: Sequence[int] = ()
    skipped: Sequence[int] = ()  # shown and passed over
    new_names: Sequence[str] = ()  # picks that the build does not know, such as a person's own wording
    title: str = ""
    limit: int = 10
    shown: Mask | None = None  # (skills,) those that may be suggested or named in a reason; None for all


@dataclass(frozen=True)
class Question:
    """A request in a build's columns."""

    picked: Ints
    skipped: Ints
    new_names: Sequence[str]
    title: str
    limit: int
    shown: Mask

    def eligible(self) -> Mask:
        """(skills,) those that may be suggested now."""
        eligible = self.shown.copy()
        eligible[self.picked] = eligible[self.skipped] = False
        return eligible


class Why(StrEnum):
    """The evidence that placed a skill."""

    TOGETHER = "together"  # it has been listed with `Pick.like`
    OFTEN_TOGETHER = "often_together"  # many lists hold both, and more than chance would give
    SIMILAR_LISTS = "similar_lists"  # profiles or postings that hold some of the picks hold it too
    SIMILAR_NAME = "similar_name"  # its name resembles that of `Pick.like`
    SAME_CATEGORY = "same_category"  # as `Pick.like`
    TITLE = "title"  # postings with such a title ask for it
    TITLE_WORDS = "title_words"  # its name or category resembles the title
    POPULAR = "popular"
    OTHER = "other"  # there is no evidence that can be told: it fills the list


class Pick(NamedTuple):
    skill: int
    score: float
    why: Why
    like: int | None = None  # one of the picked skills
