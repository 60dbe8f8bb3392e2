"""Fits and scores the skill models on the site's profiles and postings."""

from collections.abc import Sequence
from typing import Any

from threadpoolctl import threadpool_limits

from recommender.datasets.skills import skill_data
from recommender.engine.skills import evaluation
from recommender.engine.skills.build import SkillBuild


def fit(settings: Any) -> SkillBuild:
    # In thousands of tiny solves, more threads only spin, on the web server's cores.
    with threadpool_limits(1):
        return SkillBuild.fit(skill_data(), settings)


def evaluate(settings: Any, models: Sequence[str]) -> dict[str, dict[str, Any]]:
    return evaluation.evaluate(skill_data(), settings, models)
