"""A job search: the pipeline, with a query as its strongest evidence."""

import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Literal

import numpy as np

from recommender.engine.arrays import Ints, Mask
from recommender.engine.jobs.data import Filters, JobTable, ListRequest
from recommender.engine.jobs.index.jobs import JobIndex
from recommender.engine.jobs.line_of_work import key_skills_of
from recommender.engine.jobs.query import Query
from recommender.engine.jobs.search.catalogue import JobCatalogue
from recommender.engine.jobs.search.completions import Completer
from recommender.engine.jobs.search.facets import Counts, Facets, Steps
from recommender.engine.jobs.search.index import SearchSegment, overlaid
from recommender.engine.jobs.search.personal import Personal
from recommender.engine.jobs.user import UserContext
from recommender.engine.search.paging import Hit, page_of
from recommender.engine.search.query import ParsedQuery, QueryParser, tokens_of
from recommender.engine.search.ranking import Matches, Ranking, Scored, SearchConfig
from recommender.engine.search.synonyms import Synonyms, phrase_of
from text.normalise import fold_words

Sort = Literal["relevance", "date", "salary", "distance"]
_PARTS_OF_A_PLACE = re.compile(r"[,;/|()]| [-–] ")
_COMPLETER_SECONDS = 60
NO_DISTANCE = 1e9  # km: sorts last, and unlike infinity it fits in a cursor


class JobSearcher:
    """The search index of a build and its overlay. Safe to read from many threads."""

    def __init__(
        self, built: SearchSegment, jobs: JobIndex, fresh: JobTable | None, skill_names: Mapping[int, str]
    ) -> None:
        self.jobs = jobs
        self.index, self.captions = overlaid(built, jobs, fresh, skill_names)
        self.facets = Facets(jobs, self.captions)
        self._completer = lru_cache(1)(self._completer_at)

    def matches(self, text: str, config: SearchConfig, synonyms: Synonyms | None = None) -> Matches:
        """Of a text that is all words, such as a wanted title."""
        parser = QueryParser(self.index, synonyms or Synonyms.built_in())
        return Matches(self.index, parser.parse(parser.corrected(tokens_of(text))), config)

    def key_skills(self, job_ids: Sequence[int]) -> list[int]:
        """Those that set these jobs apart, the most telling first."""
        rows = self.jobs.known_rows(job_ids)
        return key_skills_of(self.jobs, rows, np.ones(len(rows)))

    def completer(self) -> Completer:
        """Of the jobs that will still be open when it is next made."""
        return self._completer((time.time() // _COMPLETER_SECONDS + 1) * _COMPLETER_SECONDS)

    def _completer_at(self, moment: float) -> Completer:
        newest = self.jobs.newest
        return Completer(self.jobs, self.captions, newest[self.jobs.columns.ends_at.take(newest) > moment])

    def place_named(self, text: str, *, is_announced: bool) -> str | None:
        """How the jobs spell that place. Unless it follows "in", it must be commoner as a place than in titles."""
        key = fold_words(text)
        spelling, jobs = self._places.get(key, (None, 0))
        if is_announced:
            return spelling or (text.title() if self.captions.locations.keys.containing([f" {key} "]).any() else None)
        if spelling and self.index.frequency(phrase_of(text))[0] > 2 * jobs:
            return None
        return spelling

    @cached_property
    def _places(self) -> dict[str, tuple[str, int]]:
        """The parts of the open jobs' locations, such as "Leeds" of "Leeds, UK", with their numbers of jobs."""
        names, places = self.captions.locations, dict[str, tuple[str, int]]()
        counts = names.counts(self.jobs.newest)
        for code in counts.nonzero()[0].tolist():
            for part in _PARTS_OF_A_PLACE.split(names.spellings.text(code)):
                # Two letters may be a state, but are likelier "IT" or "PA".
                if len(key := fold_words(part)) > 2 or not key.isascii():
                    spelling, jobs = places.get(key, (part.strip(), 0))
                    places[key] = spelling, jobs + counts.item(code)
        return places


class JobSearch:
    """One query under one request's filters. With no words, every eligible job is an exact match."""

    def __init__(
        self,
        searcher: JobSearcher,
        parsed: ParsedQuery | None,
        request: ListRequest,
        config: SearchConfig,
        personal: Personal | None = None,
    ) -> None:
        self._searcher, self._index, self._request = searcher, searcher.jobs, request
        # Unlike a list, a search keeps the jobs that the user has marked, and ranks those shown with the rest.
        self._catalogue = JobCatalogue(Query(self._index, UserContext(), replace(request, shown=())), personal, config)
        self._ranking: Ranking | None = None
        if parsed is None:
            self._is_exact = np.ones(searcher.index.size, bool)
        else:
            matches = Matches(searcher.index, parsed, config)
            self._ranking, self._is_exact = Ranking(matches, self._catalogue, self._catalogue.prior), matches.is_exact

    @cached_property
    def exact_rows(self) -> Ints:
        return self._ranking.exact_rows if self._ranking else self._catalogue.eligible(self._is_exact)

    def page(self, sort: Sort, count: int, after: Hit | None) -> list[Hit]:
        def exact() -> Scored:
            if self._ranking and sort == "relevance":
                return self._ranking.exact()
            return self._sorted(self.exact_rows, sort)

        def related() -> Scored:
            assert self._ranking
            scored = self._ranking.related()
            return scored if sort == "relevance" else self._sorted(scored.rows, sort)

        parts = (exact, related) if self._ranking else (exact,)
        return page_of(parts, self._index.columns.ids, count, after, self._is_shown if self._request.shown else None)

    def _is_shown(self, rows: Ints) -> Mask:
        adverts = self._index.columns.adverts
        return np.isin(adverts.take(rows), adverts.take(self._index.known_rows(self._request.shown)))

    def _sorted(self, rows: Ints, sort: Sort) -> Scored:
        columns, near = self._index.columns, self._request.filters.near
        if sort == "salary":
            return Scored(rows, columns.salaries.take(rows))
        if sort == "distance":
            distances = columns.distances(rows, near.points if near else ())
            return Scored(rows, -distances.min(axis=0, initial=NO_DISTANCE))
        return Scored(rows, columns.stated_posted_at.take(rows))

    def counts(self, steps: Steps) -> Counts:
        request = self._request
        unfiltered = Query(self._index, UserContext(), replace(request, filters=Filters(), shown=()))
        rows = self._index.newest_among(self._is_exact)
        return self._searcher.facets.counts(rows[unfiltered.allows(rows)], request.filters, request.now, steps)
