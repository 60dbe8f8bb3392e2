"""The live build of the project models, with the projects that have changed since it was made."""

from dataclasses import dataclass

from core import revisions
from core.cache import Held
from core.db.fulltext import ids_of
from projects.models import Project
from projects.search import search_projects
from recommender.builds.live import Live, live
from recommender.builds.pending import owe_rebuild
from recommender.datasets.projects import documents_by_id
from recommender.engine.projects.build import Catalogue, ProjectBuild
from recommender.engine.projects.data import Document

MAX_CHANGES = 1_000  # that a web worker holds
FEW_CHANGES = 20  # more than this, and more than the build holds, and its idea of a rare word is out of date
SEARCHED = 100
SEARCHED_CHARACTERS = 300


@dataclass(frozen=True)
class Source:
    catalogue: Catalogue
    built_at: int  # the revision that the build holds
    unheld_up_to: int | None  # past the cap, the changes up to this revision are left to the search index
    held: frozenset[int]

    def searched(self, asked: Document) -> list[Document]:
        """The changes that are not held, and share words with that project."""
        text = f"{asked.name} {asked.titles} {asked.tags} {asked.description}"[:SEARCHED_CHARACTERS]
        if self.unheld_up_to is None or not text.strip():
            return []
        unheld = Project.objects.listable().filter(revision__range=(self.built_at + 1, self.unheld_up_to))
        found = ids_of(search_projects(text, unheld, any_word=True), SEARCHED)
        return documents_by_id([pk for pk in found if pk not in self.held])


_held: Held[Source] = Held()


def current_source() -> tuple[Live, Source]:
    revs = revisions.current()
    serving = live("projects", revs)
    return serving, _held.get((serving.key, revs[revisions.PROJECTS]), lambda _: _load(serving))


def _load(serving: Live) -> Source:
    build = serving.model or ProjectBuild.fit([], serving.settings)
    changed = Project.objects.filter(revision__gt=serving.revision).order_by("-revision", "-pk")
    latest = list(changed.values_list("pk", "listed", "revision")[: MAX_CHANGES + 1])
    if len(latest) > min(MAX_CHANGES, max(FEW_CHANGES, len(build.content.rows.ids))):
        owe_rebuild("projects")
    unheld_up_to = latest.pop()[-1] if len(latest) > MAX_CHANGES else None
    held = frozenset(pk for pk, *_ in latest)
    fresh = documents_by_id([pk for pk, listed, _ in latest if listed])
    return Source(Catalogue(build, fresh, held), serving.revision, unheld_up_to, held)
