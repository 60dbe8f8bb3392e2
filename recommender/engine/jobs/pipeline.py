"""How a job list is made: retrieve, features, rank, rerank."""

from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from itertools import chain, islice
from typing import TYPE_CHECKING

import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.engine.jobs.baselines import hybrid
from recommender.engine.jobs.data import ExclusionReason, JobTable, ListRequest, Recommendation
from recommender.engine.jobs.features.blocks import Features
from recommender.engine.jobs.index.jobs import JobIndex
from recommender.engine.jobs.query import Query, ScoredRow
from recommender.engine.jobs.ranking.rank import rank
from recommender.engine.jobs.ranking.scorer import HISTORY_ONLY, Scorer
from recommender.engine.jobs.rerank import first_page, rerank
from recommender.engine.jobs.retrieval.retriever import Evidence, retrieve
from recommender.engine.jobs.search.searcher import JobSearch, JobSearcher
from recommender.engine.jobs.similar import similar_jobs
from recommender.engine.jobs.skill_gaps import matching_count, skill_gaps
from recommender.engine.jobs.user import UserContext
from recommender.engine.search.query import ParsedQuery

if TYPE_CHECKING:
    from recommender.engine.jobs.build import JobBuild, JobSettings

_DEEPEST_RANK = 1000
_DECISIVE_LOG_ODDS = 3  # a lead of so much earns most of what a user's own ranking counts in a search


class JobRecommender:
    """A build, with the jobs added or edited since. Safe to read from many threads."""

    def __init__(
        self, build: "JobBuild", fresh: JobTable | None = None, skill_names: Mapping[int, str] | None = None
    ) -> None:
        """`skill_names` lets a search find the fresh jobs by their skills."""
        self.build, self.index = build, JobIndex(build.segment, fresh)
        self._fresh, self._skill_names = fresh, skill_names or {}

    @cached_property
    def searcher(self) -> JobSearcher:
        return JobSearcher(self.build.search, self.index, self._fresh, self._skill_names)

    def has_job(self, job: int) -> bool:
        return bool(self.index.rows_of(job) >= 0)

    def recommend(
        self, model: str, user: UserContext, request: ListRequest, settings: "JobSettings"
    ) -> list[Recommendation]:
        query = Query(self.index, user, request)
        return first_page(self._list(model, query, settings), query)

    def _list(self, model: str, query: Query, settings: "JobSettings") -> Iterator[ScoredRow]:
        """Best first, worked out as far as it is read. All models share the last step."""
        baselines = self.build.baselines
        fallback = baselines.popular.fallback(query, settings.popular)
        ranked: Iterator[ScoredRow]
        if model == "ranker":
            ranked = chain(self._rank(query, self.build.ranker.scorer, settings), fallback)
        elif model == "hybrid":
            parts = {part: baselines.rank(part, query, settings) for part in hybrid.PARTS}
            mixed = hybrid.interleave(parts, query, settings.hybrid)
            ranked = chain(mixed, self._like_history(query, settings), fallback)
        else:
            ranked = baselines.rank(model, query, settings)
        return rerank(ranked, query, settings.lists)

    def _rank(self, query: Query, scorer: Scorer, settings: "JobSettings") -> Iterator[ScoredRow]:
        evidence = Evidence(query, self.build.ranker.graph, self.build.ranker.retriever)
        candidates = retrieve(evidence)
        features = Features(evidence, candidates)
        return rank(features, scorer, self.build.baselines, settings.popular)

    def _like_history(self, query: Query, settings: "JobSettings") -> Iterator[ScoredRow]:
        """The jobs that read like the user's own, with nothing learned."""
        ranked = self._rank(query, HISTORY_ONLY, settings) if len(query.history_rows) else ()
        yield from (job._replace(source="history") for job in ranked if job.reason_job is not None)

    def search(
        self, parsed: ParsedQuery | None, user: UserContext | None, request: ListRequest, settings: "JobSettings"
    ) -> JobSearch:
        """The query retrieves the candidates. With a user, their features and the ranker then settle close calls."""
        if user is None:
            return JobSearch(self.searcher, parsed, request, settings.search)
        ranker = self.build.ranker
        evidence = cache(lambda: Evidence(Query(self.index, user, request), ranker.graph, ranker.retriever))

        def personal(rows: Ints) -> Floats:
            log_odds = ranker.scorer.scores(Features(evidence(), rows).matrix)
            return settings.search.personal * np.tanh((log_odds - np.median(log_odds)) / _DECISIVE_LOG_ODDS)

        return JobSearch(self.searcher, parsed, request, settings.search, personal)

    def similar(
        self, job: int | JobTable, user: UserContext, request: ListRequest, settings: "JobSettings"
    ) -> list[Recommendation]:
        """Jobs like one that the index has, or like the one row of a table."""
        rows, vector, adverts = self.index.look_up(job)
        query = Query(self.index, user, request).excluding(adverts)
        ranked = similar_jobs(vector, rows, query, self.build.ranker, settings.similar)
        fallback = self.build.baselines.popular.fallback(query, settings.popular)
        return first_page(rerank(chain(ranked, fallback), query, settings.lists), query)

    def skill_gaps(self, user: UserContext, request: ListRequest, settings: "JobSettings") -> list[tuple[int, int]]:
        return skill_gaps(Query(self.index, user, request), settings.match)

    def matching_count(self, user: UserContext, request: ListRequest, settings: "JobSettings") -> int:
        return matching_count(Query(self.index, user, request), settings.match)

    def rank_of(
        self, model: str, user: UserContext, job: int, request: ListRequest, settings: "JobSettings"
    ) -> int | ExclusionReason:
        """The job's rank in that user's list, from 1, or why it has none."""
        query, columns = Query(self.index, user, request), self.index.columns
        rows = self.index.known_rows([job])
        if not len(rows):
            return ExclusionReason.UNKNOWN
        if columns.ends_at[rows[0]] <= request.now or job in request.closed:
            return ExclusionReason.CLOSED
        if job in user.state.excluded or job in request.shown:
            return ExclusionReason.EXCLUDED
        if not self.index.passes(rows, request.filters)[0]:
            return ExclusionReason.FILTERED
        if not query.allows(rows)[0]:
            return ExclusionReason.REPOST
        listed = islice(self._list(model, query, settings), _DEEPEST_RANK)
        for place, other in enumerate(listed, 1):
            if columns.adverts[other.row] == columns.adverts[rows[0]]:
                return place if other.row == rows[0] else ExclusionReason.REPOST
        return ExclusionReason.NOT_A_CANDIDATE
