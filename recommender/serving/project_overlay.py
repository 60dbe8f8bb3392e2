"""What a search looks at: the live build's public projects, as they are now."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from core import revisions
from core.cache import ProcessCache
from projects.models import Deletion, Project, ProjectQuerySet
from projects.rows import content_by_id
from recommender.builds.live import LoadedBuild, live
from recommender.builds.pending import request_rebuild
from recommender.datasets.projects import documents
from recommender.engine.arrays import Ints
from recommender.engine.projects.build import ProjectBuild, ProjectSettings
from recommender.engine.projects.data import Document, ProjectData
from recommender.engine.projects.search.searcher import ProjectSearcher

MAX_FRESH = 1_000  # changed projects that a worker indexes
REBUILD_AT = 250


@dataclass(frozen=True)
class ProjectOverlay:
    serving: LoadedBuild
    revision: int  # of the projects, before the changes were read
    removed: Ints  # every project that changed or was deleted since the build
    fresh: Sequence[Document] | None  # those of them that are public; None past the cap

    @property
    def changed(self) -> ProjectQuerySet:
        return Project.objects.public().filter(revision__gt=self.serving.revision)

    @cached_property
    def searcher(self) -> ProjectSearcher:
        """Past the cap, it has none of the changed projects."""
        return self._searcher(self.fresh or ())

    def searcher_with(self, ids: Collection[int]) -> ProjectSearcher:
        """With those of the changed projects."""
        return self._searcher(documents(content_by_id(ids)), list(ids))

    def _searcher(self, fresh: Sequence[Document], removed: Sequence[int] = ()) -> ProjectSearcher:
        build = self.serving.fitted or _empty_build()
        return ProjectSearcher(build.search, build.content, fresh, np.append(self.removed, np.array(removed, np.int64)))


def searcher_of(ids: Collection[int]) -> ProjectSearcher:
    """Of those projects alone, for one request. They may be private, so no other search shares it."""
    build = _empty_build()
    return ProjectSearcher(build.search, build.content, documents(content_by_id(ids)))


@cache
def _empty_build() -> ProjectBuild:
    return ProjectBuild.fit(ProjectData(), ProjectSettings())


_cache: ProcessCache[ProjectOverlay] = ProcessCache()


def current_overlay(revs: Mapping[str, int]) -> ProjectOverlay:
    """Unlike that of the jobs it is never a moment old, since a correction would give a private word away."""
    serving, revision = live("projects", revs), revs[revisions.PROJECTS]
    return _cache.get((serving.key, revision), lambda previous: _read_overlay(serving, revision, previous))


def _read_overlay(serving: LoadedBuild, revision: int, previous: ProjectOverlay | None) -> ProjectOverlay:
    removed: Ints = np.empty(0, np.int64)
    since = serving.revision
    if previous and previous.serving.key == serving.key:
        removed, since = previous.removed, previous.revision
    if serving.fitted:
        changed = Project.objects.filter(revision__gt=since).ids()
        deleted = Deletion.objects.filter(revision__gt=since).values_list("project_id", flat=True)
        removed = np.union1d(removed, np.array([*changed, *deleted], np.int64))
    ids = list(Project.objects.public().filter(revision__gt=serving.revision).ids()[: MAX_FRESH + 1])
    if max(len(ids), len(removed)) >= REBUILD_AT:
        request_rebuild("projects")
    fresh = documents(content_by_id(ids)) if len(ids) <= MAX_FRESH else None
    return ProjectOverlay(serving, revision, np.union1d(removed, np.array(ids, np.int64)), fresh)
