"""The models that rank on their own. To add one, write its file and list it here.

A model is a frozen dataclass, which the build stores. It has a `Config` of settings,
`fit(data, segment, log, config)`, and `rank(query, config)`, which yields the jobs
that the query allows and the method supports, best first.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, get_type_hints

from recommender.engine.jobs.baselines import applications, popular, skills, views
from recommender.engine.jobs.data import JobData
from recommender.engine.jobs.index.interactions import InteractionLog
from recommender.engine.jobs.index.jobs import Segment
from recommender.engine.jobs.query import Query, ScoredRow


@dataclass(frozen=True)
class Baselines:
    """A field's name is the model's in the API, and that of its group of settings."""

    skills: skills.SkillsModel
    views: views.ViewsModel
    applications: applications.ApplicationsModel
    popular: popular.PopularModel

    @classmethod
    def fit(cls, data: JobData, segment: Segment, log: InteractionLog, settings: Any) -> "Baselines":
        return cls(*(model.fit(data, segment, log, getattr(settings, name)) for name, model in BASELINES.items()))

    def rank(self, name: str, query: Query, settings: Any) -> Iterator[ScoredRow]:
        return getattr(self, name).rank(query, getattr(settings, name))


BASELINES = get_type_hints(Baselines)
