"""The list rules, which make any model's ranking a list that a user would accept.

What may not be listed at all is cut before ranking, by `Query.allows`. A rule is a step
from one lazy ranking to another, and none moves a job out of its `Tier`.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import chain, groupby, islice
from operator import attrgetter

import numpy as np

from recommender.engine.config import setting
from recommender.engine.jobs.data import EVERYWHERE, Reason, Recommendation
from recommender.engine.jobs.index.columns import TITLE_BITS
from recommender.engine.jobs.query import Query, ScoredRow

WINDOW = 10
# With this many jobs deferred, variety is not to be had, and reading on costs time.
_MAX_DEFERRED = 500
_IMPERSONAL = Reason.POPULAR, Reason.NEW, Reason.OPEN
_SAME_PLACE_KM = 15.0


@dataclass(frozen=True)
class RerankConfig:
    spacing: int = setting(
        10, "A company gets one more post of the same title for every so many places.", low=1, high=100, refit=False
    )
    company_spacing: int = setting(
        5, "The same for any posts of a company that are just popular or new.", low=1, high=100, refit=False
    )
    company_places: int = setting(
        3,
        "The most of any 10 places for a company that the user has shown no interest in.",
        low=1,
        high=WINDOW,
        refit=False,
    )


def rerank(ranked: Iterable[ScoredRow], query: Query, config: RerankConfig) -> Iterator[ScoredRow]:
    """A later rule prevails."""
    ranked = without_near_copies(without_reposts(ranked, query), query)
    cap = CompanyCap(query, config)
    for _, jobs in groupby(ranked, attrgetter("tier")):
        yield from cap.apply(_spaced(_seen_last(jobs, query), query, config))


def without_reposts(ranked: Iterable[ScoredRow], query: Query) -> Iterator[ScoredRow]:
    adverts, listed = query.index.columns.adverts, set()
    for job in ranked:
        if (advert := adverts.item(job.row)) not in listed:
            listed.add(advert)
            yield job


def without_near_copies(ranked: Iterable[ScoredRow], query: Query, listed: Iterable[int] = ()) -> Iterator[ScoredRow]:
    """Keeps the best of the jobs that share a description and a place. `listed` rows count as kept already."""
    copies = NearCopyFilter(query, listed)
    for job in ranked:
        if not copies.is_copy(job.row):
            copies.add(job.row)
            yield job


class NearCopyFilter:
    """Knows the copies of the rows that were added, shown on earlier pages, or dismissed."""

    def __init__(self, query: Query, listed: Iterable[int]) -> None:
        self._columns = query.index.columns
        self._groups: dict[int, list[int]] = defaultdict(list)
        shown = query.index.known_rows(query.request.shown).tolist()
        for row in chain(listed, shown, query.dismissed.tolist()):
            self.add(row)

    def add(self, row: int) -> None:
        self._groups[self._columns.copies.item(row)].append(row)

    def is_copy(self, row: int) -> bool:
        """One advert for two towns is two jobs. A job that is in no one town may be in either."""
        columns = self._columns
        if not (others := self._groups.get(columns.copies.item(row))):
            return False
        if columns.places.codes.item(row) in map(columns.places.codes.item, others):
            return True
        rows = np.array([row, *others])
        own, *places = columns.places.at(rows)
        if own in places or columns.states_no_place(rows).any() or EVERYWHERE in columns.areas.at(rows):
            return True
        return bool(columns.has_point[row] and columns.distances(rows[1:], columns.points[row]).min() <= _SAME_PLACE_KM)


def _seen_last(ranked: Iterable[ScoredRow], query: Query) -> Iterator[ScoredRow]:
    adverts = query.index.columns.adverts
    seen, deferred = set(query.history_adverts.tolist()), []
    for job in ranked:
        if adverts.item(job.row) in seen:
            deferred.append(job)
        else:
            yield job
    yield from deferred


def _spaced(ranked: Iterable[ScoredRow], query: Query, config: RerankConfig) -> Iterator[ScoredRow]:
    """Defers a job until it is far enough from the earlier ones of its company."""
    company_titles = query.index.columns.company_titles
    by_title, by_company = Counter[int](), Counter[int]()
    deferred: list[tuple[int, int, ScoredRow]] = []
    placed = 0
    for rank, job in enumerate(ranked):
        earliest = 0
        if title := company_titles.item(job.row):
            earliest = by_title[title] * config.spacing
            by_title[title] += 1
            if job.reason in _IMPERSONAL:
                company = title >> TITLE_BITS
                earliest = max(earliest, by_company[company] * config.company_spacing)
                by_company[company] += 1
        heappush(deferred, (earliest, rank, job._replace(is_deferred=True) if earliest > placed else job))
        while deferred and (deferred[0][0] <= placed or len(deferred) > _MAX_DEFERRED):
            placed += 1
            yield heappop(deferred)[2]
    yield from (job for _, _, job in sorted(deferred))


class CompanyCap:
    """Gives a company at most so many of any WINDOW places, across tiers and pages.

    A relevant job waits only for other relevant jobs. Those that move up meanwhile keep a title's spacing.
    """

    def __init__(self, query: Query, config: RerankConfig) -> None:
        self._companies, self._titles = query.index.columns.companies, query.index.columns.company_titles
        self._places = config.company_places
        self._exempt = query.companies_of_interest | {0}
        latest = query.index.known_rows(query.request.shown[1 - WINDOW :])
        self._latest = deque(self._companies[latest].tolist(), WINDOW - 1)
        self._latest_titles = deque(self._titles[latest].tolist(), min(WINDOW, config.spacing) - 1)

    def apply(self, ranked: Iterable[ScoredRow]) -> Iterator[ScoredRow]:
        unread, waiting = iter(ranked), list[ScoredRow]()
        while (position := self._next(waiting, unread)) is not None:
            job = waiting.pop(position)
            self._latest.append(self._companies.item(job.row))
            self._latest_titles.append(self._titles.item(job.row))
            yield job

    def _next(self, waiting: list[ScoredRow], unread: Iterator[ScoredRow]) -> int | None:
        """The position in `waiting` of the job to place. It reads into `waiting` as far as it must."""
        position, relevant = 0, None  # the first relevant job that was passed over
        while position < _MAX_DEFERRED:
            if position == len(waiting):
                if (job := next(unread, None)) is None:
                    break
                waiting.append(job)
            job = waiting[position]
            if (job.is_relevant or relevant is None) and self._has_room(job):
                return position
            if job.is_relevant and relevant is None:
                relevant = position
            if not (job.is_deferred or self._has_room(job)):
                waiting[position] = job._replace(is_deferred=True)
            position += 1
        return (relevant or 0) if waiting else None

    def _has_room(self, job: ScoredRow) -> bool:
        company, title = self._companies.item(job.row), self._titles.item(job.row)
        if title and title in self._latest_titles:
            return False
        return company in self._exempt or self._latest.count(company) < self._places


def first_page(ranked: Iterable[ScoredRow], query: Query) -> list[Recommendation]:
    """By job id. A deferred job takes the score above it, so that scores never rise."""
    ids = query.index.columns.ids
    page: list[Recommendation] = []
    for job in islice(ranked, query.request.limit):
        score = float(min(job.score, page[-1].score) if page else job.score)
        reason_id = None if job.reason_job is None else ids.item(job.reason_job)
        evidence = job.reason, job.source, reason_id, job.search
        page.append(Recommendation(ids.item(job.row), score, *evidence, job.is_relevant, job.is_deferred))
    return page
