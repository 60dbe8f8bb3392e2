"""The site's events as implicit feedback: when each user first showed interest in a job."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from recommender.engine.arrays import Floats, Ints, Mask, sorted_positions
from recommender.engine.config import setting
from recommender.engine.jobs.data import APPLIED, DAY, EventKind, JobData
from recommender.engine.ragged import distinct, indicator, positions_of

_POSITIVE = EventKind.VIEW, EventKind.SAVE, *APPLIED


@dataclass(frozen=True)
class CrawlersConfig:
    daily_jobs: int = setting(100, "A user's day is ignored when they open more jobs than this.", low=5, high=10**6)


def pair_keys(first: Ints, second: Ints) -> Ints:
    """One number for each pair."""
    return (first.astype(np.int64) << 32) + second.astype(np.int64, copy=False)


@dataclass(frozen=True)
class Interactions:
    """Distinct pairs of a user and a job, oldest first."""

    users: Ints  # positions in `InteractionLog.users`
    rows: Ints
    at: Floats

    def where(self, kept: Mask | Ints | slice) -> "Interactions":
        return Interactions(self.users[kept], self.rows[kept], self.at[kept])

    def between(self, start: float, stop: float) -> "Interactions":
        """From `start` up to, but not including, `stop`."""
        return self.where(slice(*self.at.searchsorted([start, stop])))

    def ages(self, now: float) -> Floats:
        """In days."""
        return ((now - self.at) / DAY).astype(np.float32)

    def on_open_jobs(self, ends_at: Floats, now: float) -> "Interactions":
        return self.where(ends_at[self.rows] > now)

    def first_of_each(self) -> "Interactions":
        _, firsts = np.unique(pair_keys(self.users, self.rows), return_index=True)
        return self.where(np.sort(firsts))

    def without(self, others: "Interactions") -> "Interactions":
        dropped = np.sort(pair_keys(others.users, others.rows))
        return self.where(sorted_positions(dropped, pair_keys(self.users, self.rows)) < 0)

    def user_days(self) -> Ints:
        return pair_keys(self.users, (self.at // DAY).astype(np.int64))


@dataclass(frozen=True)
class InteractionLog:
    users: Ints  # ids, ascending
    job_count: int
    interactions: Interactions
    applications: Interactions
    by_crawlers: int  # how many interactions were left out

    @classmethod
    def of(cls, data: JobData, config: CrawlersConfig) -> "InteractionLog":
        events = data.events
        users = np.sort(distinct(events.users)[0])
        rows = positions_of(data.jobs.ids, events.jobs)
        every = Interactions(positions_of(users, events.users), rows, events.at)
        positive = every.where((rows >= 0) & np.isin(events.kinds, _POSITIVE)).first_of_each()
        applied = every.where((rows >= 0) & np.isin(events.kinds, APPLIED)).first_of_each()
        days, counts = np.unique(positive.user_days(), return_counts=True)
        crawls = days[counts > config.daily_jobs]
        kept = positive.where(sorted_positions(crawls, positive.user_days()) < 0)
        applied = applied.where(sorted_positions(crawls, applied.user_days()) < 0)
        return cls(users, len(data.jobs.ids), kept, applied, len(positive.at) - len(kept.at))

    def hold_out(self, depth: int) -> Interactions:
        """Each user's interaction that lies `depth` from their last, unless it is their first.

        An imported site often has only jobs that someone interacted with. There a job
        with no other interaction would give itself away, so it is never held out.
        """
        counts = np.bincount(self.interactions.users, minlength=len(self.users))
        lasts = counts.cumsum()[counts > depth + 1] - 1
        held_out = self.interactions.where(self._by_user[lasts - depth])
        degrees = np.bincount(self.interactions.rows, minlength=self.job_count)
        return held_out.where(degrees[held_out.rows] > 1)

    @cached_property
    def _by_user(self) -> Ints:
        return np.argsort(self.interactions.users, kind="stable")


def recent_matrix(data: JobData, kind: EventKind, days: float) -> tuple[Ints, csr_array]:
    """Who did that in the last days: their ids, ascending, and 0/1 of (users, jobs)."""
    recent = data.events.recent(kind, data.now, days)
    rows = sorted_positions(data.jobs.ids, data.events.jobs[recent])
    ids, users = np.unique(data.events.users[recent][rows >= 0], return_inverse=True)
    return ids, indicator(users, rows[rows >= 0], (len(ids), len(data.jobs.ids)))
