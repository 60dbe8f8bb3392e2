"""The live build of the project models, with an overlay of what has changed since."""

from core import revisions
from core.cache import ProcessCache
from projects.candidates import candidates
from projects.models import Project
from projects.rows import content_by_id
from recommender.builds.live import LoadedBuild, live
from recommender.builds.pending import request_rebuild
from recommender.datasets.projects import documents
from recommender.engine.projects.build import ProjectBuild, ProjectIndex
from recommender.engine.projects.data import Document, ProjectData
from text.project_words import name_words

MAX_OVERLAY = 1_000  # changes that a web worker caches
FEW_CHANGES = 20  # past this, and past the build's size, the build's IDF is out of date
SEARCH_RESULTS = 100
SEARCH_CHARACTERS = 300
SEARCH_WORDS = 4


class LiveProjectIndex(ProjectIndex):
    """Changes that overflow the overlay are found in the database."""

    def __init__(self, serving: LoadedBuild) -> None:
        build = serving.fitted or ProjectBuild.fit(ProjectData(), serving.settings)
        changed = Project.objects.filter(revision__gt=serving.revision)
        newest_first = changed.order_by("-revision", "-pk")
        latest = list(newest_first.values_list("pk", "listed", "revision")[: MAX_OVERLAY + 1])
        if len(latest) > min(MAX_OVERLAY, max(FEW_CHANGES, len(build.content.rows.ids))):
            request_rebuild("projects")
        self._overflow = None
        if len(latest) > MAX_OVERLAY:
            *_, revision = latest.pop()
            self._overflow = changed.listable().filter(revision__lte=revision)
        self._changed = {pk for pk, *_ in latest}
        overlay = documents(content_by_id([pk for pk, listed, _ in latest if listed]))
        super().__init__(build, overlay, self._changed)

    def search_overflow(self, query: Document) -> list[Document]:
        """The overflowing changes that share words with the query."""
        text = f"{query.name} {query.titles} {query.tags} {query.description}"[:SEARCH_CHARACTERS]
        if self._overflow is None or not text.strip():
            return []
        words = [word for word in dict.fromkeys(name_words(text)) if len(word) > 1][:SEARCH_WORDS]
        found = candidates(self._overflow, [[word] for word in words], SEARCH_RESULTS)
        return documents(content_by_id(found - self._changed))


_cache: ProcessCache[LiveProjectIndex] = ProcessCache()


def current_index() -> tuple[LoadedBuild, LiveProjectIndex]:
    revs = revisions.current()
    serving = live("projects", revs)
    key = serving.key, revs[revisions.PROJECTS]
    return serving, _cache.get(key, lambda _: LiveProjectIndex(serving))
