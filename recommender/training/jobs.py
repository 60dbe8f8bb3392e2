"""Fits and scores the job models on the site's log."""

from collections.abc import Sequence
from typing import Any

from recommender.datasets.jobs import job_data
from recommender.engine.jobs import evaluation
from recommender.engine.jobs.build import JobBuild, JobSettings


def fit(settings: JobSettings) -> JobBuild:
    return JobBuild.fit(job_data(settings.history.days), settings)


def evaluate(settings: JobSettings, models: Sequence[str]) -> dict[str, dict[str, Any]]:
    return evaluation.evaluate(job_data(settings.history.days), settings, models)
