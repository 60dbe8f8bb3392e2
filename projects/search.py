"""Ranked full-text search, on PostgreSQL's own index or SQLite's FTS5.

Both are given the terms of `projects.words`, so "jk ff" finds "JK flip-flops" on either.
"""

import re
from collections.abc import Iterable, Sequence
from typing import cast

from django.db import connection

from accounts.records.text import plain_text
from projects import words
from projects.models import Project, ProjectQuerySet

MAX_WORDS = 12
_TERM = re.compile(r"[^\W_]{1,100}")


def _terms(spoken: Iterable[str]) -> list[str]:
    """Only letters and digits, so that a term is never an operator. "4bit" is "4" and "bit"."""
    return _TERM.findall(" ".join(run for word in spoken for run in words.runs(word)))


def index(projects: Sequence[Project], sheet_names: Sequence[str]) -> None:
    rows = [
        (
            project.pk,
            " ".join(_terms(words.words(project.name) + words.name_words(project.name))),
            " ".join(_terms(words.words("\n".join([*project.tags, titles, plain_text(project.description)])))),
        )
        for project, titles in zip(projects, sheet_names, strict=True)
    ]
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.executemany("REPLACE INTO projects_search (rowid, name, about) VALUES (%s, %s, %s)", rows)
        elif rows:
            cursor.execute(
                "INSERT INTO projects_search (rowid, document) "
                "SELECT id, setweight(to_tsvector('simple', name), 'A') || to_tsvector('simple', about) "
                "FROM unnest(%s::bigint[], %s::text[], %s::text[]) AS given (id, name, about) "
                "ON CONFLICT (rowid) DO UPDATE SET document = excluded.document",
                [list(column) for column in zip(*rows, strict=True)],
            )


def forget(ids: Sequence[int]) -> None:
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM projects_search WHERE rowid IN ({', '.join(['%s'] * len(ids))})", ids)


def search_projects(query: str, among: ProjectQuerySet, *, any_word: bool = False) -> ProjectQuerySet:
    """Those of `among` that hold every word (or any), best first. With no query, all of them by popularity."""
    if not query.strip():
        return among.most_popular()
    terms = list(dict.fromkeys(_terms(words.name_words(query) or words.words(query))))[:MAX_WORDS]
    if not terms:
        return among.none()
    if connection.vendor == "sqlite":
        asked = (" OR " if any_word else " AND ").join(f'"{term}"' for term in terms)
        match, rank, rank_params = "projects_search MATCH %s", "-bm25(projects_search, 10.0, 1.0)", []
    else:
        asked = (" | " if any_word else " & ").join(f"'{term}'" for term in terms)
        match = "projects_search.document @@ to_tsquery('simple', %s)"
        rank, rank_params = "ts_rank(projects_search.document, to_tsquery('simple', %s))", [asked]
    where = ["projects_search.rowid = projects_project.id", match]
    found = among.extra({"rank": rank}, where, [asked], ["projects_search"], select_params=rank_params)
    return cast(ProjectQuerySet, found.order_by("-rank", "-popularity", "-id"))
