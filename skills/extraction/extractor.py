"""Aho-Corasick longest-match search for every name at once, in time linear in the text.

Each word and each gap becomes one character, so that only whole words can match, and a
match's offsets are indexes into the split text.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from ahocorasick_rs import AhoCorasick, Implementation, MatchKind

from core.records.markup import plain_text
from skills.extraction.context import Disambiguator, Mention
from skills.extraction.gaps import Memo, continues_hangul, gap_mark
from skills.extraction.terms import (
    COMMON_WORDS,
    MAX_ACRONYM_LENGTH,
    Ambiguity,
    Term,
    content_words,
    derived_terms,
    make_term,
)
from text.normalise import spelling, stem
from text.tokens import split

_FIRST_CODE = 0x10000  # Past the surrogates, which the automaton cannot take.
_UNKNOWN = "\0"
_LINK = re.compile(r"(?:https?://|www\.)\S+")
# The look-behind keeps the search linear in a long word.
_LINK_OR_EMAIL = re.compile(_LINK.pattern + r"|(?<![A-Za-z0-9._%+-])[A-Za-z0-9._%+-]*+@[\w-]+\.[\w.-]+")
_VERSION = re.compile(r"(?<=[A-Za-z]{3})\d{1,2}\+?$")  # "Python3", "Java8+"
_WRAPPED_LINE = re.compile(r"\n(?<=[^\W\d]\n)(?=[a-z]+ [a-z])")


class Extractor:
    """Finds skills in text, given (name or alias as spelled, skill id) pairs.

    `ambiguities` is what `usage.UsageCounts` has learnt from a site's postings, and
    `synonyms` gives the skill that stands for each of its other names.
    """

    def __init__(
        self,
        terms: Iterable[tuple[str, int]],
        ambiguities: Mapping[str, int] | None = None,
        synonyms: Mapping[int, int] | None = None,
    ) -> None:
        self._synonyms = synonyms or {}
        self._codes: dict[str, str] = {}
        self._word_codes = Memo(self._known_code)
        patterns = self._patterns(terms, ambiguities or {})
        self._terms = list(patterns.values())
        self._automaton = AhoCorasick(patterns, MatchKind.LeftmostLongest, False, Implementation.ContiguousNFA)

    def count(self, text: str) -> dict[int, int]:
        """Mentions by skill id, in order of first mention. The text may be HTML."""
        tokens = self.split(text)
        rules = Disambiguator(tokens)
        return self.tally(rules.confirmed(rules.possible(self.candidates(tokens))))

    def tally(self, mentions: Iterable[Mention]) -> dict[int, int]:
        """A skill that is written under two names counts under the first."""
        first: dict[int, int] = {}
        skills = (mention.term.skill for mention in mentions)
        return dict(Counter(first.setdefault(self._synonyms.get(pk, pk), pk) for pk in skills))

    def split(self, text: str) -> list[str]:
        text = plain_text(text.encode(errors="replace").decode())  # A lone surrogate cannot be encoded.
        addresses = _LINK_OR_EMAIL if "@" in text else _LINK  # The second is much the quicker.
        return split(_WRAPPED_LINE.sub(" ", addresses.sub("\n", text)))

    def candidates(self, tokens: list[str]) -> list[Mention]:
        """Every longest match in a split text, whatever it means there."""
        encoded = _encode(tokens, self._word_codes, first_word=1)
        found = self._automaton.find_matches_as_indexes(encoded)
        mentions = (_mention(self._terms[n], tokens, at, end) for n, at, end in found)
        return [mention for mention in mentions if mention]

    def _patterns(self, terms: Iterable[tuple[str, int]], ambiguities: Mapping[str, int]) -> dict[str, list[Term]]:
        """The terms that share each pattern, listed ones before derived ones."""
        listed = [(name, make_term(skill, name)) for name, skill in terms]
        derived = [form for name, term in listed for form in derived_terms(name, term)]
        codes = Memo(self._new_code)
        patterns: dict[str, list[Term]] = {}
        for term in [term for _, term in listed] + derived:
            if ambiguities and term.key in ambiguities:
                term = term._replace(ambiguity=Ambiguity(ambiguities[term.key]))
            if content_words(term.tokens):
                pattern = _encode(term.tokens, codes, first_word=0)
                patterns.setdefault(pattern, []).append(term)
        return patterns

    def _new_code(self, word: str) -> str:
        return self._codes.setdefault(stem(word), chr(_FIRST_CODE + len(self._codes)))

    def _known_code(self, word: str) -> str:
        # A full stop before a long word, or a plus after one, may be punctuation.
        bare = word.lstrip(".").rstrip("+#") if len(word) > 4 else word
        codes = (self._codes.get(stem(form)) for form in (word, bare, _VERSION.sub("", word)))
        return next(filter(None, codes), _UNKNOWN)


def _encode(tokens: list[str], codes: Memo, first_word: int) -> str:
    encoded = tokens.copy()
    encoded[first_word::2] = map(codes.__getitem__, tokens[first_word::2])
    encoded[1 - first_word :: 2] = map(gap_mark, tokens[1 - first_word :: 2])
    return "".join(encoded)


def _mention(terms: list[Term], tokens: list[str], start: int, end: int) -> Mention | None:
    term = terms[0] if len(terms) == 1 else _closest(terms, tokens[start:end])
    if end - start == 1 and not _is_form_of(tokens[start], term):
        return None
    if continues_hangul(tokens, start):
        return None
    return Mention(term, start, end - 1, tokens[start], term.ambiguity)


def _closest(terms: list[Term], written: list[str]) -> Term:
    """Of names that differ only in case, number or spelling, the one that was written."""
    text = "".join(written)
    return max(terms, key=lambda t: ("".join(t.tokens) == text, t.key == text.lower()))


def _is_form_of(word: str, term: Term) -> bool:
    """Audit may be "audits", and API "APIs"; Windows is not "window", nor ID "IDS"."""
    name = term.tokens[0]
    if word.lower() == name.lower():
        return not (name.isupper() and name.endswith("S") and word == name[:-1] + "s")
    written, named = spelling(word.strip(".+#")), spelling(name.strip(".+#"))
    if named in (written, _VERSION.sub("", written)):
        return True
    if name.isupper():
        return word == name + "s"
    short = word.isupper() and len(word) <= MAX_ACRONYM_LENGTH
    return len(written) > len(named) and not short and term.ambiguity in (Ambiguity.NONE, *COMMON_WORDS)
