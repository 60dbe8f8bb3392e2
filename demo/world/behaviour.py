"""The event log: views, and the searches, saves, applications, dismissals and hires around them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from demo.world.browsing import Views, generate_views
from demo.world.calendar import DAY, MINUTE, timestamps
from demo.world.market import Market, Record
from demo.world.people import People, user_id
from demo.world.vacancies import Vacancies, job_id
from recommender.engine.arrays import Floats, Ints, Mask

KINDS = ("view", "save", "unsave", "apply", "dismiss", "undismiss", "hire", "search")
NONE = -1  # the job of a search, and the query of any other event

APPLIES, SAVES, DISMISSES = 0.075, 0.045, 0.025  # mean chances after a first view
UNSAVES, UNDISMISSES, HIRES = 0.12, 0.06, 0.07  # chances after a save, a dismissal and an application
SEARCHES = 0.25  # the chance that a visit starts with one
BLOCK = 50_000  # events turned into records at a time


@dataclass(frozen=True)
class Log:
    """One row for each event."""

    users: Ints  # rows of `People`
    jobs: Ints  # rows of `Vacancies`
    kinds: Ints  # positions in `KINDS`
    queries: Ints  # positions in `search_terms(market)`
    at: Floats

    @classmethod
    def of(cls, kind: str, users: Ints, jobs: Ints, at: Floats) -> "Log":
        return cls(users, jobs, np.full(len(at), KINDS.index(kind), np.int8), np.full(len(at), NONE, np.int16), at)

    @classmethod
    def joined(cls, logs: list["Log"]) -> "Log":
        return cls(*(np.concatenate(columns) for columns in zip(*(vars(log).values() for log in logs), strict=True)))

    def __len__(self) -> int:
        return len(self.at)

    def __getitem__(self, rows: Ints | Mask | slice) -> "Log":
        return Log(*(column[rows] for column in vars(self).values()))


def search_terms(market: Market) -> list[str]:
    """Four for each role in turn: two of its titles and two of its skills."""
    return [term.lower() for role in market.roles for term in (*role.titles[:2], *role.skills[:2])]


def generate_log(rng: Generator, people: People, vacancies: Vacancies, count: int, now: float) -> Log:
    """Exactly `count` events, oldest first."""
    views = generate_views(rng, people, vacancies, count, now)
    seen = Log.of("view", views.users, views.jobs, views.at)
    first = _first_of_each(seen, views.users.astype(np.int64) * len(vacancies.adverts) + views.jobs)
    first = first[~people.crawlers[views.users[first]]]
    reactions, reacted = _reactions(rng, seen[first], people, vacancies, now)
    others = Log.joined([reactions, _searches(rng, views, people)])
    # The other events take the places of views that led to nothing.
    idle = np.setdiff1d(np.arange(count), first[reacted], assume_unique=True)
    kept = np.ones(count, bool)
    kept[rng.choice(idle, min(len(others), len(idle)), replace=False)] = False
    log = Log.joined([seen[kept], others])
    return log[np.argsort(log.at, kind="stable")[:count]]


def event_records(log: Log, market: Market) -> Iterator[Record]:
    terms = search_terms(market)
    for start in range(0, len(log), BLOCK):
        block = log[start : start + BLOCK]
        columns = (block.users.tolist(), block.jobs.tolist(), block.kinds.tolist(), block.queries.tolist())
        for user, job, kind, query, at in zip(*columns, timestamps(block.at), strict=True):
            if job == NONE:
                yield {"user": user_id(user), "kind": KINDS[kind], "query": terms[query], "at": at}
            else:
                yield {"user": user_id(user), "kind": KINDS[kind], "job": job_id(job), "at": at}


def _first_of_each(log: Log, keys: Ints) -> Ints:
    """The row of each key's earliest event."""
    order = np.argsort(log.at)
    return order[np.unique(keys[order], return_index=True)[1]]


def _fit(seen: Log, people: People, vacancies: Vacancies) -> Floats:
    """From 0 to 1: how well each job suits the person who opened it."""
    fit = np.ones(len(seen))
    for name, if_different in {"fields": 0.2, "roles": 0.35, "places": 0.4, "levels": 0.7, "types": 0.75}.items():
        fit[getattr(people.wants, name)[seen.users] != getattr(vacancies.offers, name)[seen.jobs]] *= if_different
    return fit


def _reactions(rng: Generator, seen: Log, people: People, vacancies: Vacancies, now: float) -> tuple[Log, Mask]:
    """What follows from people's first views of jobs, and which of those views may have led to something."""

    def after(causes: Log, kind: str, least: float, most: float) -> Log:
        log = Log.of(kind, causes.users, causes.jobs, causes.at + rng.uniform(least, most, len(causes)))
        return log[log.at < (now if kind == "hire" else np.minimum(now, vacancies.ends_at[log.jobs]))]

    def some(log: Log, chance: float) -> Log:
        return log[rng.random(len(log)) < chance]

    def chosen(weights: Floats, mean_chance: float) -> Mask:
        return rng.random(len(weights)) * weights.sum() < mean_chance * weights * len(weights)

    fit = _fit(seen, people, vacancies)
    applies, saves = chosen(fit, APPLIES), chosen(fit, SAVES)
    dismisses = chosen((1 - fit) ** 2, DISMISSES) & ~applies & ~saves
    applications = after(seen[applies], "apply", 2 * MINUTE, 25 * MINUTE)
    saved = after(seen[saves], "save", 5, MINUTE)
    dismissed = after(seen[dismisses], "dismiss", 3, 15)
    hires = after(some(applications, HIRES), "hire", 5 * DAY, 18 * DAY)
    changes_of_mind = [
        after(some(saved, UNSAVES), "unsave", MINUTE, 5 * DAY),
        after(some(dismissed, UNDISMISSES), "undismiss", 2, MINUTE),
    ]
    logs = [applications, saved, dismissed, hires[_first_of_each(hires, hires.users)], *changes_of_mind]
    return Log.joined(logs), applies | saves | dismisses


def _searches(rng: Generator, views: Views, people: People) -> Log:
    searched = views.opens_visit & (rng.random(len(views.at)) < SEARCHES)
    users = views.users[searched]
    log = Log.of("search", users, np.full(len(users), NONE, np.int32), views.at[searched] - 10)
    log.queries[:] = people.wants.roles[users] * 4 + rng.integers(4, size=len(users))
    return log
