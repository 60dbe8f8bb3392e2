"""Ranked full-text search, on PostgreSQL's own index or SQLite's FTS5.

Both indexes are given folded words, so that they agree on accents and on names such as C++, and
each skill as a word of its own, so that a search finds it under any of its names.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connection
from django.db.models import QuerySet

from accounts.records import sql
from accounts.records.text import fold, fold_words, plain_text
from jobs.models import Job
from skills import vocabulary

MAX_WORDS = 12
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
    rows: list[tuple[Any, ...]] = [
        (
            job.pk,
            *map(
                _words,
                (job.title, " ".join(skills[job.pk]), f"{job.company} {job.location}", plain_text(job.description)),
            ),
        )
        for job in jobs
    ]
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            insert = "REPLACE INTO jobs_search (rowid, title, skills, company, description) VALUES (%s, %s, %s, %s, %s)"
            cursor.executemany(insert, rows)
        elif rows:
            document = " || ".join(f"setweight(to_tsvector('kindred', {part}), '{part.upper()}')" for part in "abcd")
            cursor.execute(
                f"INSERT INTO jobs_search (job_id, document) SELECT id, {document} "
                "FROM unnest(%s::bigint[], %s::text[], %s::text[], %s::text[], %s::text[]) AS given (id, a, b, c, d) "
                "ON CONFLICT (job_id) DO UPDATE SET document = excluded.document",
                [list(column) for column in zip(*rows, strict=True)],
            )


def index_by_id(job_ids: Iterable[int]) -> None:
    for chunk in sql.chunks(list(job_ids), 1_000):
        index(list(Job.objects.filter(pk__in=chunk)))


def search_jobs(query: str, among: QuerySet[Job]) -> QuerySet[Job]:
    """Those of `among` that hold every word, or the skill that the query names: best first, else newest first."""
    if not query.strip():
        return among.order_by("-posted_at", "-id")
    words = [word for word in _words(query).split() if _WORD.search(word)][:MAX_WORDS]
    skill = vocabulary.current().find(query)
    ways = [way for way in (words, [_skill_word(skill.id)] if skill else []) if way]
    if not ways:
        return among.none()
    # `_words` leaves no quote or backslash, so a quoted word is never an operator.
    if connection.vendor == "sqlite":
        asked = " OR ".join("(" + " AND ".join(f'"{word}"' for word in way) + ")" for way in ways)
        where = ["jobs_search.rowid = jobs_job.id", "jobs_search MATCH %s"]
        titled = "jobs_job.id IN (SELECT rowid FROM jobs_search WHERE jobs_search MATCH %s)"
        phrase = f'title:"{" ".join(ways[0])}"'
        rank, rank_params = "-bm25(jobs_search, 10.0, 4.0, 2.0, 1.0)", []
    else:
        asked = " | ".join("(" + " & ".join(f"'{word}'" for word in way) + ")" for way in ways)
        where = ["jobs_search.job_id = jobs_job.id", "jobs_search.document @@ to_tsquery('kindred', %s)"]
        titled = "jobs_search.document @@ to_tsquery('kindred', %s)"
        phrase = " <-> ".join(f"'{word}':A" for word in ways[0])
        rank, rank_params = "ts_rank(jobs_search.document, to_tsquery('kindred', %s))", [asked]
    found = among.extra(
        select={"titled": titled, "rank": rank},
        select_params=[phrase, *rank_params],
        tables=["jobs_search"],
        where=where,
        params=[asked],
    )
    # Weights alone let a long advert that repeats the words pass one whose title is the query.
    return found.order_by("-titled", "-rank", "-posted_at", "-id")
