"""The `applications` model: user-based collaborative filtering, by cosine."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from recommender.engine.arrays import Floats, Ints
from recommender.engine.config import setting
from recommender.engine.jobs.data import EventKind, JobData, Reason
from recommender.engine.jobs.index.interactions import recent_matrix
from recommender.engine.jobs.query import MIN_SUPPORT, Query, ScoredRow
from recommender.engine.ragged import distinct, gather, lengths_of, sum_by_group, sum_by_key


@dataclass(frozen=True)
class ApplicationsConfig:
    days: float = setting(14.0, "How far back applications count. More covers more users.", low=1, high=365)


@dataclass(frozen=True)
class ApplicationsModel:
    Config = ApplicationsConfig
    users: Ints
    by_user: csr_array  # (users, jobs)
    by_job: csr_array  # (jobs, users)
    days: float

    @classmethod
    def fit(cls, data: JobData, segment: object, log: object, config: ApplicationsConfig) -> "ApplicationsModel":
        users, applied = recent_matrix(data, EventKind.APPLY, config.days)
        return cls(users, applied, applied.T.tocsr(), config.days)

    def rank(self, query: Query, config: ApplicationsConfig) -> Iterator[ScoredRow]:
        rows, scores, support = self.scores(query)
        for batch in query.best_among(rows, scores):
            for position in batch.tolist():
                reason = Reason.SIMILAR_APPLICANTS if support[position] >= MIN_SUPPORT else Reason.OPEN
                yield ScoredRow(rows.item(position), scores.item(position), reason, "applications")

    def scores(self, query: Query) -> tuple[Ints, Floats, Ints]:
        """The rows of the neighbours' other jobs, their scores, and their support."""
        applied = query.recent_jobs(EventKind.APPLY, self.days)
        own = query.index.known_rows(applied)
        edges = gather(self.by_job, own[own < self.by_job.shape[0]])
        edges = edges.where(self.users[edges.columns] != query.user.id)
        users, shared = sum_by_key(edges.columns, edges.values)
        cosines = shared / np.sqrt(len(applied) * lengths_of(self.by_user, users))
        theirs = gather(self.by_user, users)
        theirs = theirs.where(~np.isin(theirs.columns, own))
        rows, groups = distinct(theirs.columns)
        return rows, sum_by_group(groups, cosines[theirs.owners]), np.bincount(groups)
