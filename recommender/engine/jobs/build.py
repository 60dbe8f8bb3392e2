"""All the job models, fitted together, and the questions that can be put to them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any

import numpy as np

from recommender.engine.jobs import doors, hybrid, lists
from recommender.engine.jobs.applications_knn import ApplicationsConfig, ApplicationsModel
from recommender.engine.jobs.catalogue import Catalogue, Stock
from recommender.engine.jobs.data import Absence, Events, JobData, JobTable, Kind, ListRequest, Pick
from recommender.engine.jobs.doors import MatchConfig
from recommender.engine.jobs.hybrid import HybridConfig
from recommender.engine.jobs.lists import ListsConfig
from recommender.engine.jobs.log import CrawlersConfig, Log
from recommender.engine.jobs.popular import PopularConfig, PopularModel
from recommender.engine.jobs.query import Choice, Model, Query
from recommender.engine.jobs.ranker.features import NAMES
from recommender.engine.jobs.ranker.model import RankerModel, RankerSettings
from recommender.engine.jobs.ranker.reasons import Witnesses
from recommender.engine.jobs.similar import SimilarConfig, similar
from recommender.engine.jobs.skills_tfidf import SkillsModel
from recommender.engine.jobs.terms import TermsConfig
from recommender.engine.jobs.user import UserContext
from recommender.engine.jobs.views_svd import ViewsConfig, ViewsModel
from recommender.engine.ragged import gather
from recommender.engine.stored import BrokenBuild

MODELS = ("ranker", "hybrid", "skills", "views", "applications", "popular")
DEFAULT_MODEL = "ranker"
_DEEPEST_PLACE = 1000


@dataclass(frozen=True)
class JobSettings(RankerSettings):
    similar: SimilarConfig = field(default_factory=SimilarConfig)
    crawlers: CrawlersConfig = field(default_factory=CrawlersConfig)
    terms: TermsConfig = field(default_factory=TermsConfig)
    lists: ListsConfig = field(default_factory=ListsConfig)
    match: MatchConfig = field(default_factory=MatchConfig)
    hybrid: HybridConfig = field(default_factory=HybridConfig)
    views: ViewsConfig = field(default_factory=ViewsConfig)
    applications: ApplicationsConfig = field(default_factory=ApplicationsConfig)
    popular: PopularConfig = field(default_factory=PopularConfig)


@dataclass(frozen=True)
class JobBuild:
    stock: Stock
    ranker: RankerModel
    views: ViewsModel
    applications: ApplicationsModel
    popular: PopularModel
    counts: dict[str, int]
    built_at: float

    @classmethod
    def fit(cls, data: JobData, settings: JobSettings) -> "JobBuild":
        stock = Stock.of(data.jobs, data.now, settings.terms, data.events, None)
        log = Log.of(data, settings.crawlers)
        return cls(
            stock,
            RankerModel.fit(data, stock, log, settings),
            ViewsModel.fit(data, settings.views),
            ApplicationsModel.fit(data, settings.applications),
            PopularModel.fit(log, stock.newest, data.now, settings.popular),
            {
                "jobs": stock.total,
                "open_jobs": len(stock.newest),
                "users": len(log.users),
                "events": len(data.events.at),
                "crawler_events": log.ignored,
            },
            data.now,
        )

    def check(self) -> None:
        """Raises BrokenBuild if this build must not serve."""
        if len(self.ranker.scorer.weights) != len(NAMES):
            raise BrokenBuild("The ranker was fitted to the features of another version.")
        numbers = self.views.factors, self.stock.terms.by_job.data, self.ranker.scorer.weights, self.ranker.graph.pulse
        if not all(np.isfinite(part).all() for part in numbers):
            raise BrokenBuild("A job model holds a number that is not finite.")
        if len(self.stock.newest):
            self._try_a_list()

    def _try_a_list(self) -> None:
        """For someone who viewed the newest job and has its skills, so that every part of the ranker runs."""
        row = self.stock.newest[:1]
        job, now = self.stock.columns.ids[row], self.built_at
        skills = dict.fromkeys(gather(self.stock.skills.by_job, row).columns.tolist(), "")
        person = UserContext(
            skills=skills, events=Events(np.zeros(1, int), job, np.array([Kind.VIEW]), np.array([now]))
        )
        picks = JobRecommender(self).recommend(DEFAULT_MODEL, person, ListRequest(now, 1), JobSettings())
        if not picks or not np.isfinite(picks[0].score):
            raise BrokenBuild("The ranker gave no usable list in a trial, though jobs are open.")

    def summary(self) -> dict[str, Any]:
        return {**self.counts, **self.ranker.report}


class JobRecommender:
    """A build with the jobs that were added or edited since. Safe to read from many threads."""

    def __init__(self, build: JobBuild, fresh: JobTable | None = None) -> None:
        self._build = build
        self._catalogue = Catalogue(build.stock, fresh)
        self._models: dict[str, Model] = {
            "skills": SkillsModel(),
            "views": build.views,
            "applications": build.applications,
            "popular": build.popular,
        }

    def knows(self, job: int) -> bool:
        return bool(self._catalogue.rows_of(job) >= 0)

    def recommend(self, model: str, person: UserContext, request: ListRequest, settings: JobSettings) -> list[Pick]:
        query = Query(self._catalogue, person, request)
        return lists.page(lists.arranged(self._ranked(model, query, settings), query, settings.lists), query)

    def similar(
        self, job: int | JobTable, person: UserContext, request: ListRequest, settings: JobSettings
    ) -> list[Pick]:
        """Jobs like one that it `knows`, or like the one row of a table."""
        catalogue = self._catalogue
        query = Query(catalogue, person, request)
        if isinstance(job, JobTable):
            rows = catalogue.known_rows(job.ids)
            terms = gather(catalogue.read(job).terms.by_job, np.zeros(1, np.intp))
            adverts = catalogue.adverts_of(job.adverts)
        else:
            rows = catalogue.known_rows([job])
            terms, adverts = catalogue.terms.of(rows), catalogue.columns.adverts[rows]
        query.barred_adverts[adverts[adverts >= 0]] = True
        query.barred_adverts[catalogue.columns.adverts[rows]] = True
        choices = self._filled(similar(terms, rows, query, self._build.ranker, settings.similar), query, settings)
        return lists.page(lists.arranged(choices, query, settings.lists), query)

    def doors(self, person: UserContext, request: ListRequest, settings: JobSettings) -> list[tuple[int, int]]:
        """Up to `request.limit` missing skills' ids, each with the number of jobs that it would make a good match."""
        return doors.doors(Query(self._catalogue, person, request), settings.match)

    def matching_count(self, person: UserContext, request: ListRequest, settings: JobSettings) -> int:
        """How many open jobs are a good match for the person's skills."""
        return doors.matching_count(Query(self._catalogue, person, request), settings.match)

    def place_of(
        self, model: str, person: UserContext, job: int, request: ListRequest, settings: JobSettings
    ) -> int | Absence:
        """The job's rank in that person's list, from 1, or why it has none."""
        catalogue = self._catalogue
        query = Query(catalogue, person, request)
        rows = catalogue.known_rows([job])
        if not len(rows):
            return Absence.UNKNOWN
        if catalogue.columns.closes_at[rows[0]] <= request.now or job in request.gone:
            return Absence.CLOSED
        if job in request.barred or job in person.state.excluded:
            return Absence.BARRED
        if not query.allows(rows)[0]:
            return Absence.REPOST if catalogue.passes(rows, request.filters)[0] else Absence.FILTERED
        adverts = catalogue.columns.adverts
        choices = lists.arranged(self._ranked(model, query, settings), query, settings.lists)
        for place, choice in enumerate(islice(choices, _DEEPEST_PLACE), 1):
            if adverts[choice.row] == adverts[rows[0]]:
                return place if choice.row == rows[0] else Absence.REPOST
        return Absence.NOT_A_CANDIDATE

    def _ranked(self, model: str, query: Query, settings: JobSettings) -> Iterator[Choice]:
        build = self._build
        witnesses = Witnesses(build.applications, lambda row: build.popular.why(row, query, settings.popular))
        if model == "ranker":
            return self._filled(build.ranker.rank(query, witnesses), query, settings)
        if model == "hybrid":
            parts = {part: self._ranked(part, query, settings) for part in hybrid.PARTS}
            mixed = hybrid.mixed(parts, query, settings.hybrid)
            return self._filled(chain(mixed, build.ranker.like_history(query, witnesses)), query, settings)
        return self._models[model].rank(query, getattr(settings, model, None))

    def _filled(self, choices: Iterator[Choice], query: Query, settings: JobSettings) -> Iterator[Choice]:
        return chain(choices, self._build.popular.fill(query, settings.popular))
