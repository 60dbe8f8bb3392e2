"""When users' sessions happen, and which jobs they open."""

import itertools

import numpy as np
from numpy.random import Generator

from demo.world.calendar import DAY, HISTORY, HOUR, MINUTE
from demo.world.market import JobAttributes
from demo.world.people import People
from demo.world.sampling import draw
from demo.world.vacancies import Vacancies
from recommender.engine.arrays import Floats, Ints, Mask

VIEWS_PER_SESSION = 3
CRAWLED = 0.03  # of all views, in a world that has crawlers
VIEWS_PER_CRAWL = 300  # what a crawler opens in an hour, before it goes away for a while
SEARCH_SPREAD = 6 * DAY  # the spread of a user's sessions around the peak of their job search
POPULARITY_DECAY = 12 * DAY  # a job this much older than another is opened 1/e as often
FEW_JOBS = 6  # with only this many jobs to choose from, half of the views look further afield
BY_HOUR = [2, 1, 1, 1, 1, 2, 4, 7, 10, 12, 12, 12, 14, 13, 11, 10, 10, 11, 12, 14, 14, 11, 7, 4]
BY_WEEKDAY = [10, 8, 5, 7, 12, 12, 11]  # from Thursday, as the epoch is

# How closely a viewed job fits the person, narrowest first: what the two share, and the share of views that start
# looking there. A view that finds nothing open moves on to the next.
MATCH_TIERS = {
    ("roles", "places", "levels"): 0.2,
    ("roles", "places"): 0.3,
    ("fields", "places"): 0.12,
    ("roles",): 0.22,
    ("fields",): 0.08,
    ("places",): 0.05,
    (): 0.03,
}


def generate_views(
    rng: Generator, people: People, vacancies: Vacancies, count: int, now: float
) -> tuple[Ints, Ints, Floats, Mask]:
    """`count` views of open jobs: their users, jobs and times, and which start a session."""
    crawlers = np.flatnonzero(people.crawlers).astype(np.int32)
    crawled = round(count * CRAWLED) if len(crawlers) else 0
    users, at, starts_session = _sessions(rng, people, count - crawled, now)
    tiers = draw(rng, list(MATCH_TIERS.values()), len(users))
    crawls, steps = np.divmod(np.arange(crawled), VIEWS_PER_CRAWL)
    crawl_starts = now - rng.uniform(HOUR, HISTORY, crawled // VIEWS_PER_CRAWL + 1)
    users = np.concatenate([users, np.take(crawlers, crawls, mode="wrap")])
    at = np.concatenate([at, crawl_starts[crawls] + steps * HOUR / VIEWS_PER_CRAWL])
    tiers = np.pad(tiers, (0, crawled), constant_values=len(MATCH_TIERS) - 1)
    jobs = _choose_jobs(rng, people, vacancies, users, at, tiers)
    return users, jobs, at, np.pad(starts_session, (0, crawled))


def _sessions(rng: Generator, people: People, count: int, now: float) -> tuple[Ints, Floats, Mask]:
    """Each view's user and time, and whether it starts a session."""
    starts_session = rng.random(count) < 1 / VIEWS_PER_SESSION
    starts_session[:1] = True
    sessions = np.cumsum(starts_session) - 1
    users = draw(rng, people.activity, int(starts_session.sum()))
    peaks = rng.uniform(0, HISTORY, len(people.activity))
    starts = _session_times(rng, peaks[users] + rng.normal(0, SEARCH_SPREAD, len(users)), now)
    elapsed = np.cumsum(rng.uniform(0.3 * MINUTE, 3 * MINUTE, count))
    into_session = elapsed - elapsed[starts_session][sessions]
    return users[sessions], starts[sessions] + into_session % HOUR, starts_session


def _session_times(rng: Generator, offsets: Floats, now: float) -> Floats:
    """Inverse transform sampling: times that follow the week's traffic, and leave an hour for the session."""
    hours = np.arange((now - HISTORY) // HOUR + 1, now // HOUR - 1).astype(np.int64)
    traffic = np.cumsum(np.take(BY_HOUR, hours % 24) * np.take(BY_WEEKDAY, hours // 24 % 7))
    # Reflected at both ends, so that the first and last days are as busy as the others.
    quantiles = 1 - np.abs(offsets / HISTORY % 2 - 1)
    return (hours[np.searchsorted(traffic, quantiles * traffic[-1])] + rng.random(len(offsets))) * HOUR


def _choose_jobs(rng: Generator, people: People, vacancies: Vacancies, users: Ints, at: Floats, tiers: Ints) -> Ints:
    jobs = np.full(len(users), -1, np.int32)
    for number, shared in enumerate(MATCH_TIERS):
        sampler = _JobSampler(vacancies, _keys(vacancies.attributes, shared))
        user_keys = _keys(people.preferences, shared)
        # A draw may land on a job that had ended. The widest tier always holds one that had not.
        for _ in range(2) if shared else itertools.count():
            pending = np.flatnonzero((jobs < 0) & (tiers <= number))
            if not len(pending):
                break
            jobs[pending] = sampler.sample(rng, user_keys[users[pending]], at[pending])
    return jobs


def _keys(attributes: JobAttributes, shared: tuple[str, ...]) -> Ints:
    """One number for each row, equal where the `shared` columns are."""
    keys = np.zeros(len(attributes.roles), np.int64)
    for name in shared:
        keys = keys << 10 | getattr(attributes, name)
    return keys


class _JobSampler:
    """Inverse transform sampling over jobs sorted by key and date, so that a choice is one slice."""

    def __init__(self, vacancies: Vacancies, keys: Ints) -> None:
        self._vacancies = vacancies
        self._rows = np.argsort(keys, kind="stable")
        self._slots = keys[self._rows] * len(keys) + self._rows
        weights = vacancies.popularity * np.exp((vacancies.posted_at - vacancies.posted_at[-1]) / POPULARITY_DECAY)
        self._cumulative = np.concatenate([[0], np.cumsum(weights[self._rows])])

    def sample(self, rng: Generator, keys: Ints, at: Floats) -> Ints:
        """For each key and time, a job that was posted by then, or -1 if the choice is thin or the job had ended."""
        first_slots = keys * len(self._rows)
        starts = np.searchsorted(self._slots, first_slots)
        posted = np.searchsorted(self._vacancies.posted_at, at)
        stops = np.searchsorted(self._slots, first_slots + posted)
        targets = rng.uniform(self._cumulative[starts], self._cumulative[stops])
        drawn = np.searchsorted(self._cumulative, targets, side="right")
        rows = self._rows[np.minimum(drawn, stops) - 1]
        stays = rng.random(len(keys)) < (stops - starts) / (stops - starts + FEW_JOBS)
        return np.where(stays & (self._vacancies.ends_at[rows] > at), rows, -1)
