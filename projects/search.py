"""Ranked search of projects. The index is given the terms of `text.project_words`, so "jk ff" finds "JK flip-flops"."""

import re
from collections.abc import Iterable, Sequence

from core.db.fulltext import Part, SearchIndex
from core.records.markup import plain_text
from projects.models import Project, ProjectQuerySet
from text import project_words as words

MAX_WORDS = 12
INDEX = SearchIndex("projects_search", "rowid", "simple", [Part("name", 10, "A"), Part("about", 1, "D")])
_TERM = re.compile(r"[^\W_]{1,100}")


def _terms(tokens: Iterable[str]) -> list[str]:
    """Only letters and digits, so that a term is never an operator. "4bit" is "4" and "bit"."""
    return _TERM.findall(" ".join(part for word in tokens for part in words.subwords(word)))


def index(projects: Sequence[Project], sheet_names: Sequence[str]) -> None:
    rows = []
    for project, titles in zip(projects, sheet_names, strict=True):
        name = words.words(project.name) + words.name_words(project.name)
        about = words.words("\n".join([*project.tags, titles, plain_text(project.description)]))
        rows.append((project.pk, " ".join(_terms(name)), " ".join(_terms(about))))
    INDEX.store(rows)


def search_projects(query: str, among: ProjectQuerySet, *, any_word: bool = False) -> ProjectQuerySet:
    """Those of `among` that hold every word (or any), best first. With no query, all of them by popularity."""
    if not query.strip():
        return among.most_popular()
    terms = list(dict.fromkeys(_terms(words.name_words(query) or words.words(query))))[:MAX_WORDS]
    if not terms:
        return among.none()
    alternatives = [[term] for term in terms] if any_word else [terms]
    return INDEX.ranked(among, alternatives, ("-popularity", "-id"))
