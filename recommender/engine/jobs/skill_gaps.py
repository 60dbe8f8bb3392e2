"""Which open jobs are a good match for a user's skills, or one skill short of it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Ints, sorted_unique, top
from recommender.engine.config import setting
from recommender.engine.jobs.query import Query
from recommender.engine.ragged import distinct, positions_of


@dataclass(frozen=True)
class MatchConfig:
    share: float = setting(0.5, "A job is a good match with this share of its skills.", low=0.05, high=1, refit=False)
    enough: int = setting(3, "So many of its skills make any job a good match.", low=1, high=100, refit=False)


def matching_count(query: Query, config: MatchConfig) -> int:
    """How many open adverts are a good match."""
    rows, missing = _shortfalls(query, config)
    return len(distinct(query.index.columns.adverts[rows[missing <= 0]])[0])


def skill_gaps(query: Query, key_skills: Sequence[int], config: MatchConfig) -> list[tuple[int, int]]:
    """Missing skills' ids, each with what it adds to `matching_count`, highest first.

    Only the `key_skills` of the user's line of work are offered.
    """
    index, adverts = query.index, query.index.columns.adverts
    rows, missing = _shortfalls(query, config)
    matched = np.zeros(index.advert_count, bool)
    matched[adverts[rows[missing <= 0]]] = True
    near = rows[(missing == 1) & ~matched[adverts[rows]]]
    # A job that asks for very few skills is matched by one of them alone.
    small = _needing_one_skill(index.columns.skill_counts, config)
    small = small[(positions_of(rows, small) < 0) & query.allows(small) & ~matched[adverts[small]]]
    asked, alone = index.skills.of(near), index.skills.of(small)
    lacking = np.setdiff1d(np.array(key_skills, np.int64), query.skills)
    asked = asked.where(positions_of(lacking, asked.columns) >= 0)
    alone = alone.where(positions_of(lacking, alone.columns) >= 0)
    skills = np.concatenate([asked.columns, alone.columns])
    gained = np.concatenate([adverts[near].take(asked.owners), adverts[small].take(alone.owners)])
    counts = np.bincount(sorted_unique(skills << 32 | gained) >> 32)  # each pair once
    offered = counts.nonzero()[0]
    best = offered[top(counts[offered] * 1.0, query.request.limit)]
    return [(skill, counts.item(skill)) for skill in best.tolist()]


def _needing_one_skill(counts: Ints, config: MatchConfig) -> Ints:
    most = np.count_nonzero(_needed(np.arange(counts.max(initial=0) + 1), config) == 1)
    return ((counts > 0) & (counts <= most)).nonzero()[0]


def _shortfalls(query: Query, config: MatchConfig) -> tuple[Ints, Ints]:
    """The eligible rows with any of the user's skills, and how many more each needs."""
    rows, groups = distinct(query.index.skills.postings(query.skills))
    needed = _needed(query.index.columns.skill_counts[rows], config)
    allowed = query.allows(rows)
    return rows[allowed], (needed - np.bincount(groups))[allowed]


def _needed(asked: Ints, config: MatchConfig) -> Ints:
    return np.minimum(np.ceil(asked * config.share), config.enough).astype(np.intp)
