"""The synonyms that a search knows: the admins', and for jobs the names of each skill."""

from collections.abc import Mapping

from core import revisions
from core.cache import ProcessCache
from recommender.builds.models import SynonymGroup
from recommender.engine.jobs.search.index import skill_label
from recommender.engine.projects.search.reading import project_synonyms
from recommender.engine.search.synonyms import Synonyms
from skills import vocabulary

_for_titles: ProcessCache[Synonyms] = ProcessCache()
_for_jobs: ProcessCache[Synonyms] = ProcessCache()
_for_projects: ProcessCache[Synonyms] = ProcessCache()


def _groups() -> list[list[str]]:
    return [group.phrases for group in SynonymGroup.objects.order_by("pk")]


def title_synonyms(revs: Mapping[str, int]) -> Synonyms:
    return _for_titles.get(revs[revisions.SYNONYMS], lambda _: Synonyms(_groups()))


def job_synonyms(revs: Mapping[str, int]) -> Synonyms:
    def load(previous: object) -> Synonyms:
        names = vocabulary.current(revs[revisions.VOCABULARY]).terms()
        return Synonyms(_groups(), ((name, skill_label(pk)) for name, pk in names))

    return _for_jobs.get((revs[revisions.SYNONYMS], revs[revisions.VOCABULARY]), load)


def site_project_synonyms(revs: Mapping[str, int]) -> Synonyms:
    return _for_projects.get(revs[revisions.SYNONYMS], lambda _: project_synonyms(_groups()))
