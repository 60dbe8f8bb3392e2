"""Ranked search of jobs.

The index is given folded words, so that accents do not matter and C++ is not C, and each skill as a word of its own,
so that a search finds it under any of its names.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.db.models import QuerySet

from core.db import sql
from core.db.fulltext import Part, SearchIndex, ids_of
from core.records.markup import plain_text
from jobs.models import NEWEST_FIRST, Job
from skills import vocabulary
from text.normalise import search_form

MAX_WORDS = 12
_PARTS = Part("title", 10, "A"), Part("skills", 4, "B"), Part("company", 2, "C"), Part("description", 1, "D")
_FULL_TEXT = SearchIndex("jobs_search", "job_id", "kindred", _PARTS)
# All but the description. It is several times quicker to rank by, and nearly always fills the page.
_HEADLINES = SearchIndex("jobs_headline", "job_id", "kindred", _PARTS[:-1])
_WORD = re.compile(r"\w")


def _skill_token(skill_id: int) -> str:
    return f"skill{skill_id}x"


def index(jobs: Sequence[Job]) -> None:
    """Brings the index up to date with these jobs and their stored skills."""
    skills: dict[int, list[str]] = defaultdict(list)
    # As a QuerySet this makes saving one job about a tenth slower.
    source = "jobs_jobskill JOIN skills_skill s ON s.id = skill_id WHERE job_id IN ({})"
    query = f"SELECT job_id, skill_id, s.name, tagged FROM {source}"
    for job_id, skill_id, name, tagged in sql.rows_in(query, [job.pk for job in jobs]):
        skills[job_id].append(f"{_skill_token(skill_id)} {name if tagged else ''}")
    texts = {
        job.pk: (job.title, " ".join(skills[job.pk]), f"{job.company} {job.location}", plain_text(job.description))
        for job in jobs
    }
    rows = [(pk, *map(search_form, parts)) for pk, parts in texts.items()]
    _FULL_TEXT.store(rows)
    _HEADLINES.store([row[:-1] for row in rows])


def index_by_id(job_ids: Iterable[int]) -> None:
    for chunk in sql.chunks(list(job_ids), 1_000):
        index(list(Job.objects.filter(pk__in=chunk)))


def search_jobs(query: str, among: QuerySet[Job], limit: int) -> list[int]:
    """The ids of those of `among` that hold every word, or the skill that the query names: best first, else newest.

    A job that takes its description to match comes after all that do not.
    """
    if not query.strip():
        return ids_of(among.order_by(*NEWEST_FIRST), limit)
    words = [word for word in search_form(query).split() if _WORD.search(word)][:MAX_WORDS]
    skill = vocabulary.current().find(query)
    alternatives = [words] if words else []
    if skill:
        alternatives.append([_skill_token(skill.id)])
    if not alternatives:
        return []
    # Weights alone let a job that repeats the words pass one whose title is the query.
    ranked = _HEADLINES.ranked(among, alternatives, NEWEST_FIRST, phrase=alternatives[0])
    found = ids_of(ranked, limit)
    if len(found) < limit:
        found += ids_of(_FULL_TEXT.ranked(among, alternatives, NEWEST_FIRST), limit)
    return list(dict.fromkeys(found))[:limit]
