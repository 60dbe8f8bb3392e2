"""The event log: views, and the searches, saves, applications, dismissals and hires around them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from demo.world.browsing import generate_views
from demo.world.calendar import DAY, MINUTE, timestamps
from demo.world.market import Market, Record
from demo.world.people import People, user_id
from demo.world.vacancies import Vacancies, job_id
from recommender.engine.arrays import Floats, Ints, Mask

KINDS = ("view", "save", "unsave", "apply", "dismiss", "undismiss", "hire", "search")
NONE = -1  # the job of a search, and the query of any other event

APPLIES, SAVES, DISMISSES = 0.075, 0.045, 0.025  # mean chances after a first view
UNSAVES, UNDISMISSES, HIRES = 0.12, 0.06, 0.07  # chances after a save, a dismissal and an application
SEARCHES = 0.25  # the chance that a session starts with one
MISMATCH_FACTORS = {"fields": 0.2, "roles": 0.35, "places": 0.4, "levels": 0.7, "types": 0.75}
BLOCK = 50_000  # events turned into records at a time


@dataclass(frozen=True)
class EventLog:
    """One row for each event."""

    users: Ints  # rows of `People`
    jobs: Ints  # rows of `Vacancies`
    kinds: Ints  # positions in `KINDS`
    queries: Ints  # positions in `search_terms(market)`
    at: Floats

    @classmethod
    def of(cls, kind: str, users: Ints, jobs: Ints, at: Floats) -> "EventLog":
        return cls(users, jobs, np.full(len(at), KINDS.index(kind), np.int8), np.full(len(at), NONE, np.int16), at)

    @classmethod
    def joined(cls, logs: list["EventLog"]) -> "EventLog":
        columns = zip(*(vars(log).values() for log in logs), strict=True)
        return cls(*map(np.concatenate, columns))

    def __len__(self) -> int:
        return len(self.at)

    def __getitem__(self, rows: Ints | Mask | slice) -> "EventLog":
        return EventLog(*(column[rows] for column in vars(self).values()))


def search_terms(market: Market) -> list[str]:
    """Four for each role in turn: two of its titles and two of its skills."""
    return [term.lower() for role in market.roles for term in (*role.titles[:2], *role.skills[:2])]


def generate_log(rng: Generator, people: People, vacancies: Vacancies, count: int, now: float) -> EventLog:
    """Exactly `count` events, oldest first."""
    users, jobs, at, starts_session = generate_views(rng, people, vacancies, count, now)
    views = EventLog.of("view", users, jobs, at)
    first = _first_of_each(views, users.astype(np.int64) * len(vacancies.adverts) + jobs)
    first = first[~people.crawlers[users[first]]]
    reactions, reacted = _reactions(rng, views[first], people, vacancies, now)
    searches = rng.random(count) < SEARCHES
    others = EventLog.joined([reactions, _searches(rng, views[starts_session & searches], people)])
    # The other events take the places of views that led to nothing.
    idle = np.setdiff1d(np.arange(count), first[reacted], assume_unique=True)
    kept = np.ones(count, bool)
    kept[rng.choice(idle, min(len(others), len(idle)), replace=False)] = False
    log = EventLog.joined([views[kept], others])
    return log[np.argsort(log.at, kind="stable")[:count]]


def event_records(log: EventLog, market: Market) -> Iterator[Record]:
    terms = search_terms(market)
    for start in range(0, len(log), BLOCK):
        block = log[start : start + BLOCK]
        columns = (block.users.tolist(), block.jobs.tolist(), block.kinds.tolist(), block.queries.tolist())
        for user, job, kind, query, at in zip(*columns, timestamps(block.at), strict=True):
            if job == NONE:
                yield {"user": user_id(user), "kind": KINDS[kind], "query": terms[query], "at": at}
            else:
                yield {"user": user_id(user), "kind": KINDS[kind], "job": job_id(job), "at": at}


def _first_of_each(log: EventLog, keys: Ints) -> Ints:
    """The row of each key's earliest event."""
    order = np.argsort(log.at)
    return order[np.unique(keys[order], return_index=True)[1]]


def _affinity(views: EventLog, people: People, vacancies: Vacancies) -> Floats:
    """From 0 to 1: how well each job suits the person who opened it."""
    affinity = np.ones(len(views))
    for name, factor in MISMATCH_FACTORS.items():
        preferred = getattr(people.preferences, name)[views.users]
        affinity[preferred != getattr(vacancies.attributes, name)[views.jobs]] *= factor
    return affinity


def _reactions(
    rng: Generator, views: EventLog, people: People, vacancies: Vacancies, now: float
) -> tuple[EventLog, Mask]:
    """What follows from people's first views of jobs, and which of those views may have led to something."""

    def after(causes: EventLog, kind: str, min_delay: float, max_delay: float) -> EventLog:
        log = EventLog.of(kind, causes.users, causes.jobs, causes.at + rng.uniform(min_delay, max_delay, len(causes)))
        return log[log.at < (now if kind == "hire" else np.minimum(now, vacancies.ends_at[log.jobs]))]

    def sample(log: EventLog, chance: float) -> EventLog:
        return log[rng.random(len(log)) < chance]

    def bernoulli(weights: Floats, mean_chance: float) -> Mask:
        return rng.random(len(weights)) * weights.sum() < mean_chance * weights * len(weights)

    affinity = _affinity(views, people, vacancies)
    applies, saves = bernoulli(affinity, APPLIES), bernoulli(affinity, SAVES)
    dismisses = bernoulli((1 - affinity) ** 2, DISMISSES) & ~applies & ~saves
    applications = after(views[applies], "apply", 2 * MINUTE, 25 * MINUTE)
    saved = after(views[saves], "save", 5, MINUTE)
    dismissed = after(views[dismisses], "dismiss", 3, 15)
    hires = after(sample(applications, HIRES), "hire", 5 * DAY, 18 * DAY)
    unsaved = after(sample(saved, UNSAVES), "unsave", MINUTE, 5 * DAY)
    undismissed = after(sample(dismissed, UNDISMISSES), "undismiss", 2, MINUTE)
    logs = [applications, saved, dismissed, hires[_first_of_each(hires, hires.users)], unsaved, undismissed]
    return EventLog.joined(logs), applies | saves | dismisses


def _searches(rng: Generator, views: EventLog, people: People) -> EventLog:
    """A search just before each view, for one of the four terms of the user's role."""
    log = EventLog.of("search", views.users, np.full_like(views.jobs, NONE), views.at - 10)
    log.queries[:] = people.preferences.roles[views.users] * 4 + rng.integers(4, size=len(views))
    return log
