"""Longest-match search for every name at once, in time linear in the text.

Each word and each gap becomes one character, so that the automaton can only match whole words, and a match's
offsets are indexes into the split text.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from ahocorasick_rs import AhoCorasick, Implementation, MatchKind

from core.records.markup import plain_text
from skills.extraction import words
from skills.extraction.context import Mention, Passage
from skills.extraction.terms import LONGEST_ACRONYM, Doubt, Term, make_term, other_forms, parts_of, telling_words

_FIRST_CODE = 0x10000  # Past the surrogates, which the automaton cannot take.
_UNKNOWN = "\0"
_LINK = re.compile(r"(?:https?://|www\.)\S+")
# The look-behind keeps the search linear in a long word.
_LINK_OR_EMAIL = re.compile(_LINK.pattern + r"|(?<![A-Za-z0-9._%+-])[A-Za-z0-9._%+-]*+@[\w-]+\.[\w.-]+")
_WRAPPED_LINE = re.compile(r"\n(?<=[^\W\d]\n)(?=[a-z]+ [a-z])")


class Extractor:
    """Finds skills in text, given (name or alias as spelled, skill id) pairs.

    `doubts` is what a site's postings have shown about one-word names (see `usage.learn_doubts`).
    """

    def __init__(self, terms: Iterable[tuple[str, int]], doubts: Mapping[str, int] | None = None) -> None:
        self._codes: dict[str, str] = {}
        self._words = words.Memo(self._known_code)
        patterns = self._patterns(terms, doubts or {})
        self._terms = list(patterns.values())
        self._automaton = AhoCorasick(patterns, MatchKind.LeftmostLongest, False, Implementation.ContiguousNFA)

    def count(self, text: str) -> dict[int, int]:
        """Mentions by skill id, in order of first mention. The text may be HTML."""
        parts = self.split(text)
        return dict(Counter(mention.term.skill for mention in Passage(parts).confirmed(self.candidates(parts))))

    def split(self, text: str) -> list[str]:
        text = plain_text(text.encode(errors="replace").decode())  # A lone surrogate cannot be encoded.
        addresses = _LINK_OR_EMAIL if "@" in text else _LINK  # The second is much the quicker.
        return words.split(_WRAPPED_LINE.sub(" ", addresses.sub("\n", text)))

    def candidates(self, parts: list[str]) -> list[Mention]:
        """Every longest match in a split text, whatever it means there."""
        found = self._automaton.find_matches_as_indexes(self._encode(parts, self._words, first_word=1))
        mentions = (_mention(self._terms[pattern], parts, start, end) for pattern, start, end in found)
        return [mention for mention in mentions if mention]

    def _patterns(self, terms: Iterable[tuple[str, int]], doubts: Mapping[str, int]) -> dict[str, list[Term]]:
        """The terms that share each pattern, those that the vocabulary lists before those derived from them."""
        listed = [(name, make_term(skill, parts_of(name))) for name, skill in terms]
        derived = [form for name, term in listed for form in other_forms(name, term)]
        codes = words.Memo(self._new_code)
        patterns: dict[str, list[Term]] = {}
        for term in [term for _, term in listed] + derived:
            if doubts and term.key in doubts:
                term = term._replace(doubt=Doubt(doubts[term.key]))
            if telling_words(term.parts):
                patterns.setdefault(self._encode(term.parts, codes, first_word=0), []).append(term)
        return patterns

    def _encode(self, parts: list[str], codes: words.Memo, first_word: int) -> str:
        encoded = parts.copy()
        encoded[first_word::2] = map(codes.__getitem__, parts[first_word::2])
        encoded[1 - first_word :: 2] = map(words.gap_mark, parts[1 - first_word :: 2])
        return "".join(encoded)

    def _new_code(self, word: str) -> str:
        return self._codes.setdefault(words.singular(word), chr(_FIRST_CODE + len(self._codes)))

    def _known_code(self, word: str) -> str:
        # A full stop with no space after it, or a plus after a long word, is punctuation rather than spelling.
        bare = word.lstrip(".").rstrip("+#") if len(word) > 4 else word
        return self._codes.get(words.singular(word)) or self._codes.get(words.singular(bare), _UNKNOWN)


def _mention(terms: list[Term], parts: list[str], start: int, end: int) -> Mention | None:
    term = terms[0] if len(terms) == 1 else _closest(terms, parts[start:end])
    if end - start == 1 and not _is_form_of(parts[start], term):
        return None
    if words.continues_hangul(parts, start):
        return None
    return Mention(term, start, end - 1)


def _closest(terms: list[Term], written: list[str]) -> Term:
    """Of names that differ only in case, number or spelling, the one that was written."""
    text = "".join(written)
    return max(terms, key=lambda term: ((name := "".join(term.parts)) == text, name.lower() == text.lower()))


def _is_form_of(word: str, term: Term) -> bool:
    """Audit may be written "audits", and API "APIs"; but "window" is not Windows, "excels" Excel, nor "IDS" ID."""
    name = term.parts[0]
    if word.lower() == name.lower():
        return not (name.isupper() and name.endswith("S") and word == name[:-1] + "s")
    written, named = words.spelling(word.strip(".+#")), words.spelling(name.strip(".+#"))
    if written == named:
        return True
    if name.isupper():
        return word == name + "s"
    short = word.isupper() and len(word) <= LONGEST_ACRONYM
    return len(written) > len(named) and not short and term.doubt in (Doubt.NONE, Doubt.GENERIC)
