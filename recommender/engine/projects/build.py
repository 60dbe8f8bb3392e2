"""A build of both project models, and the catalogue that adds what has changed since."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from recommender.engine.projects.content import Content, ContentConfig
from recommender.engine.projects.data import Document, Pick, Query, ids_of
from recommender.engine.projects.features import Channel
from recommender.engine.projects.topics import Topics, TopicsConfig
from recommender.engine.stored import BrokenBuild

MODELS = ("content", "topics")
DEFAULT_MODEL = "content"


@dataclass(frozen=True)
class ProjectSettings:
    content: ContentConfig = field(default_factory=ContentConfig)
    topics: TopicsConfig = field(default_factory=TopicsConfig)


@dataclass(frozen=True)
class ProjectBuild:
    """Each model has `fit`, `encode` for projects that are newer than it, and `similar`."""

    content: Content
    topics: Topics

    @classmethod
    def fit(cls, data: Sequence[Document], settings: ProjectSettings) -> "ProjectBuild":
        """`data` is the projects that may be suggested."""
        return cls(Content.fit(data, settings.content), Topics.fit(data, settings.topics))

    def check(self) -> None:
        content, topics = self.content.rows, self.topics.rows
        if not np.array_equal(content.ids, topics.ids) or content.vectors.matrix.shape[0] != len(content.ids):
            raise BrokenBuild("The project models do not cover the same projects.")
        numbers = (content.vectors.matrix.data, content.subjects, topics.names.mixtures, topics.texts.mixtures)
        if not all(np.isfinite(array).all() for array in numbers):
            raise BrokenBuild("A project model holds a number that is not finite.")

    def summary(self) -> dict[str, Any]:
        features = np.bincount(self.content.rows.vectors.channels, minlength=len(Channel))
        sweep = {"log-likelihood by topic count": self.topics.likelihoods} if self.topics.likelihoods else {}
        return {
            "projects": len(self.content.rows.ids),
            "words": int(features[Channel.WORDS]),
            "wiring patterns": int(features[Channel.WIRING]),
            "topics": self.topics.lda.topics.shape[1],
            **sweep,
        }


class Catalogue:
    """A build, less the `changed` projects, plus the `fresh` versions of those that may still be suggested."""

    def __init__(self, build: ProjectBuild, fresh: Sequence[Document] = (), changed: Iterable[int] = ()) -> None:
        self.build = build
        self._fresh = fresh
        self._stale = np.unique(np.array([*changed, *(document.id for document in fresh)], np.int64))
        self._encoded: dict[str, Any] = {}

    def similar(self, model: str, query: Query, settings: ProjectSettings, also: Sequence[Document] = ()) -> list[Pick]:
        """At most `query.limit` projects, best first. `also` are further fresh ones, for this query alone."""
        fitted = getattr(self.build, model)
        if model not in self._encoded:
            self._encoded[model] = fitted.encode(self._fresh)
        fresh, stale = [self._encoded[model]], self._stale
        if also:
            fresh, stale = [*fresh, fitted.encode(also)], np.union1d(stale, ids_of(also))
        return fitted.similar(query, fresh, stale, getattr(settings, model))
