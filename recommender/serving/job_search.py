"""Job searches: read, ranked, checked against the database, and counted by filter."""

import math
import time
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple
from uuid import UUID, uuid4

from django.utils.functional import cached_property

from core import revisions
from jobs.filters import JobFilters, reach_of, salary_period
from jobs.pay.comparison import yearly
from jobs.rows import JobSummary
from recommender.datasets.jobs import engine_filters
from recommender.engine.jobs.data import ListRequest
from recommender.engine.jobs.pipeline import JobRecommender
from recommender.engine.jobs.search.facets import Steps
from recommender.engine.jobs.search.searcher import JobSearch, Sort
from recommender.engine.jobs.user import JobState
from recommender.engine.search.paging import Hit
from recommender.engine.search.query import ParsedQuery, QueryParser, tokens_of, written
from recommender.experiments.impressions import SearchDetails, record_impression
from recommender.serving import job_listing
from recommender.serving.cursors import SearchPosition
from recommender.serving.jobs import JobService
from recommender.serving.search_filters import FilterReader
from recommender.serving.synonyms import job_synonyms
from recommender.serving.users import Requester
from text.search_words import matching_spans

RADII_KM = 5, 10, 25, 50, 100  # the distances that are counted
_RADII = {reach_of(km): km for km in RADII_KM}
FIRST_PAGE = SearchPosition()
SORTS: tuple[Sort, ...] = "relevance", "date", "salary", "distance"
Facets = dict[str, list[tuple[Any, int]]]  # by parameter: each value, and how many adverts it would leave


class Reading(NamedTuple):
    """What a query was taken to mean."""

    parsed: ParsedQuery | None  # None where it has no words, or none but filters
    corrected: str | None  # all of it as it was read, if that differs from what was typed
    words: str  # what is left of it without the filters
    filters: dict[str, list[str]]  # taken from its words, by parameter, unless that parameter was given
    named: Collection[str] = ()  # the parameters that its words name, given or not


class SearchPage(NamedTuple):
    id: UUID
    hits: list[Hit]
    first_position: int
    cursor: str  # for the next page, if there is one


class JobSearchService:
    """Answers one search. `params` are the filters, as `JobFilters.of` takes them."""

    def __init__(
        self,
        requester: Requester,
        text: str,
        params: Mapping[str, Any],
        sort: Sort | None = None,
        position: SearchPosition = FIRST_PAGE,
    ) -> None:
        self.requester, self.text, self._params, self._position = requester, text.strip(), params, position
        self._revs = revisions.current()
        # A search is no part of an experiment on lists, so it names its model.
        self._lists = JobService(requester, "ranker", revs=self._revs)
        self.vocab = self._lists.vocab
        self._sort, self._now = sort, time.time()
        self._closed = list(self._lists.overlay.closed)

    @property
    def build_id(self) -> int | None:
        return self._lists.live.build_id

    @property
    def is_complete(self) -> bool:
        """False while so many jobs await a build that only some are looked at. Counts may then be too low."""
        return self._lists.overlay.recommender is not None

    @property
    def state(self) -> JobState:
        """What the requester has saved, hidden and applied for."""
        return self._lists.user.state if self.requester.id else JobState()

    @cached_property
    def _recommender(self) -> JobRecommender:
        after = self._position.after if self._position.sort == "date" else None
        return self._lists.overlay.recommender_for_search(self.text, JobFilters.of(self._params), after and after.key)

    @cached_property
    def reading(self) -> Reading:
        if not self.text:
            return Reading(None, None, "", {})
        searcher, typed = self._recommender.searcher, tokens_of(self.text)
        parser = QueryParser(searcher.index, job_synonyms(self._revs))
        reader = FilterReader(searcher, parser)
        tokens = parser.corrected(typed, keep=reader.filter_words(typed))
        rest, named = reader.read(tokens)
        parsed = parser.parse(rest) if rest or not tokens else None
        filters = {name: values for name, values in named.items() if not self._params.get(name)}
        words = self.text if rest == typed else written(rest)
        return Reading(parsed, written(tokens) if tokens != typed else None, words, filters, set(named))

    @cached_property
    def filters(self) -> JobFilters:
        return JobFilters.of({**self._params, **self.reading.filters})

    @property
    def sorts(self) -> list[Sort]:
        """The orders that this search can have, the default first."""
        is_possible = {"relevance": self.reading.parsed, "distance": self.filters.near and self.filters.near.points}
        return [sort for sort in SORTS if is_possible.get(sort, True)]

    @property
    def sort(self) -> Sort:
        return self._sort if self._sort and self._sort in self.sorts else self.sorts[0]

    def _search(self, shown: Sequence[int] = ()) -> JobSearch:
        request = ListRequest(self._now, 0, engine_filters(self.filters), shown, self._closed)
        user = self._lists.user if self.requester.personalise or self.requester.given_skills else None
        return self._recommender.search(self.reading.parsed, user, request, self._lists.settings)

    @cached_property
    def _latest(self) -> JobSearch:
        return self._search()

    def page(self, limit: int) -> SearchPage:
        """The database has the last word on whether a job is open, since the overlay may be a moment old."""
        position = self._position_in_order()
        wanted = position.skip + limit + 1  # one more shows whether there is another page
        while True:
            self._latest = self._search(position.shown)
            hits = self._latest.page(self.sort, wanted, position.after)[position.skip :]
            ineligible = self._ineligible({hit.id for hit in hits})
            if not ineligible:
                break
            self._closed += ineligible
        return self._page_of(hits, limit)

    def record(self, page: SearchPage, *, is_repeat: bool = False) -> UUID | None:
        """Logs the impression, and gives its id. `is_repeat` is for a reload, or the same query refined.

        Nothing is logged without a query, or for a user with personalisation off.
        """
        if not self.text or (self.requester.id and not self.requester.personalise):
            return None
        record_impression(
            list_id=page.id,
            user_id=self.requester.id,
            kind="search",
            model="search",
            build_id=self.build_id,
            arm_id=None,
            first_position=page.first_position,
            jobs=[hit.id for hit in page.hits],
            sources=["exact" if hit.is_exact else "related" for hit in page.hits],
            search=SearchDetails(self.text, self.total, page.first_position == 1 and not is_repeat),
        )
        return page.id

    def every_job(self, limit: int) -> tuple[SearchPage, int]:
        """With no query and no list rule, for callers that need each record. It gives their number too."""
        after, skip = self._position_in_order().after, self._position.skip
        hits = job_listing.listed(self.filters, self.sort, after, skip, skip + limit + 1)
        return self._page_of(hits, limit), job_listing.open_jobs(self.filters).count()

    def _position_in_order(self) -> SearchPosition:
        """A bound from another order means nothing in this one."""
        return self._position if self._position.sort == self.sort else self._position._replace(after=None)

    def _page_of(self, hits: list[Hit], limit: int) -> SearchPage:
        cursor = self._position.following(hits[:limit], self.sort) if len(hits) > limit else ""
        return SearchPage(uuid4(), hits[:limit], self._position.offset + 1, cursor)

    def matched_words(self, texts: Iterable[str]) -> list[str]:
        """The words of those texts that match the query, as they are written there."""
        terms = self.reading.parsed.terms if self.reading.parsed else set()
        pieces = dict.fromkeys(" ".join(texts).split())
        found = (piece[start:stop] for piece in pieces for start, stop in matching_spans(piece, terms))
        return list(dict.fromkeys(found)) if terms else []

    def missing_skills(self, jobs: Sequence[JobSummary]) -> list[list[str]]:
        """For each of a page's jobs, the few that the requester lacks, of the skills that the page has in common."""
        key_skills = self._recommender.searcher.key_skills([job.pk for job in jobs])
        return [self._lists.missing_skills(job, key_skills) for job in jobs]

    def _ineligible(self, job_ids: set[int]) -> set[int]:
        overlay = self._lists.overlay
        if overlay.recommender and overlay.revision == self._revs[revisions.JOBS]:
            return set()
        eligible = job_listing.open_jobs(self.filters).filter(pk__in=job_ids)
        return job_ids.difference(eligible.ids())

    @property
    def total(self) -> int:
        """Of the exact matches, each advert once."""
        return len(self._latest.exact_rows)

    def facets(self) -> Facets:
        per_year = yearly(1, salary_period(self._params))
        quantiles = self._recommender.searcher.facets.salary_quantiles
        steps = {per_year * step: step for step in (_rounded(salary / per_year) for salary in quantiles)}
        facets = self._latest.counts(Steps(list(steps), list(_RADII)))._asdict()
        facets["radius_km"] = [(_RADII[reach], count) for reach, count in facets.pop("reach")]
        facets["salary_min"] = [(steps[salary], count) for salary, count in facets.pop("salary")]
        moments = facets.pop("posted")
        facets["posted_after"] = [(datetime.fromtimestamp(moment, UTC), count) for moment, count in moments]
        return facets


def _rounded(amount: float) -> float:
    """Down, to 1, 1.5, 2, 2.5 … times a power of ten."""
    unit = 10 ** math.floor(math.log10(amount)) / 2
    return round(amount // unit * unit, 2)
