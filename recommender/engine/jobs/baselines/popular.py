"""The `popular` model: the jobs with the most users lately. It also fills other lists."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Ints
from recommender.engine.config import setting
from recommender.engine.jobs.data import DAY, JobData, Reason
from recommender.engine.jobs.index.interactions import InteractionLog
from recommender.engine.jobs.index.jobs import Segment
from recommender.engine.jobs.query import MIN_SUPPORT, Query, ScoredRow


@dataclass(frozen=True)
class PopularConfig:
    days: float = setting(14.0, "How far back interactions count. Less follows trends sooner.", low=1, high=3650)
    new_days: float = setting(7.0, "For how long a job is called new.", low=0, high=365, refit=False)


@dataclass(frozen=True)
class PopularModel:
    Config = PopularConfig
    rows: Ints  # the open jobs with any interaction, the most popular first
    counts: Ints  # of users, for every job of the build

    @classmethod
    def fit(cls, data: JobData, segment: Segment, log: InteractionLog, config: PopularConfig) -> "PopularModel":
        recent = log.interactions.between(data.now - config.days * DAY, data.now)
        counts = np.bincount(recent.rows, minlength=log.job_count)
        rows = segment.newest[counts[segment.newest] > 0]
        return cls(rows[np.argsort(-counts[rows], kind="stable")], counts.astype(np.int32))

    def rank(self, query: Query, config: PopularConfig) -> Iterator[ScoredRow]:
        for rows in query.allowed_among(self.rows):
            for row in rows.tolist():
                yield ScoredRow(row, self.counts.item(row), self.reason(row, query, config), "popular")

    def fallback(self, query: Query, config: PopularConfig) -> Iterator[ScoredRow]:
        """Every eligible job, some twice: the popular ones, then the newest."""
        for order in (self.rows, query.index.newest):
            for rows in query.allowed_among(order):
                for row in rows.tolist():
                    yield ScoredRow(row, 0.0, self.reason(row, query, config), "popular")

    def reason(self, row: int, query: Query, config: PopularConfig) -> Reason:
        """What can be said of a job that nothing about the user speaks for."""
        if row < len(self.counts) and self.counts[row] - (row in query.history_rows) >= MIN_SUPPORT:
            return Reason.POPULAR
        is_new = query.now - query.index.columns.posted_at[row] < config.new_days * DAY
        return Reason.NEW if is_new else Reason.OPEN
