"""Completions of a job search, as it is typed."""

from core import revisions
from jobs.filters import JobFilters
from recommender.engine.jobs.search.completions import Completion
from recommender.serving.jobs import JobService
from recommender.serving.users import Requester
from skills.search import search_skills

_SKILLS_TRIED = 10
_SKILL_WEIGHT = 0.1  # a job has many skills, and one title


def completions(typed: str, limit: int) -> list[Completion]:
    """Each would find open jobs. The commonest come first."""
    if not (typed := typed.strip()):
        return []
    overlay = JobService(Requester(), "ranker", revs=revisions.current()).overlay
    recommender = overlay.recommender_for_search(typed, JobFilters())
    completer = recommender.searcher.completer()
    skills = search_skills(typed, _SKILLS_TRIED)
    found = [Completion(skill.name, "skill", _SKILL_WEIGHT * completer.jobs_with(skill.id)) for skill in skills]
    distinct: dict[str, Completion] = {}
    for completion in sorted([*completer.complete(typed, limit), *found], key=lambda each: -each.weight):
        if completion.weight:
            distinct.setdefault(completion.text.casefold(), completion)
    return list(distinct.values())[:limit]
