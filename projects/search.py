"""Ranked search of projects. The index is given the terms of `projects.words`, so "jk ff" finds "JK flip-flops"."""

import re
from collections.abc import Iterable, Sequence

from core.db.fulltext import Part, SearchIndex
from core.records.markup import plain_text
from projects import words
from projects.models import Project, ProjectQuerySet

MAX_WORDS = 12
_INDEX = SearchIndex("projects_search", "rowid", "simple", [Part("name", 10, "A"), Part("about", 1, "D")])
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
    _INDEX.store(rows)


def forget(ids: Sequence[int]) -> None:
    _INDEX.forget(ids)


def search_projects(query: str, among: ProjectQuerySet, *, any_word: bool = False) -> ProjectQuerySet:
    """Those of `among` that hold every word (or any), best first. With no query, all of them by popularity."""
    if not query.strip():
        return among.most_popular()
    terms = list(dict.fromkeys(_terms(words.name_words(query) or words.words(query))))[:MAX_WORDS]
    if not terms:
        return among.none()
    ways = [[term] for term in terms] if any_word else [terms]
    return _INDEX.ranked(among, ways, ("-popularity", "-id"))
