"""What the skill models are given and what they give back.

A basket is the set of skills of one profile or posting. Callers name a skill by its
database id. Inside a build it is a column: its position among the ascending ids.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, ClassVar, NamedTuple, Self

from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from recommender.engine.arrays import Ints, Mask, sorted_positions
from recommender.engine.ragged import indicator
from recommender.engine.search.synonyms import Synonyms
from recommender.engine.skills.pairs import PairCounts
from text.encoder import Encoder


@dataclass(frozen=True)
class SkillData:
    """All that a build learns from. It has no user who turned personalisation off."""

    ids: Ints  # (skills,) ascending
    names: list[str]  # (skills,)
    categories: list[str]  # (skills,) empty where there is none
    profiles: csr_array  # (users, skills): 1 where the user has the skill
    postings: csr_array  # (postings, skills): 1 where the posting asks for it
    titles: list[str]  # (postings,)
    mentions: csr_array | None = None  # (postings, skills): 1 where its text names the skill
    occupations: Sequence[int] = ()  # the ids of skills that are named like a job, such as the tag Auditor
    encoder: Encoder | None = None


def basket_matrix(owners: ArrayLike, skills: ArrayLike, owner_ids: Ints, skill_ids: Ints) -> csr_array:
    """(owners, skills) ones, from pairs of ids. Ids that are not listed are dropped."""
    rows, columns = sorted_positions(owner_ids, owners), sorted_positions(skill_ids, skills)
    known = (rows >= 0) & (columns >= 0)
    return indicator(rows[known], columns[known], (len(owner_ids), len(skill_ids)))


class SkillQuery(NamedTuple):
    """A request in a build's columns."""

    picked: Ints
    skipped: Ints
    unknown: Sequence[str]  # picks that the build lacks, such as a user's own wording
    title: str
    limit: int
    visible: Mask  # (skills,) may be suggested, or named in a reason
    eligible: Mask  # (skills,) visible, and neither picked nor skipped
    profile_pairs: PairCounts
    synonyms: Synonyms | None = None  # the site's, for the title


class SkillReason(Enum):
    """The evidence that placed a skill."""

    TOGETHER = auto()  # a basket has it with `ScoredSkill.cause`
    OFTEN_TOGETHER = auto()  # many baskets have both, and more than chance would give
    SIMILAR_BASKETS = auto()  # baskets with some of the picks have it too
    SIMILAR_NAME = auto()  # its name resembles that of `ScoredSkill.cause`
    SAME_CATEGORY = auto()  # as `ScoredSkill.cause`
    TITLE = auto()  # postings with such a title ask for it
    TITLE_WORDS = auto()  # its name or category resembles the title
    RELATED_WORK = auto()  # postings of the trades near the title have it in common
    POPULAR = auto()
    OTHER = auto()  # there is no evidence that can be told: it fills the list


class ScoredSkill(NamedTuple):
    skill: int
    score: float
    reason: SkillReason
    cause: int | None = None  # the picked skill that the reason names


class SkillModel(ABC):
    """A model is a frozen dataclass, whose fields are stored with the build."""

    configs: ClassVar[dict[str, type]] = {}  # each becomes that attribute of `settings`

    @classmethod
    def fit(cls, data: SkillData, settings: Any) -> Self:
        return cls()

    @abstractmethod
    def suggest(self, query: SkillQuery, settings: Any) -> list[ScoredSkill]:
        """Up to `query.limit` eligible skills, best first."""
