"""The ways in which a name may be written, and how much proof a mention of it needs."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from skills.extraction import lexicon, words

_QUALIFIED = re.compile(r"([^()]+?) ?\(([^()]+)\)")
_VOWEL = re.compile("[aeiouy]")
LONGEST_ACRONYM = 5


class Doubt(IntEnum):
    """How likely a word is to mean something other than its skill."""

    NONE = 0  # "Kubernetes", "welding": it counts wherever it stands.
    ACRONYM = 1  # "SAP", "ARM": it counts in capitals, and otherwise needs context.
    WORD = 2  # "React", "Swift": it needs context, or a capital that the sentence does not explain.
    HIGH = 3  # "C", "R": it needs context.


class Term(NamedTuple):
    skill: int
    parts: list[str]  # word, gap, word, ..., word


def parts_of(name: str) -> list[str]:
    return words.split(name)[1:-1]


def other_forms(name: str, parts: list[str]) -> Iterator[list[str]]:
    """Forms that nobody should have to list as aliases: "Node.js" as "nodejs", "Ada (language)" as "Ada"."""
    if qualified := "(" in name and _QUALIFIED.fullmatch(name):
        bare, note = qualified.groups()
        yield parts_of(bare)
        if _abbreviates(note, bare) or _abbreviates(bare, note):
            yield parts_of(note)
    elif len(parts) == 3 and parts[1] in ("", " ", "-", "/") and name.isascii():
        first, second = parts[0], parts[2].lstrip(".")
        if parts[1] != " " or first.lower() not in lexicon.STOP_WORDS:
            yield [first + second]
        if parts[1] in ("", "/"):
            yield [first, " ", second]


def _abbreviates(short: str, long: str) -> bool:
    initials = iter(word[0] for word in parts_of(long.upper())[::2])
    return len(short) > 1 and short.isupper() and all(letter in initials for letter in short)


def is_stop_phrase(parts: list[str]) -> bool:
    """Whether a name says nothing on its own: it is only stop words, or only numbers."""
    return all(word.lower() in lexicon.STOP_WORDS or word.isdigit() or word == "&" for word in parts[::2])


def doubt_of(word: str) -> Doubt:
    """What the spelling of a one-word name says about its mentions."""
    lower = word.lower()
    if len(word) == 1:
        return Doubt.HIGH
    if not word.isalpha():
        return Doubt.NONE
    if word[1:] != lower[1:] and len(word) <= LONGEST_ACRONYM:
        return Doubt.ACRONYM if len(word) == 2 or _VOWEL.search(lower) else Doubt.NONE
    if lower in lexicon.EVERYDAY_WORDS or len(word) == 2:
        return Doubt.WORD
    return Doubt.NONE
