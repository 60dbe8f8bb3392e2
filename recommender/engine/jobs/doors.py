"""Which open jobs are a good match for a person's skills, and which one more skill would make so."""

from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Ints, ascending, top
from recommender.engine.config import setting
from recommender.engine.jobs.catalogue import Catalogue
from recommender.engine.jobs.query import Query
from recommender.engine.ragged import distinct, places_of


@dataclass(frozen=True)
class MatchConfig:
    share: float = setting(0.5, "A job is a good match with this share of its skills.", low=0.05, high=1, refit=False)
    enough: int = setting(3, "So many of its skills make any job a good match.", low=1, high=100, refit=False)


def matching_count(query: Query, config: MatchConfig) -> int:
    rows, short = _shortfalls(query, config)
    return len(distinct(query.catalogue.columns.adverts[rows[short <= 0]])[0])


def doors(query: Query, config: MatchConfig) -> list[tuple[int, int]]:
    """Missing skills' ids, each with the number of jobs that it would add to `matching_count`, the highest first.

    Where there are any, only the skills that are asked for beside the person's own are offered.
    """
    catalogue = query.catalogue
    adverts = catalogue.columns.adverts
    rows, short = _shortfalls(query, config)
    matched = np.zeros(catalogue.advert_count, bool)
    matched[adverts[rows[short <= 0]]] = True
    near = rows[(short == 1) & ~matched[adverts[rows]]]
    # A job that asks for very few skills is opened by one of them alone.
    small = _opened_by_one(catalogue, config)
    small = small[(places_of(rows, small) < 0) & query.allows(small) & ~matched[adverts[small]]]
    asked, alone = catalogue.skills.of(near), catalogue.skills.of(small)
    asked = asked.where(places_of(query.skills, asked.columns) < 0)
    if len(asked.columns):
        alone = alone.where(places_of(distinct(asked.columns)[0], alone.columns) >= 0)
    skills = np.concatenate([asked.columns, alone.columns])
    opened = np.concatenate([adverts[near].take(asked.owners), adverts[small].take(alone.owners)])
    counts = np.bincount(ascending(skills << 32 | opened) >> 32)
    offered = counts.nonzero()[0]
    return [(skill, counts.item(skill)) for skill in offered[top(counts[offered] * 1.0, query.request.limit)].tolist()]


def _opened_by_one(catalogue: Catalogue, config: MatchConfig) -> Ints:
    counts = catalogue.columns.skill_counts
    most = np.count_nonzero(_needed(np.arange(counts.max(initial=0) + 1), config) == 1)
    return ((counts > 0) & (counts <= most)).nonzero()[0]


def _shortfalls(query: Query, config: MatchConfig) -> tuple[Ints, Ints]:
    """The allowed jobs that ask for any of the person's skills, and how many more skills each needs."""
    rows, groups = distinct(query.catalogue.skills.holders(query.skills))
    short = _needed(query.catalogue.columns.skill_counts[rows], config) - np.bincount(groups)
    allowed = query.allows(rows)
    return rows[allowed], short[allowed]


def _needed(asked: Ints, config: MatchConfig) -> Ints:
    return np.minimum(np.ceil(asked * config.share), config.enough).astype(np.intp)
