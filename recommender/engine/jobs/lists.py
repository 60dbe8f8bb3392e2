"""The rules that make a ranking into a list that a person would accept."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import islice

from recommender.engine.config import setting
from recommender.engine.jobs.catalogue import TITLE_BITS
from recommender.engine.jobs.data import Pick, Why
from recommender.engine.jobs.query import Choice, Query

# With this many jobs held back, variety is not to be had and reading on would only cost time.
_MOST_WAITING = 500
_IMPERSONAL = Why.POPULAR, Why.NEW, Why.OPEN


@dataclass(frozen=True)
class ListsConfig:
    spacing: int = setting(
        10, "A company gets one more post of the same title for every so many places.", low=1, high=100, refit=False
    )
    company_spacing: int = setting(
        5, "The same for any posts of a company that are just popular or new.", low=1, high=100, refit=False
    )


def arranged(choices: Iterable[Choice], query: Query, config: ListsConfig) -> Iterator[Choice]:
    """Each advert once, those that the person has opened last, and no crowd of one company and title."""
    return _spaced(_unopened_first(once_each(choices, query), query), query, config)


def once_each(choices: Iterable[Choice], query: Query) -> Iterator[Choice]:
    adverts, seen = query.catalogue.columns.adverts, set()
    for choice in choices:
        if (advert := adverts.item(choice.row)) not in seen:
            seen.add(advert)
            yield choice


def _unopened_first(choices: Iterable[Choice], query: Query) -> Iterator[Choice]:
    adverts = query.catalogue.columns.adverts
    opened, later = set(adverts[query.history.rows].tolist()), []
    for choice in choices:
        if adverts.item(choice.row) in opened:
            later.append(choice)
        else:
            yield choice
    yield from later


def _spaced(choices: Iterable[Choice], query: Query, config: ListsConfig) -> Iterator[Choice]:
    roles = query.catalogue.columns.roles
    posts: Counter[int] = Counter()
    companies: Counter[int] = Counter()
    waiting: list[tuple[int, int, Choice]] = []
    placed = 0
    for rank, choice in enumerate(choices):
        due = 0
        if role := roles.item(choice.row):
            due = posts[role] * config.spacing
            posts[role] += 1
            if choice.why in _IMPERSONAL:
                due = max(due, companies[role >> TITLE_BITS] * config.company_spacing)
                companies[role >> TITLE_BITS] += 1
        heappush(waiting, (due, rank, choice))
        while waiting and (waiting[0][0] <= placed or len(waiting) > _MOST_WAITING):
            placed += 1
            yield heappop(waiting)[2]
    yield from (choice for _, _, choice in sorted(waiting))


def page(choices: Iterable[Choice], query: Query) -> list[Pick]:
    """The first of the choices, by job id. A job that was moved down takes the score above it, so scores never rise."""
    ids = query.catalogue.columns.ids
    picks: list[Pick] = []
    for row, score, why, source, like, text in islice(choices, query.request.limit):
        capped = min(score, picks[-1].score) if picks else score
        picks.append(Pick(ids.item(row), float(capped), why, source, None if like is None else ids.item(like), text))
    return picks
