"""Completions of a job search, as it is typed."""

from jobs.filters import JobFilters
from recommender.engine.jobs.search.completions import Completion
from recommender.engine.jobs.search.searcher import JobSearcher
from recommender.engine.search.query import QueryParser, tokens_of
from recommender.engine.search.synonyms import Synonyms
from recommender.serving.jobs import JobService
from recommender.serving.search_filters import FilterReader
from recommender.serving.users import Requester
from skills.search import search_skills

KINDS = "title", "skill", "company", "place"
_LAST_WORDS = 3
_SKILLS_TRIED = 10
_SKILL_WEIGHT = 0.1  # a job has many skills, and one title


def completions(typed: str, limit: int) -> list[Completion]:
    """The commonest come first. Where nothing completes the whole, its end is completed: "nurse in Le"."""
    if not (typed := typed.strip()):
        return []
    overlay = JobService(Requester(), "ranker").overlay
    searcher = overlay.recommender_for_search(typed, JobFilters()).searcher
    if found := _completing(searcher, typed, limit):
        return found
    reader, words = FilterReader(searcher, QueryParser(searcher.index, Synonyms.built_in())), typed.split()
    for cut in range(len(words) - 1, max(0, len(words) - _LAST_WORDS - 1), -1):
        start, end = " ".join(words[:cut]), " ".join(words[cut:])
        if kinds := reader.completed_kinds(tokens_of(start)):
            endings = _completing(searcher, end, limit, kinds)
            return [each._replace(text=f"{start} {each.text}") for each in endings]
    return []


def _completing(searcher: JobSearcher, typed: str, limit: int, kinds: tuple[str, ...] = KINDS) -> list[Completion]:
    """Each is a name that open jobs have."""
    completer = searcher.completer()
    skills = search_skills(typed, _SKILLS_TRIED) if "skill" in kinds else []
    found = [Completion(skill.name, "skill", _SKILL_WEIGHT * completer.jobs_with(skill.id)) for skill in skills]
    distinct: dict[str, Completion] = {}
    for completion in sorted([*completer.complete(typed, limit, kinds), *found], key=lambda each: -each.weight):
        if completion.weight:
            distinct.setdefault(completion.text.casefold(), completion)
    return list(distinct.values())[:limit]
