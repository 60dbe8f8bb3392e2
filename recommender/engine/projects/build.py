"""Every project model, fitted on the same projects and queried in the same way."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, make_dataclass
from typing import Any, get_type_hints

import numpy as np

from recommender.engine.projects.content import ContentModel
from recommender.engine.projects.data import Document, ProjectData, Query, ScoredProject, Segment
from recommender.engine.projects.search.index import SearchSegment
from recommender.engine.projects.topics import TopicsModel
from recommender.engine.stored import BrokenBuild, is_finite

DEFAULT_MODEL = "content"


@dataclass(frozen=True)
class ProjectBuild:
    """Each field but `search` is a model, and its name is the model's name in the API and settings.

    "Adding a model" in docs/projects.md lists what a model must have.
    """

    search: SearchSegment
    content: ContentModel
    topics: TopicsModel

    @classmethod
    def fit(cls, data: ProjectData, settings: Any) -> "ProjectBuild":
        listable = [project for project in data.public if project.is_listed]
        models = {name: model.fit(listable, getattr(settings, name)) for name, model in MODELS.items()}
        return cls(SearchSegment.of(data.public, models["content"].rows, data.encoder), **models)

    def check(self) -> None:
        for name in MODELS:
            if not is_finite(getattr(self, name)):
                raise BrokenBuild(f"The {name} model holds a number that is not finite.")

    def summary(self) -> dict[str, Any]:
        facts = {"projects": len(self.content.rows.ids)}
        for name in MODELS:
            facts |= getattr(self, name).summary()
        return facts | {"encoder": self.search.encoder.name if self.search.encoder else ""}


MODELS: dict[str, Any] = {name: model for name, model in get_type_hints(ProjectBuild).items() if name != "search"}
_CONFIGS = [(name, model.Config, model.Config()) for name, model in MODELS.items()]
ProjectSettings = make_dataclass("ProjectSettings", _CONFIGS, frozen=True)


class ProjectIndex:
    """A build, less the `changed` projects, plus an overlay of their listable versions."""

    def __init__(self, build: ProjectBuild, overlay: Sequence[Document] = (), changed: Iterable[int] = ()) -> None:
        self._build = build
        self._overlay = overlay
        self._stale = np.unique(np.array([*changed, *(one.id for one in overlay)], np.int64))
        self._encoded: dict[str, Segment] = {}  # the overlay, by model

    def similar(self, name: str, query: Query, settings: Any, extra: Sequence[Document] = ()) -> list[ScoredProject]:
        """That model's list, best first. `extra` joins the overlay for this query."""
        model = getattr(self._build, name)
        if name not in self._encoded:
            self._encoded[name] = Segment(model.encode(self._overlay))
        overlays, stale = [self._encoded[name]], self._stale
        if extra:
            overlays.append(Segment(model.encode(extra)))
            stale = np.union1d(stale, overlays[-1].rows.ids)
        segments = [Segment(model.rows, stale), *overlays]
        return model.similar(query, segments, getattr(settings, name))
