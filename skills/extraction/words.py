"""Cuts names and texts into words, and gives each word the key by which it is compared."""

import re
import unicodedata
from collections.abc import Callable

from core.records.text import fold_words

# Ranges rather than \w, which leaves out the vowel signs of Indic scripts and takes in scripts without spaces.
_LETTER = (
    "0-9A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u02af\u0300-\u05ff\u0620-\u0669\u066e-\u06d3\u06d5-\u0963"
    "\u0966-\u0dff\u10a0-\u10ff\u1200-\u135f\u1e00-\u1fff"
)
# Thai, Lao, Burmese, Khmer, kana, Han and Hangul: spaces do not end their words, so each character counts as one.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3"
_WORD = re.compile(rf"([{_LETTER}]++(?:\+\+|[+#](?![A-Za-z])|'s\b)?|\.[A-Za-z][{_LETTER}]*+|[&{_UNSPACED}])")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\u2122\u00ae\ufeff]")
_SPELLINGS = re.compile(r"(?<=..[iy])z(?=e|ing|ation)|(?<=licen)c(?=e)|(?<=...el)l(?=ing|ed|[eo]r)|(?<=...o)u(?=r)")
_JOINS = re.compile(r" {0,2}|[-_\u2013]")
_REMEMBERED_WORDS = 50_000
_LONGEST_REMEMBERED = 40


class Memo(dict[str, str]):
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


def split(text: str) -> list[str]:
    """The text as [gap, word, gap, ..., word, gap]. ".NET", "C++", "driver's" and "&" are words; gaps may be empty."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).replace("’", "'").replace("\u2010", "-")
    return _WORD.split(text)


def fold_word(word: str) -> str:
    """The word without case, accents or a possessive."""
    word = "and" if word == "&" else word.removesuffix("'s").lower()
    return word if word.isascii() else fold_words(word)


def spelling(word: str) -> str:
    """`fold_word`, with British and American spellings made one."""
    return _SPELLINGS.sub(lambda found: "s" if found[0] in "zc" else "", fold_word(word))


def singular(word: str) -> str:
    """`spelling`, in one form for singular and plural. It is a key, and need not be a real word."""
    key = spelling(word)
    if key.endswith("s") and not key.endswith("ss") and (len(key) > 3 or (word[:-1].isupper() and word[-1] == "s")):
        key = key[:-1]
    if len(key) > 4 and key.endswith(("ie", "sse", "che", "she", "xe")):
        return key[:-2] + "y" if key.endswith("ie") else key[:-1]
    return key


def _mark(gap: str) -> str:
    if _JOINS.fullmatch(gap):
        return " "
    mark = gap.strip()[:1]
    return mark if mark and mark.isascii() and "\n" not in gap else "\n"


# One character for a gap: a space if a name may run across it, otherwise the mark that divides.
gap_mark = Memo(_mark).__getitem__


def continues_hangul(parts: list[str], at: int) -> bool:
    """Whether a syllable is inside a Korean word. Endings are joined on, but a word starts after a space."""
    return at > 1 and not parts[at - 1] and all("\uac00" <= parts[index] <= "\ud7a3" for index in (at - 2, at))
