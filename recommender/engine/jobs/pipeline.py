"""How a job list is made: retrieve, features, rank, rerank."""

from collections.abc import Mapping
from functools import cached_property
from itertools import chain, islice
from typing import TYPE_CHECKING, NamedTuple

from recommender.engine.arrays import Ints
from recommender.engine.jobs.data import ExclusionReason, JobTable, Level, ListRequest, Recommendation
from recommender.engine.jobs.index.jobs import JobIndex
from recommender.engine.jobs.line_of_work import key_skills, usual_titles
from recommender.engine.jobs.query import Query
from recommender.engine.jobs.rerank import NearCopyFilter, rerank, without_near_copies
from recommender.engine.jobs.retrieval.titles import TitleSource
from recommender.engine.jobs.search.personal import Personal
from recommender.engine.jobs.search.searcher import JobSearch, JobSearcher
from recommender.engine.jobs.similar import similar_jobs
from recommender.engine.jobs.skill_gaps import matching_count, skill_gaps
from recommender.engine.jobs.tiers import TieredRanking
from recommender.engine.jobs.user import UserContext
from recommender.engine.search.query import ParsedQuery

if TYPE_CHECKING:
    from recommender.engine.jobs.build import JobBuild, JobSettings

_DEEPEST_RANK = 1000


class Placement(NamedTuple):
    rank: int  # from 1
    item: Recommendation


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
        ranking = self._ranking(Query(self.index, user, request), settings)
        return ranking.page(ranking.of(model))

    def _ranking(self, query: Query, settings: "JobSettings") -> TieredRanking:
        wanted = [self.searcher.matches(title, settings.search, query.request.synonyms) for title in query.user.titles]
        return TieredRanking(self.build, query, TitleSource(query, wanted, settings.titles), settings)

    def search(
        self, parsed: ParsedQuery | None, user: UserContext | None, request: ListRequest, settings: "JobSettings"
    ) -> JobSearch:
        """The query retrieves the candidates. With a user, their features and the ranker then settle close calls."""
        personal = None
        if user and parsed:
            personal = Personal(Query(self.index, user, request), self.build.ranker, settings.dismissals)
        return JobSearch(self.searcher, parsed, request, settings.search, personal)

    def similar(
        self, job: int | JobTable, user: UserContext, request: ListRequest, settings: "JobSettings"
    ) -> list[Recommendation]:
        """Jobs like one that the index has, or like the one row of a table. Preferences do not order them."""
        rows, vector, adverts = self.index.look_up(job)
        query = Query(self.index, user, request).excluding(adverts)
        ranked = similar_jobs(vector, rows, query, self.build.ranker, settings.similar)
        ranking = self._ranking(query, settings)
        ranked = without_near_copies(chain(ranked, ranking.fallback(query)), query, rows.tolist())
        return ranking.page(rerank(ranked, query, settings.lists))

    def key_skills(self, user: UserContext, request: ListRequest, settings: "JobSettings") -> list[int]:
        """Of the user's line of work, the most telling first."""
        return key_skills(self._ranking(Query(self.index, user, request), settings).evidence)

    def suggestions(
        self, user: UserContext, request: ListRequest, settings: "JobSettings"
    ) -> tuple[list[int], Level | None]:
        """For preferences to start from: jobs with the usual titles of the user's line of work, and a level."""
        evidence = self._ranking(Query(self.index, user, request), settings).evidence
        level = Level.MANAGER if evidence.skills.is_manager else None
        return self.index.columns.ids[usual_titles(evidence)].tolist(), level

    def skill_gaps(self, user: UserContext, request: ListRequest, settings: "JobSettings") -> list[tuple[int, int]]:
        query = Query(self.index, user, request)
        return skill_gaps(query, self.key_skills(user, request, settings), settings.match)

    def matching_count(self, user: UserContext, request: ListRequest, settings: "JobSettings") -> int:
        return matching_count(Query(self.index, user, request), settings.match)

    def placement_of(
        self, model: str, user: UserContext, job: int, request: ListRequest, settings: "JobSettings"
    ) -> Placement | ExclusionReason:
        """The job's place in that user's list, or why it has none."""
        query, columns = Query(self.index, user, request), self.index.columns
        rows = self.index.known_rows([job])
        if not len(rows):
            return ExclusionReason.UNKNOWN
        if exclusion := _exclusion(query, rows):
            return exclusion
        ranking, above = self._ranking(query, settings), list[int]()
        for other in islice(ranking.of(model), _DEEPEST_RANK):
            if other.row == rows[0]:
                return Placement(len(above) + 1, ranking.page([other])[0])
            if columns.adverts[other.row] == columns.adverts[rows[0]]:
                return ExclusionReason.REPOST
            above.append(other.row)
        if NearCopyFilter(query, above).is_copy(rows.item()):
            return ExclusionReason.NEAR_COPY
        return ExclusionReason.NOT_A_CANDIDATE


def _exclusion(query: Query, rows: Ints) -> ExclusionReason | None:
    """Why the one job at `rows` is not eligible."""
    index, request = query.index, query.request
    job = index.columns.ids[rows].item()
    if index.columns.ends_at[rows[0]] <= request.now or job in request.closed:
        return ExclusionReason.CLOSED
    if job in query.user.state.excluded or job in request.shown:
        return ExclusionReason.EXCLUDED
    if query.is_hidden(rows)[0]:
        return ExclusionReason.HIDDEN_COMPANY
    if not index.passes(rows, request.filters)[0]:
        return ExclusionReason.FILTERED
    return None if query.allows(rows)[0] else ExclusionReason.REPOST
