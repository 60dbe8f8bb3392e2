"""Text as search reads it: folded words, and the term under which each is indexed."""

import re
from collections.abc import Container, Iterator
from functools import lru_cache
from itertools import pairwise

from text.normalise import fold_accents, stem
from text.tokens import LETTER, UNSPACED, UNSPACED_RUN

MAX_TERM_BYTES = 40
# A query need not match these. They are English, and the commonest of some other languages.
STOP_WORDS = frozenset(
    """a an and as at by for from in near of on or the to with
    de da do das dos del des du e el em en et la le les para por com con und fur im der die в для и на по""".split()  # noqa: SIM905
)

_SPACED = rf"(?:[^\W_{UNSPACED}]|[{LETTER}])"
# ".NET", "R&D", "C++" and "C#" are words. The ending of "driver's" is not.
_WORD = re.compile(
    rf"({UNSPACED_RUN.pattern})|(\.net\b|[a-z]&[a-z]\b|{_SPACED}++(?:\+\+|#)?(?!{_SPACED})|{_SPACED}++)(?:['’]s\b)?",
    re.IGNORECASE,
)
# The endings by which Romance languages and German give a job's name a gender, and what is left of them.
_GENDERS = {
    "(?<=..or)[ae]": "",
    "(?<=...[a-z])(?:(?<=eir)|(?<=er)|(?<=ic)|(?<=ad)|(?<=[ao]ri)|(?<=og)|(?<=iv)|(?<=et)|(?<=ct))a": "o",
    "(?<=...)(?:(?<=er)|(?<=ist)|(?<=[ae]nt)|(?<=eur))in(?:nen)?": "",
    "(?<=...)(?:(?<=ier)|(?<=[ae]nt))e": "",
    "(?<=...ien)ne": "",
    "(?<=...eu)se": "r",
    "(?<=...t)rice": "eur",
}
# Hebrew's and Arabic's vowel points are optional, and so is the hamza on an alef.
_POINTS = dict.fromkeys([*range(0x591, 0x5C8), 0x640, *range(0x64B, 0x653)]) | dict.fromkeys(map(ord, "آأإ"), 0x627)
_ARABIC_AFFIX = re.compile("^ال(?=...)|(?<=...)ة$")  # the article, and the feminine ending
_ASIDE = re.compile(r"[(\[【\uff08][^)\]】\uff09]*[)\]】\uff09]?|\s[-–—/]+\s|\|")
_VERB_ENDING = re.compile("(?:e|er|ing)$")
_GENDER = re.compile("|".join(f"({ending})$" for ending in _GENDERS))
_MASCULINE = ["", *_GENDERS.values()]


def search_words(text: str, *, is_query: bool = False) -> list[str]:
    """A run of an unspaced script gives overlapping pairs of characters.

    In a document it gives its last character too, so that every character begins a word.
    """
    words = []
    for run, word in _WORD.findall(fold_accents(text)):
        if word:
            words.append(word)
        else:
            words += map("".join, pairwise(run))
            words += run[-1] if len(run) == 1 or not is_query else ""
    return words


@lru_cache(maxsize=20_000)
def search_term(word: str) -> str:
    """One term for a word's singular and plural, its genders, and its British and American spellings.

    It goes no further, as a stemmer would: a programmer does not run programmes.
    """
    if not word.isascii():
        word = _ARABIC_AFFIX.sub("", word.translate(_POINTS)) or word
    term = stem(word) if word.isalpha() else word
    return clipped(_GENDER.sub(lambda ending: _MASCULINE[ending.lastindex or 0], term))


def derived_terms(term: str) -> list[str]:
    """What English may make of the same verb: "weld", "welder" and "welding". Most are no words."""
    root = _VERB_ENDING.sub("", term)
    return [root + ending for ending in ("", "e", "er", "ing")] if len(root) > 3 else []


def main_part(title: str) -> str:
    """Without what follows a dash or stands in brackets: "Cook" of "[Urgent] Cook - nights (Leeds)"."""
    parts = (part.strip(" ,:;!*#-–|/") for part in _ASIDE.split(title))
    return next((part for part in parts if sum(map(str.isalpha, part)) > 2), title)


def clipped(word: str) -> str:
    return word.encode()[:MAX_TERM_BYTES].decode(errors="ignore")


def is_unspaced(word: str) -> bool:
    return not word.isascii() and UNSPACED_RUN.match(word) is not None


def matching_spans(text: str, terms: Container[str]) -> Iterator[tuple[int, int]]:
    """Where the text has those terms, in order. Spans in an unspaced script may overlap."""
    for found in _WORD.finditer(text):
        if found[1]:
            for start in range(found.start(), found.end()):
                stops = (stop for stop in (start + 2, start + 1) if stop <= found.end())
                yield from ((start, stop) for stop in stops if fold_accents(text[start:stop]) in terms)
        elif search_term(fold_accents(found[2])) in terms:
            yield found.span(2)
