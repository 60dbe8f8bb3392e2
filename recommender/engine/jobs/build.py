"""All the job models, fitted together, and their settings."""

from dataclasses import dataclass, field, make_dataclass
from typing import Any

import numpy as np

from recommender.engine.jobs.baselines.hybrid import HybridConfig
from recommender.engine.jobs.baselines.registry import BASELINES, Baselines
from recommender.engine.jobs.data import EventKind, Events, JobData, ListRequest
from recommender.engine.jobs.fit import DismissalsConfig
from recommender.engine.jobs.index.interactions import CrawlersConfig, InteractionLog
from recommender.engine.jobs.index.jobs import Segment
from recommender.engine.jobs.index.terms import TermsConfig
from recommender.engine.jobs.pipeline import JobRecommender
from recommender.engine.jobs.ranking.ranker import Ranker, RankerSettings
from recommender.engine.jobs.rerank import RerankConfig
from recommender.engine.jobs.retrieval.titles import TitlesConfig
from recommender.engine.jobs.search.index import SearchSegment
from recommender.engine.jobs.similar import SimilarConfig
from recommender.engine.jobs.skill_gaps import MatchConfig
from recommender.engine.jobs.user import UserContext
from recommender.engine.ragged import columns_of
from recommender.engine.search.ranking import SearchConfig
from recommender.engine.stored import BrokenBuild, is_finite

MODELS = ("ranker", "hybrid", *BASELINES)
DEFAULT_MODEL = "ranker"
# Each baseline has a group of settings, under its name.
_groups = [(name, model.Config, model.Config()) for name, model in BASELINES.items()]
_BaselineSettings: Any = make_dataclass("_BaselineSettings", _groups, frozen=True)


@dataclass(frozen=True)
class JobSettings(_BaselineSettings, RankerSettings):
    search: SearchConfig = field(default_factory=SearchConfig)
    similar: SimilarConfig = field(default_factory=SimilarConfig)
    crawlers: CrawlersConfig = field(default_factory=CrawlersConfig)
    terms: TermsConfig = field(default_factory=TermsConfig)
    lists: RerankConfig = field(default_factory=RerankConfig)
    titles: TitlesConfig = field(default_factory=TitlesConfig)
    dismissals: DismissalsConfig = field(default_factory=DismissalsConfig)
    match: MatchConfig = field(default_factory=MatchConfig)
    hybrid: HybridConfig = field(default_factory=HybridConfig)


@dataclass(frozen=True)
class JobBuild:
    segment: Segment
    search: SearchSegment
    ranker: Ranker
    baselines: Baselines
    counts: dict[str, int]
    built_at: float

    @classmethod
    def fit(cls, data: JobData, settings: JobSettings) -> "JobBuild":
        segment = Segment.of(data.jobs, data.now, settings.terms, data.events)
        log = InteractionLog.of(data, settings.crawlers)
        counts = {
            "jobs": segment.documents,
            "open_jobs": len(segment.newest),
            "users": len(log.users),
            "events": len(data.events.at),
            "crawler_events": log.by_crawlers,
        }
        ranker = Ranker.fit(data, segment, log, settings)
        baselines = Baselines.fit(data, segment, log, settings)
        search = SearchSegment.of(data.jobs, data.now, data.skill_names, data.encoder)
        return cls(segment, search, ranker, baselines, counts, data.now)

    def check(self) -> None:
        """Raises BrokenBuild if this build must not serve."""
        weights = list(self.ranker.scorer.weights.values())
        terms, popularity = self.segment.terms.by_job.data, self.ranker.graph.popularity
        numbers = weights, terms, popularity.table
        if not (all(np.isfinite(part).all() for part in numbers) and is_finite(self.baselines)):
            raise BrokenBuild("A job model holds a number that is not finite.")
        if len(self.segment.newest):
            self._try_a_list()

    def _try_a_list(self) -> None:
        """For a user who viewed the newest job and has its skills, so every step runs."""
        rows, now = self.segment.newest[:1], self.built_at
        skills = columns_of(self.segment.skills.by_job, rows).tolist()
        jobs, kinds = self.segment.columns.ids[rows], np.array([EventKind.VIEW])
        view = Events(np.zeros(1, int), jobs, kinds, np.array([now]))
        user = UserContext(skills=dict.fromkeys(skills, ""), events=view)
        request = ListRequest(now, 1)
        listed = JobRecommender(self).recommend(DEFAULT_MODEL, user, request, JobSettings())
        if not listed or not np.isfinite(listed[0].score):
            raise BrokenBuild("The ranker gave no usable list in a trial, though jobs are open.")

    def summary(self) -> dict[str, Any]:
        encoder = self.search.encoder
        return {**self.counts, **self.ranker.report, "encoder": encoder.name if encoder else ""}
