"""Which open jobs are a good match for a person's skills, and which one more skill would make so."""

from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Ints, top
from recommender.engine.config import setting
from recommender.engine.jobs.query import Query
from recommender.engine.ragged import distinct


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
    asked = catalogue.skills.of(near)
    asked = asked.where(~np.isin(asked.columns, query.skills))
    # A job that asks for very few skills is opened by one of them alone.
    untouched = np.ones(len(catalogue), bool)
    untouched[rows] = False
    small = catalogue.newest[_needed(catalogue.columns.skill_counts[catalogue.newest], config) == 1]
    small = small[untouched[small] & query.allows(small) & ~matched[adverts[small]]]
    alone = catalogue.skills.of(small)
    if len(asked.columns):
        alone = alone.where(np.isin(alone.columns, asked.columns))
    skills = np.concatenate([asked.columns, alone.columns])
    opened = adverts[np.concatenate([near[asked.owners], small[alone.owners]])]
    counts = np.bincount(np.unique(skills << 32 | opened) >> 32)
    return [
        (skill, counts.item(skill))
        for skill in top(counts.astype(float), query.request.limit).tolist()
        if counts[skill]
    ]


def _shortfalls(query: Query, config: MatchConfig) -> tuple[Ints, Ints]:
    """The allowed jobs that ask for any of the person's skills, and how many more skills each needs."""
    rows, groups = distinct(query.catalogue.skills.holders(query.skills))
    short = _needed(query.catalogue.columns.skill_counts[rows], config) - np.bincount(groups)
    allowed = query.allows(rows)
    return rows[allowed], short[allowed]


def _needed(asked: Ints, config: MatchConfig) -> Ints:
    return np.minimum(np.ceil(asked * config.share), config.enough).astype(np.intp)
