"""Marks a search's matching words on its cards, and quotes a match that the card would not show."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import chain

from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from core.records.markup import plain_start
from jobs.rows import JobSummary, job_texts
from portal.jobs.cards import Card
from portal.templatetags.marking import marked
from recommender.datasets.jobs import MAX_DESCRIPTION
from recommender.engine.jobs.search.index import skill_label
from recommender.engine.search.index import Phrase
from recommender.engine.search.query import Clause, ParsedQuery
from skills.vocabulary import Vocabulary
from text.search_words import matching_spans, search_term, search_words

_BEFORE, _LENGTH = 50, 150  # characters of a snippet: before its match, and in all
_MAX_NAMES = 3
_LONG_WORD = 24  # characters


class Highlighter:
    def __init__(self, query: ParsedQuery, vocab: Vocabulary) -> None:
        self._clauses, self._terms, self._vocab = query.required, query.terms, vocab

    def cards(self, cards: Sequence[Card], exact: Collection[int]) -> list[Card]:
        """`exact` are the ids of the jobs that have every word."""
        jobs = [card.job for card in cards if card.job.pk in exact and isinstance(card.job, JobSummary)]
        snippets = self._snippets(jobs)
        return [
            card._replace(
                marked_title=self._marked(card.job.title),
                marked_company=self._marked(card.job.company),
                snippets=snippets.get(card.job.pk, ()),
            )
            for card in cards
        ]

    def _marked(self, text: str) -> SafeString:
        return marked(text, self._terms)

    def _snippets(self, jobs: Sequence[JobSummary]) -> dict[int, list[tuple[str, SafeString]]]:
        """By job: where else it matches, and how. A description is read only if nothing shorter explains the match."""
        snippets: dict[int, list[tuple[str, SafeString]]] = {job.pk: [] for job in jobs}
        unexplained = {}
        for job in jobs:
            clauses = _unmatched(self._clauses, [job.title, job.company])
            clauses = self._from_names(clauses, _("Location"), [job.location], snippets[job.pk])
            clauses = self._from_names(clauses, _("Kind of work"), job.employment_types, snippets[job.pk])
            if clauses := self._from_skills(clauses, job, snippets[job.pk]):
                unexplained[job.pk] = clauses
        for pk, categories, description in job_texts(unexplained, 2 * MAX_DESCRIPTION):
            if clauses := self._from_names(unexplained[pk], _("Category"), categories, snippets[pk]):
                passages = _passages(plain_start(description), clauses)
                snippets[pk] += [(_("In the description"), self._marked(passage)) for passage in passages]
        return snippets

    def _from_names(
        self, clauses: list[Clause], label: str, names: Sequence[str], snippets: list[tuple[str, SafeString]]
    ) -> list[Clause]:
        """Adds a snippet of the names that match, and gives the clauses that are left."""
        matching = []
        for name in names if clauses else ():
            if len(rest := _unmatched(clauses, [name])) < len(clauses):
                matching.append(name)
                clauses = rest
        if matching:
            snippets.append((label, self._marked(", ".join(matching[:_MAX_NAMES]))))
        return clauses

    def _from_skills(
        self, clauses: list[Clause], job: JobSummary, snippets: list[tuple[str, SafeString]]
    ) -> list[Clause]:
        """A skill may be matched by another of its names, of which its own has no word."""
        names = []
        for skill in filter(None, map(self._vocab.entries.get, job.skills if clauses else ())):
            if len(rest := _unmatched(clauses, [f"{skill_label(skill.id)} {skill.name}"])) < len(clauses):
                html = self._marked(skill.name)
                names.append(html if "<mark>" in html else f"<mark>{html}</mark>")
                if not (clauses := rest):
                    break
        if names:
            snippets.append((_("Skills"), SafeString(", ".join(names[:_MAX_NAMES]))))
        return clauses


def _terms_of(text: str) -> str:
    return f" {' '.join(map(search_term, search_words(text)))} "


_terms_of_name = lru_cache(maxsize=20_000)(_terms_of)


@lru_cache(maxsize=2_000)
def _needles(phrases: tuple[Phrase, ...]) -> tuple[str, ...]:
    return tuple(f" {' '.join(phrase)} " for phrase in phrases)


def _unmatched(clauses: Sequence[Clause], names: Sequence[str]) -> list[Clause]:
    terms = "|".join(map(_terms_of_name, names))
    return [clause for clause in clauses if not any(map(terms.__contains__, _needles(clause.phrases)))]


def _passages(text: str, clauses: Sequence[Clause]) -> Iterator[str]:
    """Two at most, round the first match of each clause."""
    covered: list[range] = []
    for clause in clauses:
        start = _first_match(text, clause.phrases)
        if start is not None and not any(start in span for span in covered):
            first = max(text.rfind("\n", 0, start) + 1, start - _BEFORE)
            covered.append(range(first, first + _LENGTH - _LONG_WORD))
            yield _passage(text, first, start)
        if len(covered) == 2:
            return


def _passage(text: str, first: int, match: int) -> str:
    """Cut at spaces, where the script has them."""
    is_cut = first > 0 and text[first - 1] != "\n"
    stop = first + _LENGTH
    if is_cut:
        first = text.find(" ", first, match) + 1 or first
    if stop < len(text):
        stop = max(text.rfind(" ", stop - _LONG_WORD, stop), 0) or stop
    lines = (" ".join(line.split()) for line in text[first:stop].splitlines())
    return "…" * is_cut + " · ".join(filter(None, lines)) + "…" * (stop < len(text))


def _first_match(text: str, phrases: tuple[Phrase, ...]) -> int | None:
    """Reading every word is slow, so it first tries those that begin as a phrase does."""
    openings = {phrase[0] for phrase in phrases}
    beginnings = "|".join(sorted(re.escape(term[:3]) for term in openings))
    likely = (found.start() for found in re.finditer(rf"\b(?:{beginnings})", text, re.IGNORECASE))
    every = (start for start, _stop in matching_spans(text, openings))
    length = _LONG_WORD * max(map(len, phrases))
    starts = chain(likely, every)
    return next((at for at in starts if _terms_of(text[at : at + length]).startswith(_needles(phrases))), None)
