"""The `applications` model: other people's recent applications, weighted by the cosine with the person's own."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from recommender.engine.arrays import Floats, Ints
from recommender.engine.config import setting
from recommender.engine.jobs.data import JobData, Kind, Why
from recommender.engine.jobs.query import CROWD, Choice, Query
from recommender.engine.jobs.window import own_window, site_window
from recommender.engine.ragged import distinct, gather, lengths_of, sums, totals


@dataclass(frozen=True)
class ApplicationsConfig:
    days: float = setting(14.0, "How far back applications count. More covers more people.", low=1, high=365)


@dataclass(frozen=True)
class ApplicationsModel:
    users: Ints
    by_user: csr_array  # (users, jobs)
    by_job: csr_array  # (jobs, users)
    days: float

    @classmethod
    def fit(cls, data: JobData, config: ApplicationsConfig) -> "ApplicationsModel":
        users, applied = site_window(data, Kind.APPLY, config.days)
        return cls(users, applied, applied.T.tocsr(), config.days)

    def rank(self, query: Query, _config: ApplicationsConfig) -> Iterator[Choice]:
        rows, scores, backers = self.scores(query)
        for batch in query.best_among(rows, scores):
            for place in batch.tolist():
                why = Why.SIMILAR_APPLICANTS if backers[place] >= CROWD else Why.OPEN
                yield Choice(rows.item(place), scores.item(place), why, "applications")

    def scores(self, query: Query) -> tuple[Ints, Floats, Ints]:
        """The other jobs that fellow applicants applied for, their scores, and how many people are behind each."""
        applied = own_window(query, Kind.APPLY, self.days)
        own = query.catalogue.known_rows(applied)
        fellows = gather(self.by_job, own[own < self.by_job.shape[0]])
        fellows = fellows.where(self.users[fellows.columns] != query.person.id)
        people, shared = totals(fellows.columns, fellows.values)
        cosines = shared / np.sqrt(len(applied) * lengths_of(self.by_user, people))
        theirs = gather(self.by_user, people)
        theirs = theirs.where(~np.isin(theirs.columns, own))
        rows, groups = distinct(theirs.columns)
        return rows, sums(groups, cosines[theirs.owners]), np.bincount(groups)
