"""Fits a recommender's models on the site's own data."""

from contextlib import nullcontext
from typing import Any

from threadpoolctl import threadpool_limits

from recommender.builds.kinds import engine_of


def fit(name: str, settings: Any) -> Any:
    build, data = engine_of(name).build, training_data(name, settings)
    # The skill models make thousands of tiny solves, in which more threads only spin.
    with threadpool_limits(1) if name == "skills" else nullcontext():
        return build.fit(data, settings)


def training_data(name: str, settings: Any) -> Any:
    """Imported on first use, so that a command starts without NumPy."""
    from core.encoder import site_encoder
    from recommender.datasets import jobs, projects, skills

    if name == "jobs":
        return jobs.job_data(settings.history.days)
    return skills.skill_data(encoder=site_encoder()) if name == "skills" else projects.project_data()
