"""Reads a query for projects: the general parser, with the words of circuits."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from recommender.engine.search.index import SearchIndex
from recommender.engine.search.query import ParsedQuery, QueryParser, Token, tokens_of, written
from recommender.engine.search.segment import TextSegment
from recommender.engine.search.synonyms import Synonyms, phrase_of
from text.circuit_spelling import standardised_name, subwords
from text.search_words import search_term, search_words

# A match need not have these: a "counter circuit" is any counter.
_OPTIONAL = frozenset(map(Token, ("circuit", "circuits", "project", "projects", "using", "how", "that", "my")))
# Before "gate" these name a part. Elsewhere they say nothing.
_GATES, _GATE = frozenset(map(Token, ("and", "or", "not"))), (Token("gate"), Token("gates"))
_WORD = re.compile(r"[^\W_]+")
_MAX_WAYS = 4  # of writing one word, as the database is asked for it


class Reading(NamedTuple):
    """What a query was taken to mean."""

    parsed: ParsedQuery
    corrected: str | None  # as it was read, if that differs from what was typed

    @classmethod
    def of(cls, text: str, index: SearchIndex, synonyms: Synonyms) -> "Reading":
        parser, typed = QueryParser(index, synonyms), tokens_of(standardised_name(text))
        tokens = parser.corrected(typed, keep=_OPTIONAL)
        is_as_typed = tokens in (typed, tokens_of(text))
        return cls(_parsed(tokens, parser), None if is_as_typed else written(tokens))

    def terms_in(self, texts: Iterable[str]) -> set[str]:
        """The terms to mark in those texts: the query's, and words such as "FullAdder" that hold one."""
        terms = self.parsed.terms
        words = {word for text in texts for word in text.split()}
        compounds = (word for word in words if len(search_words(word)) == 1 and _terms_of(word) & terms)
        return terms | {search_term(search_words(word)[0]) for word in compounds}


def project_synonyms(groups: Iterable[Sequence[str]] = ()) -> Synonyms:
    """The abbreviations of circuits, and those groups of a site's own."""
    standard = [list(map(standardised_name, group)) for group in groups]
    return Synonyms(standard, abbreviations=Path(__file__).with_name("abbreviations.txt"))


def _terms_of(word: str) -> set[str]:
    standard = standardised_name(word)
    return set(phrase_of(" ".join([standard, *subwords(standard)])))


def _parsed(tokens: Sequence[Token], parser: QueryParser) -> ParsedQuery:
    joined: list[Token] = []
    for token in tokens:
        if token in _GATE and joined and joined[-1] in _GATES:
            joined[-1] = Token(f"{joined[-1].text} gate", is_quoted=True)
        else:
            joined.append(token)
    needed = [token for token in joined if token not in _OPTIONAL]
    parsed = parser.parse(needed or joined)
    return parsed._replace(phrase=tuple(search_term(word) for token in tokens for word in token.text.split()))


def substrings(text: str, synonyms: Synonyms) -> list[set[str]]:
    """For each word that a match needs, texts of which it likely holds one. It is for what no index has."""
    typed = {phrase_of(word): word.lower() for word in _WORD.findall(text)}
    parser = QueryParser(SearchIndex(TextSegment.of([], None), None), synonyms)
    clauses = _parsed(tokens_of(standardised_name(text)), parser).required
    longest = ({max(phrase, key=len) for phrase in clause.phrases[:_MAX_WAYS]} for clause in clauses)
    return [terms | {typed[term,] for term in terms if (term,) in typed} for terms in longest]
