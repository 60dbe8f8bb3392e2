"""Longest-match search for every name at once, in time linear in the text.

Each word and each gap becomes one character, so that the automaton can only match whole words, and a match's
offsets are indexes into the split text.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping

from ahocorasick_rs import AhoCorasick, Implementation, MatchKind

from accounts.records.text import plain_text
from skills.extraction import words
from skills.extraction.context import Mention, Passage
from skills.extraction.terms import Doubt, Term, doubt_of, is_stop_phrase, other_forms, parts_of

_FIRST_CODE = 0x10000  # Past the surrogates, which the automaton cannot take.
_UNKNOWN = "\0"
_REMEMBERED_WORDS = 50_000
_LONGEST_REMEMBERED = 40
_ADDRESS = re.compile(r"(?:https?://|www\.)\S+|@[\w-]+\.[\w.-]+")
_WRAPPED_LINE = re.compile(r"\n(?<=[^\W\d]\n)(?=[a-z]+ [a-z])")


class _Memo(dict[str, str]):
    """A function's recent results. Unlike `lru_cache`, a hit costs one dictionary look-up."""

    def __init__(self, function: Callable[[str], str]) -> None:
        self.function = function

    def __missing__(self, key: str) -> str:
        value = self.function(key)
        if len(self) >= _REMEMBERED_WORDS:
            self.clear()
        if len(key) <= _LONGEST_REMEMBERED:
            self[key] = value
        return value


class Extractor:
    """Finds skills in text, given (name or alias as spelled, skill id) pairs.

    `doubts` is what a site's postings have shown about one-word names (see `usage.learn_doubts`).
    """

    def __init__(self, terms: Iterable[tuple[str, int]], doubts: Mapping[str, int] | None = None) -> None:
        self._doubts = doubts or {}
        self._codes: dict[str, str] = {}
        self._gaps = _Memo(words.gap_mark)
        self._words = _Memo(self._known_code)
        patterns = self._patterns(terms)
        self._terms = list(patterns.values())
        self._automaton = AhoCorasick(patterns, MatchKind.LeftmostLongest, False, Implementation.ContiguousNFA)

    def count(self, text: str) -> dict[int, int]:
        """Mentions by skill id, in order of first mention. The text may be HTML."""
        parts = self.split(text)
        return dict(Counter(mention.skill for mention in Passage(parts).confirmed(self.candidates(parts))))

    def split(self, text: str) -> list[str]:
        return words.split(_WRAPPED_LINE.sub(" ", _ADDRESS.sub("\n", plain_text(text))))

    def candidates(self, parts: list[str]) -> list[Mention]:
        """Every longest match in a split text, whatever it means there."""
        found = self._automaton.find_matches_as_indexes(self._encode(parts, self._words, first_word=1))
        mentions = (self._mention(self._terms[pattern], parts, start, end) for pattern, start, end in found)
        return [mention for mention in mentions if mention]

    def _patterns(self, terms: Iterable[tuple[str, int]]) -> dict[str, list[Term]]:
        """The terms that share each pattern, those that the vocabulary lists before those derived from them."""
        listed = [(name, Term(skill, parts_of(name))) for name, skill in terms]
        derived = [Term(term.skill, form) for name, term in listed for form in other_forms(name, term.parts)]
        codes = _Memo(self._new_code)
        patterns: dict[str, list[Term]] = {}
        for term in [term for _, term in listed] + derived:
            if not is_stop_phrase(term.parts):
                patterns.setdefault(self._encode(term.parts, codes, first_word=0), []).append(term)
        return patterns

    def _encode(self, parts: list[str], codes: _Memo, first_word: int) -> str:
        encoded = parts.copy()
        encoded[first_word::2] = map(codes.__getitem__, parts[first_word::2])
        encoded[1 - first_word :: 2] = map(self._gaps.__getitem__, parts[1 - first_word :: 2])
        return "".join(encoded)

    def _new_code(self, word: str) -> str:
        return self._codes.setdefault(words.singular(word), chr(_FIRST_CODE + len(self._codes)))

    def _known_code(self, word: str) -> str:
        # A full stop with no space after it, or a plus after a long word, is punctuation rather than spelling.
        bare = word.lstrip(".").rstrip("+#") if len(word) > 4 else word
        return self._codes.get(words.singular(word)) or self._codes.get(words.singular(bare), _UNKNOWN)

    def _mention(self, terms: list[Term], parts: list[str], start: int, end: int) -> Mention | None:
        term = terms[0] if len(terms) == 1 else _closest(terms, parts[start:end])
        name, word = term.parts[0], parts[start]
        if end - start > 1:
            return Mention(term.skill, start, end - 1, name, Doubt.NONE)
        doubt = Doubt(self._doubts.get(name.lower(), doubt_of(name)))
        if word.lower() != name.lower() and not _is_inflection(word, name, doubt):
            return None
        return Mention(term.skill, start, start, name, doubt)


def _closest(terms: list[Term], written: list[str]) -> Term:
    """Of names that differ only in case, number or spelling, the one that was written."""
    text = "".join(written)
    return max(terms, key=lambda term: ((name := "".join(term.parts)) == text, name.lower() == text.lower()))


def _is_inflection(word: str, name: str, doubt: Doubt) -> bool:
    """ "Audits" means Audit and "APIs" API; but "window" is not Windows, "excels" not Excel, nor "CADS" CAD."""
    written, named = words.spelling(word.strip(".+#")), words.spelling(name.strip(".+#"))
    if name.isupper() and written != named:
        return word == name + "s"
    return written == named or (len(written) > len(named) and doubt == Doubt.NONE)
