"""Fits the project models on the projects that may be suggested."""

from recommender.datasets.projects import listable_documents
from recommender.engine.projects.build import ProjectBuild, ProjectSettings


def fit(settings: ProjectSettings) -> ProjectBuild:
    return ProjectBuild.fit(listable_documents(), settings)
