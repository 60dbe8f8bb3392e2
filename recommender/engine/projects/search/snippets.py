"""Where a project matches a query, if its name does not show that."""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from recommender.engine.projects.data import Document
from recommender.engine.search.query import Clause
from text.circuit_spelling import standardised_name, subwords
from text.search_words import search_term, search_words

_MAX_SNIPPETS = 2
_MAX_DESCRIPTION = 3_000  # characters that are read for a passage
_PASSAGE = re.compile(r"\S.{0,90}\S{0,20}")


class Field(StrEnum):
    PART = "part"
    SHEET = "sheet"
    TAG = "tag"
    LABEL = "label"
    DESCRIPTION = "description"


class Snippet(NamedTuple):
    field: Field
    text: str


def snippets(project: Document, clauses: Sequence[Clause]) -> list[Snippet]:
    """By greedy set cover of the clauses that the name lacks. Of equal texts, the one with most clauses wins."""
    missing = set(clauses) - _matched(clauses, project.name)
    options = {snippet: _matched(clauses, snippet.text) for snippet in _texts(project)} if missing else {}
    chosen: list[Snippet] = []
    while options and len(chosen) < _MAX_SNIPPETS:
        best = max(options, key=lambda snippet: (len(options[snippet] & missing), len(options[snippet])))
        if not options[best] & missing:
            break
        chosen.append(best)
        missing -= options[best]
    return chosen


def _texts(project: Document) -> Iterator[Snippet]:
    yield from (Snippet(Field.PART, name) for name in project.part_names)
    for field, text in ((Field.SHEET, project.titles), (Field.TAG, project.tags), (Field.LABEL, project.labels)):
        yield from (Snippet(field, line) for line in text.splitlines() if len(line) > 1)
    for line in project.description[:_MAX_DESCRIPTION].splitlines():
        for found in _PASSAGE.finditer(line := line.strip()):
            yield Snippet(Field.DESCRIPTION, "…" * (found.start() > 0) + found[0] + "…" * (found.end() < len(line)))


def _matched(clauses: Sequence[Clause], text: str) -> set[Clause]:
    terms = _spaced_terms(text)
    return {clause for clause in clauses if any(f" {' '.join(phrase)} " in terms for phrase in clause.phrases)}


@lru_cache(maxsize=5_000)
def _spaced_terms(text: str) -> str:
    standard = standardised_name(text)
    forms = dict.fromkeys((standard, text, " ".join(subwords(standard))))
    return "|".join(f" {' '.join(map(search_term, search_words(form)))} " for form in forms)
