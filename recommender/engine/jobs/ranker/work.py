"""What line of work some skills point to, learned from the postings alone.

An employer tags only a few of the skills that a job takes. So each of a sample of postings borrows the
skills of those most like it, and a person's skills are matched with these fuller lists by naive Bayes.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags

from recommender.engine.arrays import Floats, Ints
from recommender.engine.config import setting
from recommender.engine.jobs.catalogue import Stock
from recommender.engine.jobs.data import JobTable
from recommender.engine.jobs.ranker.probes import field_weights
from recommender.engine.jobs.terms import FIELD_WIDTH
from recommender.engine.ragged import first_of_each, weighted_sum
from recommender.engine.top_n import top_of_product

_ALIKE = field_weights(title=1, skills=1, text=1)
_MOST_SKILLS = 400
# A skill's chance of turning up in any line of work: a share of its overall frequency, and a floor.
_STRAY_SHARE, _STRAY_FLOOR = 0.1, 0.002


@dataclass(frozen=True)
class WorkConfig:
    postings: int = setting(10_000, "How many postings show what skills mean. More slows a build.", low=0, high=10**5)
    neighbours: int = setting(25, "From how many like postings each borrows skills.", low=1, high=500)


@dataclass(frozen=True)
class LinesOfWork:
    rows: Ints  # the sampled postings
    lifts: csr_array  # (skill ids, sampled postings): the log of how much likelier the skill is there

    @classmethod
    def fit(cls, jobs: JobTable, stock: Stock, config: WorkConfig) -> "LinesOfWork":
        columns = stock.columns
        newest = columns.open_at(-np.inf)
        newest = newest[columns.skill_counts[newest] > 0]
        rows = newest[first_of_each(columns.adverts[newest])[: config.postings]]
        if not len(rows):
            return cls(rows, csr_array((1, 1), dtype=np.float32))
        vectors = csr_array(stock.terms.by_job[rows] @ diags(_ALIKE.repeat(FIELD_WIDTH)))
        alike = top_of_product(vectors, vectors.T.tocsr(), config.neighbours)
        alike = diags(1 / np.asarray(alike.sum(axis=1)).ravel()) @ alike
        asked = (jobs.tags[rows] + stock.config.mention_weight * jobs.mentions[rows].sign()).astype(np.float32)
        odds = asked @ diags(1 / (_STRAY_SHARE * asked.mean(axis=0) + _STRAY_FLOOR), dtype=np.float32)
        return cls(rows, top_of_product(csr_array(alike), csr_array(odds), _MOST_SKILLS).log1p().T.tocsr())

    def pointed_to(self, skills: Ints) -> tuple[Ints, Floats]:
        """Rows of postings, open or not, and how well each explains the skills."""
        known = skills[skills < self.lifts.shape[0]]
        sampled, scores = weighted_sum(self.lifts, known, np.ones(len(known)))
        return self.rows.take(sampled), scores
