"""The site's log, boiled down to when each person first showed interest in each job."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from recommender.engine.arrays import Floats, Ints, Mask, rows_of
from recommender.engine.config import setting
from recommender.engine.jobs.data import DAY, JobData, Kind
from recommender.engine.ragged import distinct, places_of

INTEREST = (Kind.VIEW, Kind.SAVE, Kind.APPLY, Kind.HIRE)


@dataclass(frozen=True)
class CrawlersConfig:
    daily_jobs: int = setting(100, "A person's day is ignored when they open more jobs than this.", low=5, high=10**6)


@dataclass(frozen=True)
class Touches:
    """Distinct pairs of a person and a job, oldest first."""

    people: Ints  # positions in `Log.users`
    rows: Ints
    at: Floats

    def between(self, start: float, stop: float) -> "Touches":
        """From `start` up to, but not including, `stop`."""
        return self.where(slice(*self.at.searchsorted([start, stop])))

    def ages(self, now: float) -> Floats:
        """In days."""
        return ((now - self.at) / DAY).astype(np.float32)

    def where(self, kept: Mask | Ints | slice) -> "Touches":
        return Touches(self.people[kept], self.rows[kept], self.at[kept])

    def with_open_jobs(self, closes_at: Floats, now: float) -> "Touches":
        return self.where(closes_at[self.rows] > now)

    def first_of_each(self) -> "Touches":
        return self.where(np.sort(np.unique(self._pairs(), return_index=True)[1]))

    def without(self, others: "Touches") -> "Touches":
        return self.where(rows_of(np.sort(others._pairs()), self._pairs()) < 0)

    def _pairs(self) -> Ints:
        return self.people.astype(np.int64) << 32 | self.rows


@dataclass(frozen=True)
class Log:
    users: Ints  # ids, ascending
    jobs: int
    interest: Touches
    applications: Touches
    ignored: int  # how many pairs were a crawler's

    @classmethod
    def of(cls, data: JobData, config: CrawlersConfig) -> "Log":
        events = data.events
        users = np.sort(distinct(events.users)[0])
        rows = places_of(data.jobs.ids, events.jobs)
        every = Touches(places_of(users, events.users), rows, events.at)
        touched = every.where((rows >= 0) & np.isin(events.kinds, INTEREST)).first_of_each()
        applied = every.where((rows >= 0) & (events.kinds == Kind.APPLY)).first_of_each()
        days, counts = np.unique(_days(touched), return_counts=True)
        crawls = days[counts > config.daily_jobs]
        interest, applications = (part.where(rows_of(crawls, _days(part)) < 0) for part in (touched, applied))
        return cls(users, len(data.jobs.ids), interest, applications, len(touched.at) - len(interest.at))

    def nth_latest(self, depth: int) -> Touches:
        """Touches to hold out: of each person who did something before it, the one that lies `depth` from their last.

        An imported catalogue often holds only jobs that someone touched. There a job with no other touch
        would give itself away, so such touches are left out.
        """
        touches = self.interest
        counts = np.bincount(touches.people, minlength=len(self.users))
        held = touches.where(self._by_person[counts.cumsum()[counts > depth + 1] - depth - 1])
        return held.where(np.bincount(touches.rows, minlength=self.jobs)[held.rows] > 1)

    @cached_property
    def _by_person(self) -> Ints:
        return np.argsort(self.interest.people, kind="stable")


def _days(touches: Touches) -> Ints:
    """One number for each person's each day."""
    return (touches.people.astype(np.int64) << 32) + (touches.at // DAY).astype(np.int64)
