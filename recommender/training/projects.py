"""Fits the project models on the listable projects."""

from typing import Any

from projects.rows import listable_content
from recommender.datasets.projects import documents
from recommender.engine.projects.build import ProjectBuild


def fit(settings: Any) -> ProjectBuild:
    return ProjectBuild.fit(documents(listable_content()), settings)
