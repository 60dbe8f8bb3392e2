"""The list rules, which make any model's ranking a list that a user would accept.

What may not be listed at all is cut before ranking, by `Query.allows`.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import islice

from recommender.engine.config import setting
from recommender.engine.jobs.data import Reason, Recommendation
from recommender.engine.jobs.index.columns import TITLE_BITS
from recommender.engine.jobs.query import Query, ScoredRow

# With this many jobs deferred, variety is not to be had, and reading on costs time.
_MAX_DEFERRED = 500
_IMPERSONAL = Reason.POPULAR, Reason.NEW, Reason.OPEN


@dataclass(frozen=True)
class RerankConfig:
    spacing: int = setting(
        10, "A company gets one more post of the same title for every so many places.", low=1, high=100, refit=False
    )
    company_spacing: int = setting(
        5, "The same for any posts of a company that are just popular or new.", low=1, high=100, refit=False
    )


def rerank(ranked: Iterable[ScoredRow], query: Query, config: RerankConfig) -> Iterator[ScoredRow]:
    """A rule is a step from one lazy ranking to another. A later one prevails."""
    ranked = _without_reposts(ranked, query)
    ranked = _seen_last(ranked, query)
    return _diversified(ranked, query, config)


def _without_reposts(ranked: Iterable[ScoredRow], query: Query) -> Iterator[ScoredRow]:
    adverts, listed = query.index.columns.adverts, set()
    for job in ranked:
        if (advert := adverts.item(job.row)) not in listed:
            listed.add(advert)
            yield job


def _seen_last(ranked: Iterable[ScoredRow], query: Query) -> Iterator[ScoredRow]:
    adverts = query.index.columns.adverts
    seen, deferred = set(query.history_adverts.tolist()), []
    for job in ranked:
        if adverts.item(job.row) in seen:
            deferred.append(job)
        else:
            yield job
    yield from deferred


def _diversified(ranked: Iterable[ScoredRow], query: Query, config: RerankConfig) -> Iterator[ScoredRow]:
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
        heappush(deferred, (earliest, rank, job))
        while deferred and (deferred[0][0] <= placed or len(deferred) > _MAX_DEFERRED):
            placed += 1
            yield heappop(deferred)[2]
    yield from (job for _, _, job in sorted(deferred))


def first_page(ranked: Iterable[ScoredRow], query: Query) -> list[Recommendation]:
    """By job id. A deferred job takes the score above it, so that scores never rise."""
    ids = query.index.columns.ids
    page: list[Recommendation] = []
    for row, score, reason, source, reason_job, search in islice(ranked, query.request.limit):
        capped = float(min(score, page[-1].score) if page else score)
        reason_id = None if reason_job is None else ids.item(reason_job)
        page.append(Recommendation(ids.item(row), capped, reason, source, reason_id, search))
    return page
