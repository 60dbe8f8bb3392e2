"""When people visit, and which jobs they open."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from demo.world.calendar import DAY, HISTORY, HOUR, MINUTE
from demo.world.chance import draw
from demo.world.market import Positions
from demo.world.people import People
from demo.world.vacancies import Vacancies
from recommender.engine.arrays import Floats, Ints, Mask

VIEWS_A_VISIT = 3
CRAWLED = 0.03  # of all views, in a world that has crawlers
VIEWS_A_SWEEP = 300  # what a crawler opens in an hour, before it goes away for a while
SEARCH_LASTS = 6 * DAY  # the spread of one person's visits around the height of their search
STALE_AFTER = 12 * DAY  # a job this much older than another is opened 1/e as often
THIN = 6  # with only this many jobs to choose from, half of the views look further afield
BY_HOUR = [2, 1, 1, 1, 1, 2, 4, 7, 10, 12, 12, 12, 14, 13, 11, 10, 10, 11, 12, 14, 14, 11, 7, 4]
BY_WEEKDAY = [10, 8, 5, 7, 12, 12, 11]  # from Thursday, as the epoch is

# How closely a viewed job fits the person, narrowest first: what the two share, and the share of views that start
# looking there. A view that finds nothing open moves on to the next.
CIRCLES = {
    ("roles", "places", "levels"): 0.2,
    ("roles", "places"): 0.3,
    ("fields", "places"): 0.12,
    ("roles",): 0.22,
    ("fields",): 0.08,
    ("places",): 0.05,
    (): 0.03,
}


@dataclass(frozen=True)
class Views:
    users: Ints
    jobs: Ints
    at: Floats
    opens_visit: Mask


def generate_views(rng: Generator, people: People, vacancies: Vacancies, count: int, now: float) -> Views:
    """Exactly `count` views, each of a job that was open at the time."""
    crawlers = np.flatnonzero(people.crawlers).astype(np.int32)
    crawled = round(count * CRAWLED) if len(crawlers) else 0
    users, at, opens_visit = _visits(rng, people, count - crawled, now)
    circles = draw(rng, list(CIRCLES.values()), len(users))
    sweeps = np.arange(crawled) // VIEWS_A_SWEEP
    sweep_starts = now - rng.uniform(HOUR, HISTORY, crawled // VIEWS_A_SWEEP + 1)
    users = np.concatenate([users, np.take(crawlers, sweeps, mode="wrap")])
    at = np.concatenate([at, sweep_starts[sweeps] + np.arange(crawled) % VIEWS_A_SWEEP * HOUR / VIEWS_A_SWEEP])
    circles = np.concatenate([circles, np.full(crawled, len(CIRCLES) - 1, np.int32)])
    jobs = _choose_jobs(rng, people, vacancies, users, at, circles)
    return Views(users, jobs, at, np.concatenate([opens_visit, np.zeros(crawled, bool)]))


def _visits(rng: Generator, people: People, count: int, now: float) -> tuple[Ints, Floats, Mask]:
    """Who makes each view and when, and whether it is the first of a visit."""
    opens_visit = rng.random(count) < 1 / VIEWS_A_VISIT
    opens_visit[:1] = True
    visits = np.cumsum(opens_visit) - 1
    visitors = draw(rng, people.keenness, int(opens_visit.sum()))
    heights = rng.uniform(0, HISTORY, len(people.keenness))
    starts = _visit_times(rng, heights[visitors] + rng.normal(0, SEARCH_LASTS, len(visitors)), now)
    elapsed = np.cumsum(rng.uniform(0.3 * MINUTE, 3 * MINUTE, count))
    into_visit = elapsed - elapsed[opens_visit][visits]
    return visitors[visits], starts[visits] + into_visit % HOUR, opens_visit


def _visit_times(rng: Generator, offsets: Floats, now: float) -> Floats:
    """Maps offsets into the history onto times that follow the week's rhythm, and leave an hour for the visit."""
    hours = np.arange((now - HISTORY) // HOUR + 1, now // HOUR - 1).astype(np.int64)
    traffic = np.cumsum(np.take(BY_HOUR, hours % 24) * np.take(BY_WEEKDAY, hours // 24 % 7))
    # Reflected at both ends, so that the first and last days are as busy as the others.
    through = 1 - np.abs(offsets / HISTORY % 2 - 1)
    return (hours[np.searchsorted(traffic, through * traffic[-1])] + rng.random(len(offsets))) * HOUR


def _choose_jobs(rng: Generator, people: People, vacancies: Vacancies, users: Ints, at: Floats, circles: Ints) -> Ints:
    jobs = np.full(len(users), -1, np.int32)
    for number, shared in enumerate(CIRCLES):
        shelf = _Shelf(vacancies, _keys(vacancies.offers, shared))
        wanted = _keys(people.wants, shared)
        # A draw may land on a job that had ended. The widest circle always holds one that had not.
        tries = 0
        while len(looking := np.flatnonzero((jobs < 0) & (circles <= number))) and (tries < 2 or not shared):
            jobs[looking] = shelf.pick(rng, wanted[users[looking]], at[looking])
            tries += 1
    return jobs


def _keys(positions: Positions, shared: tuple[str, ...]) -> Ints:
    """One number for each row, equal where the `shared` columns are."""
    keys = np.zeros(len(positions.roles), np.int64)
    for name in shared:
        keys = keys << 10 | getattr(positions, name)
    return keys


class _Shelf:
    """Jobs in order of key, then of posting, so that those of one key that were posted by some time are one slice."""

    def __init__(self, vacancies: Vacancies, keys: Ints) -> None:
        self._vacancies = vacancies
        self._rows = np.argsort(keys, kind="stable")
        self._slots = keys[self._rows] * len(keys) + self._rows
        weights = vacancies.appeal * np.exp((vacancies.posted_at - vacancies.posted_at[-1]) / STALE_AFTER)
        self._totals = np.concatenate([[0], np.cumsum(weights[self._rows])])

    def pick(self, rng: Generator, keys: Ints, at: Floats) -> Ints:
        """For each key and time, a job that was posted by then, or -1 if the choice is thin or the job had ended."""
        first_slots = keys * len(self._rows)
        starts = np.searchsorted(self._slots, first_slots)
        stops = np.searchsorted(self._slots, first_slots + np.searchsorted(self._vacancies.posted_at, at))
        drawn = np.searchsorted(self._totals, rng.uniform(self._totals[starts], self._totals[stops]), side="right")
        rows = self._rows[np.minimum(drawn, stops) - 1]
        stays = rng.random(len(keys)) < (stops - starts) / (stops - starts + THIN)
        return np.where(stays & (self._vacancies.ends_at[rows] > at), rows, -1)
