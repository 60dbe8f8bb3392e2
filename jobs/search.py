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
from core.records.text import fold, fold_words
from jobs.models import Job
from skills import vocabulary

MAX_WORDS = 12
_PARTS = Part("title", 10, "A"), Part("skills", 4, "B"), Part("company", 2, "C"), Part("description", 1, "D")
_ADVERTS = SearchIndex("jobs_search", "job_id", "kindred", _PARTS)
# All but the description. It is several times quicker to rank by, and nearly always fills the page.
_HEADLINES = SearchIndex("jobs_headline", "job_id", "kindred", _PARTS[:-1])
_NEWEST = "-posted_at", "-id"
_SIGNED_NAME = re.compile(r"(?<=[a-z])(\+\+|#)|(?<![a-z0-9])\.(?=net\b)")
_SIGNS = {"++": "plusplus", "#": "sharp", ".": "dot"}
_WORD = re.compile(r"\w")


def _words(text: str) -> str:
    return fold_words(_SIGNED_NAME.sub(lambda sign: _SIGNS[sign[0]], fold(text)))


def _skill_word(skill_id: int) -> str:
    return f"skill{skill_id}x"


def index(jobs: Sequence[Job]) -> None:
    """Brings the index up to date with these jobs and their stored skills."""
    skills: dict[int, list[str]] = defaultdict(list)
    query = (
        "SELECT l.job_id, s.id, s.name, l.tagged FROM jobs_jobskill l JOIN skills_skill s ON s.id = l.skill_id "
        "WHERE l.job_id IN ({})"
    )
    for job, skill, name, tagged in sql.rows_in(query, [job.pk for job in jobs]):
        skills[job].append(f"{_skill_word(skill)} {name if tagged else ''}")
    texts = {
        job.pk: (job.title, " ".join(skills[job.pk]), f"{job.company} {job.location}", plain_text(job.description))
        for job in jobs
    }
    rows = [(pk, *map(_words, parts)) for pk, parts in texts.items()]
    _ADVERTS.store(rows)
    _HEADLINES.store([row[:-1] for row in rows])


def index_by_id(job_ids: Iterable[int]) -> None:
    for chunk in sql.chunks(list(job_ids), 1_000):
        index(list(Job.objects.filter(pk__in=chunk)))


def search_jobs(query: str, among: QuerySet[Job], limit: int) -> list[int]:
    """The ids of those of `among` that hold every word, or the skill that the query names: best first, else newest.

    A job that takes its description to match comes after all that do not.
    """
    if not query.strip():
        return ids_of(among.order_by(*_NEWEST), limit)
    words = [word for word in _words(query).split() if _WORD.search(word)][:MAX_WORDS]
    skill = vocabulary.current().find(query)
    ways = [way for way in (words, [_skill_word(skill.id)] if skill else []) if way]
    if not ways:
        return []
    # Weights alone let a job that repeats the words pass one whose title is the query.
    found = ids_of(_HEADLINES.ranked(among, ways, _NEWEST, phrase=ways[0]), limit)
    if len(found) < limit:
        found += ids_of(_ADVERTS.ranked(among, ways, _NEWEST), limit)
    return list(dict.fromkeys(found))[:limit]
