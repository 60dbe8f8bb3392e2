"""The `popular` model: the jobs that the most people took up lately. It also fills other models' lists."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Ints
from recommender.engine.config import setting
from recommender.engine.jobs.data import DAY, Why
from recommender.engine.jobs.log import Log
from recommender.engine.jobs.query import CROWD, Choice, Query


@dataclass(frozen=True)
class PopularConfig:
    days: float = setting(14.0, "How far back interest counts. Less follows trends sooner.", low=1, high=3650)
    new_days: float = setting(7.0, "For how long a job is called new.", low=0, high=365, refit=False)


@dataclass(frozen=True)
class PopularModel:
    rows: Ints  # the open jobs that anyone took up, the most popular first
    people: Ints  # for every job of the build

    @classmethod
    def fit(cls, log: Log, open_rows: Ints, now: float, config: PopularConfig) -> "PopularModel":
        people = np.bincount(log.interest.between(now - config.days * DAY, now).rows, minlength=log.jobs)
        rows = open_rows[people[open_rows] > 0]
        return cls(rows[np.argsort(-people[rows], kind="stable")], people.astype(np.int32))

    def rank(self, query: Query, config: PopularConfig) -> Iterator[Choice]:
        for rows in query.allowed_among(self.rows):
            for row in rows.tolist():
                yield Choice(row, self.people.item(row), self.why(row, query, config), "popular")

    def fill(self, query: Query, config: PopularConfig) -> Iterator[Choice]:
        """Every job that the query allows, some twice: the popular ones, then the newest."""
        for order in (self.rows, query.catalogue.newest):
            for rows in query.allowed_among(order):
                yield from (Choice(row, 0.0, self.why(row, query, config), "popular") for row in rows.tolist())

    def why(self, row: int, query: Query, config: PopularConfig) -> Why:
        """What can be said of a job that nothing about the person speaks for."""
        if row < len(self.people) and self.people[row] - (row in query.history.rows) >= CROWD:
            return Why.POPULAR
        is_new = query.now - query.catalogue.columns.posted_at[row] < config.new_days * DAY
        return Why.NEW if is_new else Why.OPEN
