"""Reads what a person typed against the site's own words: slips, compounds, prefixes, synonyms and quotes."""

import math
import re
from collections.abc import Container, Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from recommender.engine.search.index import Phrase, SearchIndex, Word
from recommender.engine.search.synonyms import MAX_WORDS, Synonyms
from text.search_words import STOP_WORDS, derived_terms, is_unspaced, search_term, search_words

MAX_QUERY_WORDS = 32  # later words are passed over
_QUOTED = re.compile(r'["“”„«»]([^"“”„«»]*)["“”„«»]')
_MIN_PREFIX, _MIN_CORRECTED, _MIN_FOR_ANY_WORD, _MIN_FOR_TWO_EDITS, _MIN_FOR_THREE_EDITS = 3, 4, 6, 8, 12  # letters
_PARTICLES = frozenset("的の")  # "of" in Chinese and Japanese: a pair of characters with one need not match
_MAX_COMPLETIONS = 8
_MAX_UNSPACED_COMPLETIONS = 200
# A word that the site has is taken for a slip or a prefix only if the other is so many times as common.
_SLIP_ODDS, _PREFIX_ODDS = 30, 5
_TITLE_WEIGHT = 5  # a title's word is likelier to be searched for than a description's


class Token(NamedTuple):
    text: str  # a folded word, or a quoted phrase's words
    is_quoted: bool = False


class Clause(NamedTuple):
    """One thing that is asked for. A document matches if it has any of the phrases."""

    phrases: tuple[Phrase, ...]
    wording: str  # as the site's titles mostly say it
    is_required: bool = True
    is_name: bool = False  # of a label, such as a skill
    is_quoted: bool = False


class ParsedQuery(NamedTuple):
    clauses: Sequence[Clause] = ()
    phrase: Phrase = ()  # all of its terms

    @property
    def wording(self) -> str:
        return " ".join(clause.wording for clause in self.clauses if clause.wording)

    @property
    def required(self) -> list[Clause]:
        return [clause for clause in self.clauses if clause.is_required]

    @property
    def terms(self) -> set[str]:
        """Those that count as a match."""
        return {term for clause in self.required for phrase in clause.phrases for term in phrase} - STOP_WORDS


def tokens_of(text: str) -> list[Token]:
    tokens: list[Token] = []
    for position, part in enumerate(_QUOTED.split(text)):
        if position % 2 == 0:
            tokens += map(Token, search_words(part, is_query=True))
        elif words := search_words(part)[:MAX_QUERY_WORDS]:
            tokens.append(Token(" ".join(words), is_quoted=True))
    return tokens[:MAX_QUERY_WORDS]


def overlaps(first: Token, second: Token) -> bool:
    """Whether they are neighbouring pairs of one run of characters."""
    are_pairs = all(len(word) == 2 and is_unspaced(word) and not is_quoted for word, is_quoted in (first, second))
    return are_pairs and first.text[1] == second.text[0]


def written(tokens: Sequence[Token]) -> str:
    """A text that gives these tokens."""
    text = ""
    for word, is_quoted in tokens:
        if not is_quoted and is_unspaced(word) and text.endswith(word[0]):
            text += word[1:]
        else:
            text += f' "{word}"' if is_quoted else f" {word}"
    return text.strip()


def _phrase(text: str) -> Phrase:
    return tuple(map(search_term, text.split()))


class QueryParser:
    def __init__(self, index: SearchIndex, synonyms: Synonyms) -> None:
        self._index, self._synonyms = index, synonyms

    def corrected(self, tokens: Sequence[Token], keep: Container[Token] = ()) -> list[Token]:
        """With slips mended, prefixes of no other use completed, and compounds as the site mostly writes them."""
        tokens = self._joined(tokens)
        known = {tokens[at] for span in self.phrases_with_synonyms(tokens) for at in span}
        mended = ([token] if token in keep or token in known else self._mended(token) for token in tokens)
        return self._joined(list(chain.from_iterable(mended)))

    def phrases_with_synonyms(self, tokens: Sequence[Token]) -> Iterator[range]:
        """Where several words have one together. They are meant as they stand."""
        terms = [search_term(token.text) for token in tokens]
        for start in range(len(terms)):
            stops = range(start + 2, min(start + MAX_WORDS, len(terms)) + 1)
            yield from (range(start, stop) for stop in stops if self._synonyms.of(tuple(terms[start:stop])))

    def parse(self, tokens: Sequence[Token]) -> ParsedQuery:
        """Of corrected tokens."""
        clauses, start = [], 0
        wordings = self._wordings_of_pairs(tokens)
        shared, named = self._synonyms_of_spans(tokens, in_pairs=wordings)
        while start < len(tokens):
            stop = start + (2 if self._may_join(tokens[start : start + 2]) else 1)
            clause = self._clause(tokens[start:stop])
            phrases = tuple(dict.fromkeys([*clause.phrases, *shared[start]]))
            wording = wordings.get(start, clause.wording)
            clauses.append(clause._replace(phrases=phrases, wording=wording, is_name=start in named))
            start = stop
        if not any(clause.is_required for clause in clauses):
            clauses = [clause._replace(is_required=True) for clause in clauses]
        return ParsedQuery(clauses, _phrase(" ".join(token.text for token in tokens)))

    def _synonyms_of_spans(
        self, tokens: Sequence[Token], in_pairs: Container[int]
    ) -> tuple[list[list[Phrase]], set[int]]:
        """For each token, what stands for a span that holds it; and the tokens that are part of a name."""
        shared: list[list[Phrase]] = [[] for _ in tokens]
        named: set[int] = set()
        for start in range(len(tokens)):
            for stop in range(start + 1 + (start in in_pairs), min(start + MAX_WORDS, len(tokens)) + 1):
                if tokens[stop - 1].is_quoted:
                    break
                phrase = _phrase(" ".join(token.text for token in tokens[start:stop]))
                others = list(self._synonyms.of(phrase))
                if label := self._synonyms.label(phrase):
                    others.append(label)
                    named.update(range(start, stop))
                for phrases in shared[start:stop]:
                    phrases += others
        return shared, named

    def _wordings_of_pairs(self, tokens: Sequence[Token]) -> dict[int, str]:
        """By token, for two that have a synonym together: "biz dev" is not about developers."""
        wordings: dict[int, str] = {}
        for start, pair in enumerate(pairwise(tokens)):
            text = " ".join(token.text for token in pair)
            others = {} if any(token.is_quoted for token in pair) else self._synonyms.of(_phrase(text))
            if others and (wording := self._wording(text, others)) != text:
                wordings |= {start: wording, start + 1: ""}
        return wordings

    def _count(self, text: str) -> int:
        titles, documents = self._index.frequency(_phrase(text))
        return _TITLE_WEIGHT * titles + documents

    def _joined(self, tokens: Sequence[Token]) -> list[Token]:
        joined: list[Token] = []
        for token in tokens:
            pair = [*joined[-1:], token]
            spaced, solid = " ".join(word for word, _ in pair), "".join(word for word, _ in pair)
            if self._may_join(pair) and self._solid_count(solid) > self._count(spaced):
                joined[-1] = Token(solid)
            else:
                joined.append(token)
        return joined

    def _may_join(self, pair: Sequence[Token]) -> bool:
        if len(pair) != 2 or any(is_quoted or is_unspaced(word) for word, is_quoted in pair):
            return False
        first, second = (word for word, _ in pair)
        if second in STOP_WORDS or (first in STOP_WORDS and first != "e") or (first + second).isdigit():
            return False
        return self._index.word(search_term(first + second)).documents > 0 or bool(self._other_forms(first + second))

    def _solid_count(self, word: str) -> int:
        """A site that has only "bookkeeping" writes "book keeper" as one word too."""
        return self._count(word) or len(self._other_forms(word))

    def _splits(self, word: str) -> Iterator[str]:
        """The ways in which the site writes the word as two."""
        for cut in range(1, min(len(word), 24)):
            first, second = word[:cut], word[cut:]
            is_boundary = first.isdigit() != second.isdigit() or (first == "e" and len(second) > 3)
            is_plain = min(cut, len(second)) > 1 and len(word) > 4 and STOP_WORDS.isdisjoint((first, second))
            # A last letter stands alone only as titles have it: "RISC-V".
            is_letter = len(second) == 1 and cut > 2 and self._index.frequency(_phrase(f"{first} {second}"))[0] > 0
            known = (self._index.word(search_term(part)).documents for part in (first, second))
            if (is_boundary or is_plain or is_letter) and all(known) and self._count(f"{first} {second}"):
                yield f"{first} {second}"

    def _mended(self, token: Token) -> list[Token]:
        word = token.text
        if token.is_quoted or word in STOP_WORDS or is_unspaced(word):
            return [token]
        split = max(self._splits(word), key=self._count, default=None)
        if split and self._count(split) >= self._count(word):
            return list(map(Token, split.split()))
        own = self._index.word(search_term(word))
        if self._synonyms.knows((own.term,)) or not word.isalpha() or self._other_forms(word):
            return [token]
        completions, slip = self._completions(word), self._meant(word, own)
        if completions and not (slip and _weight(slip) > _weight(completions[0])):
            is_sure = len(completions) == 1 and not own.documents and not self._is_real(word)
            return [Token(completions[0].spelling) if is_sure else token]
        return [Token(slip.spelling) if slip else token]

    def _meant(self, word: str, own: Word) -> Word | None:
        """The likeliest word of which this is a slip, by a noisy channel: common words win, and edits cost."""
        is_common = own.documents > 2 + self._index.size // 2_000
        if len(word) < _MIN_CORRECTED or is_common or self._is_real(word):
            return None
        edits = 1 if own.documents else 1 + (len(word) >= _MIN_FOR_TWO_EDITS) + (len(word) >= _MIN_FOR_THREE_EDITS)
        odds = {
            other: math.log(_weight(other)) - 6 * distance - 3 * (other.spelling[0] != word[0])
            for form in dict.fromkeys((word, own.term))
            for other, distance in self._index.near_words(form, edits)
            if _weight(other) > _SLIP_ODDS * own.documents and other.term != own.term
            # Most short words are one edit from some other, so only a title's word is offered for them.
            if other.titles or (len(word) >= _MIN_FOR_ANY_WORD and other.spelling[0] == word[0])
        }
        return max(odds, key=odds.__getitem__, default=None)

    def _is_real(self, word: str) -> bool:
        """A site with no nurses does not take "nurse" for a slip of "purse"."""
        return self._index.encoder is not None and self._index.encoder.has_word(word)

    def _completions(self, word: str) -> list[Word]:
        """The words that this one begins, if it is likelier to be their start than a word itself."""
        own = self._index.word(search_term(word))
        if is_unspaced(word):
            return self._index.words_starting(word, _MAX_UNSPACED_COMPLETIONS) if len(word) == 1 else []
        if len(word) < _MIN_PREFIX or self._synonyms.knows((own.term,)) or (own.documents and self._is_real(word)):
            return []
        longer = [other for other in self._index.words_starting(word, _MAX_COMPLETIONS) if other.term != own.term]
        likely = [other for other in longer if _PREFIX_ODDS * _weight(other) >= _weight(longer[0])]
        return likely if sum(map(_weight, likely)) > _PREFIX_ODDS * _weight(own) else []

    def _other_forms(self, word: str) -> list[Word]:
        """For a long word that the site lacks: "bookkeeping" for "bookkeeper". A short one may be a slip."""
        term = search_term(word)
        if self._index.word(term).documents or len(word) < _MIN_FOR_TWO_EDITS or not word.endswith(("er", "ing")):
            return []
        return [other for other in map(self._index.word, derived_terms(term)) if other.documents]

    def _clause(self, tokens: Sequence[Token]) -> Clause:
        text = " ".join(token.text for token in tokens)
        if tokens[0].is_quoted:
            *words, last = text.split()
            # A document ends a run of an unspaced script with its last character, but the run may go on.
            ends_a_run = words and is_unspaced(last) and words[-1].endswith(last)
            return Clause((_phrase(" ".join(words) if ends_a_run else text),), text, is_quoted=True)
        phrase = _phrase(text)
        if text in STOP_WORDS or (len(text) == 2 and not _PARTICLES.isdisjoint(text)):
            return Clause((phrase,), text, is_required=False)
        if len(tokens) > 1:
            return Clause((phrase, _phrase(text.replace(" ", ""))), text)
        completions = {(other.term,): other.spelling for other in self._completions(text) or self._other_forms(text)}
        phrases = phrase, *map(_phrase, self._splits(text)), *completions
        wordings = {} if is_unspaced(text) else self._synonyms.of(phrase) | completions
        return Clause(phrases, self._wording(text, wordings))

    def _wording(self, word: str, others: dict[Phrase, str]) -> str:
        """A short form gives way to a long one that more titles have. A long form stays unless no title has it."""
        own = self._index.frequency(_phrase(word))[0]
        titles = {text: self._index.frequency(phrase)[0] for phrase, text in others.items()}
        if not own:  # the encoder knows a long form best
            longer = {text: count for text, count in titles.items() if count or len(text) > len(word)}
        else:
            longer = {text: count for text, count in titles.items() if count > own and len(text) > len(word)}
        return max(longer, key=longer.__getitem__, default=word)


def _weight(word: Word) -> int:
    return _TITLE_WEIGHT * word.titles + word.documents
