"""Jobs that name the user's skills, and jobs of the occupation that those point to."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags

from recommender.engine.arrays import Floats, Ints, Mask, top
from recommender.engine.config import setting
from recommender.engine.jobs.data import JobTable, Level
from recommender.engine.jobs.index.jobs import Segment
from recommender.engine.jobs.index.terms import FIELD_WIDTH, field_weights, phrase_terms, skill_terms
from recommender.engine.jobs.index.vectors import EMPTY, Hits
from recommender.engine.jobs.query import Query
from recommender.engine.ragged import first_of_each, positions_of, share_of_max, sum_by_key, weighted_sum
from recommender.engine.top_n import top_of_product

SKILL_FIELDS = field_weights(title=0.15, ngrams=0.15, skills=1, text=0.5)
OCCUPATION_FIELDS = field_weights(title=1, ngrams=1, skills=0.7, text=0.3)
_NEIGHBOUR_FIELDS = field_weights(title=1, skills=1, text=1)
_MAX_SKILLS = 400
# A skill's chance in any occupation: a share of its overall frequency, and a floor.
_BACKGROUND_SHARE, _BACKGROUND_FLOOR = 0.1, 0.002
_DIRECT_WEIGHT = 0.3  # what a direct hit counts beside a sampled job
# A manager has the skills of those whom they manage, so a few of management outweigh many others.
_MANAGERS_SHARE, _SHRINKAGE, _MANAGING_SKILLS, _MANAGER_BOOST = 0.55, 1.5, 2, 2.2
_SHARPNESS = 4  # how much the best of those outweigh the rest


@dataclass(frozen=True)
class OccupationsConfig:
    jobs: int = setting(10_000, "How many jobs show what skills mean. More slows a build.", low=0, high=10**5)
    neighbours: int = setting(25, "From how many similar jobs each borrows skills.", low=1, high=500)


@dataclass(frozen=True)
class Occupations:
    """Naive Bayes from skills to a sample of jobs, open or not.

    An employer tags only a few of the skills that a job takes, so each job's skills
    are smoothed over its nearest neighbours.
    """

    rows: Ints  # the sample
    log_lifts: csr_array  # (skill ids, sample): how much likelier the skill is there
    managing: Mask  # (skill ids,): it is mostly managers' posts that ask for it

    @classmethod
    def fit(cls, jobs: JobTable, segment: Segment, config: OccupationsConfig) -> "Occupations":
        newest = segment.columns.open_at(-np.inf)
        newest = newest[segment.columns.skill_counts[newest] > 0]
        rows = newest[first_of_each(segment.columns.adverts[newest])[: config.jobs]]
        if not len(rows):
            return cls(rows, csr_array((1, 1), dtype=np.float32), np.zeros(1, bool))
        by_term = diags(_NEIGHBOUR_FIELDS.repeat(FIELD_WIDTH))
        vectors = csr_array(segment.terms.by_job[rows] @ by_term)
        neighbours = top_of_product(vectors, vectors.T.tocsr(), config.neighbours)
        neighbours = diags(1 / np.asarray(neighbours.sum(axis=1)).ravel()) @ neighbours
        mentioned = segment.config.mention_weight * jobs.mentions[rows].sign()
        asked = (jobs.tags[rows] + mentioned).astype(np.float32)
        background = _BACKGROUND_SHARE * asked.mean(axis=0) + _BACKGROUND_FLOOR
        lifts = asked @ diags(1 / background, dtype=np.float32)
        smoothed = top_of_product(csr_array(neighbours), csr_array(lifts), _MAX_SKILLS)
        named = asked.sign().T
        of_managers = named @ (jobs.levels[rows] >= Level.MANAGER).astype(np.float32)
        managing = of_managers >= _MANAGERS_SHARE * (named.sum(axis=1) + _SHRINKAGE)
        return cls(rows, smoothed.log1p().T.tocsr(), managing)


class SkillSource:
    """`occupation` is the centroid of the `best` matches (pseudo-relevance feedback)."""

    def __init__(self, query: Query, occupations: Occupations, budget: int, feedback_jobs: int) -> None:
        phrases = [skill_terms(query.skills), *map(phrase_terms, query.user.skills.values())]
        self.vector = query.index.text_vector(phrases, np.ones(len(phrases)))
        self.hits = query.index.terms.search(self.vector, SKILL_FIELDS, budget)
        self.best: Hits = EMPTY
        self.is_manager = False
        if len(query.skills):
            known = query.skills[query.skills < occupations.log_lifts.shape[0]]
            sampled, odds = weighted_sum(occupations.log_lifts, known, np.ones(len(known)))
            sampled, (direct, cosines) = occupations.rows.take(sampled), self.hits
            weights = np.concatenate([share_of_max(odds), _DIRECT_WEIGHT * share_of_max(cosines)])
            rows, scores = sum_by_key(np.concatenate([sampled, direct]), weights)
            managing = int(occupations.managing.take(known).sum())
            self.is_manager = managing >= max(_MANAGING_SKILLS, len(query.skills) / 4)
            if self.is_manager:
                scores *= _manager_boosts(query, occupations, known, rows)
            self.best = best_of(rows, scores, feedback_jobs)
        self.occupation = query.index.terms.centroid(*self.best)


def _manager_boosts(query: Query, occupations: Occupations, skills: Ints, rows: Ints) -> Floats:
    """For managers' posts, as far as they are of the trade that the user's other skills show."""
    trade, of_trade = skills[~occupations.managing.take(skills)], np.ones(len(rows))
    if len(trade):
        sampled, odds = weighted_sum(occupations.log_lifts, trade, np.ones(len(trade)))
        of_trade = np.append(share_of_max(odds), 0)[positions_of(occupations.rows.take(sampled), rows)]
    is_managers = query.index.columns.levels.take(rows) >= Level.MANAGER.value
    return np.where(is_managers, _MANAGER_BOOST * np.sqrt(of_trade), 1)


def best_of(rows: Ints, scores: Floats, count: int) -> Hits:
    """With weights for feedback."""
    best = top(scores, count)
    return rows[best], share_of_max(scores[best]) ** _SHARPNESS
