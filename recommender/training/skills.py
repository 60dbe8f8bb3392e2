"""Fits and scores the skill models on the site's profiles and postings."""

from collections.abc import Sequence
from typing import Any

from threadpoolctl import threadpool_limits

from recommender.datasets.skills import skill_data
from recommender.engine.skills import evaluation
from recommender.engine.skills.build import SkillBuild, SkillSettings
from recommender.engine.skills.data import SkillData

# Bounds a build's memory on a site that has closed millions of jobs. The latest are kept.
MOST_POSTINGS = 200_000


def fit(settings: SkillSettings) -> SkillBuild:
    # The fit is thousands of tiny solves. More threads only spin, on cores that the web server needs.
    with threadpool_limits(1):
        return SkillBuild.fit(read_data(), settings)


def evaluate(settings: SkillSettings, models: Sequence[str]) -> dict[str, dict[str, Any]]:
    return evaluation.evaluate(read_data(), settings, models)


def read_data() -> SkillData:
    return skill_data(most_profiles=None, most_postings=MOST_POSTINGS)
