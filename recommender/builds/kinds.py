"""The three recommenders, and where each one's models are."""

from functools import cache
from typing import Any, NamedTuple

from django.conf import settings
from django.core.management import CommandError

_FEATURES = {"skills": "jobs", "jobs": "jobs", "projects": "projects"}


class Engine(NamedTuple):
    build: type[Any]
    defaults: Any
    models: tuple[str, ...]
    default_model: str


def enabled_recommenders() -> list[str]:
    return [name for name in _FEATURES if _FEATURES[name] in settings.KINDRED_FEATURES]


def require_enabled(name: str) -> None:
    if name not in enabled_recommenders():
        raise CommandError(f"The {name} recommender is switched off by KINDRED_FEATURES.")


@cache
def engine_of(name: str) -> Engine:
    """Imported on first use, so that a command starts without NumPy."""
    if name == "skills":
        from recommender.engine.skills import build as skills

        return Engine(skills.SkillBuild, skills.SkillSettings(), tuple(skills.MODELS), skills.DEFAULT_MODEL)
    if name == "jobs":
        from recommender.engine.jobs import build as jobs

        return Engine(jobs.JobBuild, jobs.JobSettings(), tuple(jobs.MODELS), jobs.DEFAULT_MODEL)
    from recommender.engine.projects import build

    return Engine(build.ProjectBuild, build.ProjectSettings(), tuple(build.MODELS), build.DEFAULT_MODEL)
