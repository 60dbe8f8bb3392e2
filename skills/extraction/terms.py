"""The ways in which a name may be written, and how much proof a mention of it needs."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from skills.extraction import lexicon, words

LONGEST_ACRONYM = 5

_QUALIFIED = re.compile(r"([^()]+?) ?\(([^()]+)\)")
_CAMEL_CASE = re.compile("([A-Z][a-z]{2,})([A-Z][A-Za-z]+)")
_VOWEL = re.compile("[aeiouy]")


class Doubt(IntEnum):
    """How likely a name is to mean something other than its skill. The values are stored."""

    NONE = 0  # "Kubernetes", "welding": counts wherever it stands.
    ACRONYM = 1  # "SAP", "ARM": counts in capitals, and otherwise needs context.
    WORD = 2  # "React", "Swift": needs context, or a capital that the sentence does not explain.
    HIGH = 3  # "C", "R": needs context.
    GENERIC = 4  # "Quality", "Salary": counts only where skills are being named.
    PART = 5  # "Teams" of "Microsoft Teams": counts only with its capital, in a list of skills.
    NEVER = 6  # "Maps" of "Google Maps", once it is known to be an ordinary word.


class Term(NamedTuple):
    skill: int
    parts: list[str]  # word, gap, word, ..., word
    doubt: Doubt

    @property
    def key(self) -> str:
        return "".join(self.parts).lower()


def make_term(skill: int, parts: list[str]) -> Term:
    return Term(skill, parts, doubt_of(parts[0]) if len(parts) == 1 else Doubt.NONE)


def parts_of(name: str) -> list[str]:
    return words.split(name)[1:-1]


def telling_words(parts: list[str]) -> int:
    """How many of a name's words are neither stop words nor numbers."""
    return sum(word.lower() not in lexicon.STOP_WORDS and not word.isdigit() and word != "&" for word in parts[::2])


def other_forms(name: str, term: Term) -> Iterator[Term]:
    """Forms that nobody should have to list as aliases."""
    if qualified := "(" in name and _QUALIFIED.fullmatch(name):
        yield from (make_term(term.skill, parts_of(form)) for form in _unqualified(*qualified.groups()))
    elif len(term.parts) > 1 and term.parts[0].lower() in lexicon.VENDORS:
        yield from _without_vendor(term)
    elif len(term.parts) == 3 and name.isascii():
        yield from (make_term(term.skill, parts) for parts in _respaced(*term.parts))
    elif halves := _CAMEL_CASE.fullmatch(name):
        yield Term(term.skill, [halves[1], " ", halves[2]], Doubt.HIGH)  # "Power Point", but not "service now".


def _unqualified(bare: str, note: str) -> list[str]:
    """Ada for "Ada (language)", and both halves of "Know Your Customer (KYC)"."""
    return [bare, note] if _abbreviates(note, bare) or _abbreviates(bare, note) else [bare]


def _abbreviates(short: str, long: str) -> bool:
    initials = iter(word[0] for word in parts_of(long.upper())[::2])
    return len(short) > 1 and short.isupper() and all(letter in initials for letter in short)


def _without_vendor(term: Term) -> Iterator[Term]:
    """MS Excel for "Microsoft Excel"; and Excel, which could be any word unless it is spelled like AutoCAD."""
    vendor, product = term.parts[0], term.parts[2:]
    if vendor.lower() == "microsoft":
        yield term._replace(parts=["MS", " ", *product])
    if len(product) == 1 and product[0].lower() not in lexicon.PLAIN_PRODUCTS:
        word = product[0]
        coined = not word.istitle() and not word.islower() and not word.isupper()
        yield Term(term.skill, product, Doubt.NONE if coined else Doubt.PART)


def _respaced(first: str, gap: str, second: str) -> Iterator[list[str]]:
    """Both "nodejs" and "node js" for Node.js, and "powerbi" for Power BI; but not "insight" for In Sight."""
    second = second.lstrip(".")
    if gap in ("", "-", "/") or (gap == " " and first.lower() not in lexicon.STOP_WORDS):
        yield [first + second]
    if gap in ("", "/"):
        yield [first, " ", second]


def doubt_of(word: str) -> Doubt:
    """What the spelling of a one-word name says about its mentions."""
    lower = word.lower()
    if len(word) == 1:
        return Doubt.HIGH
    if not word.isalpha():
        return Doubt.NONE
    if word[1:] != lower[1:] and len(word) <= LONGEST_ACRONYM:
        can_be_a_word = len(word) == 2 or not word.isascii() or _VOWEL.search(lower)
        return Doubt.ACRONYM if can_be_a_word else Doubt.NONE
    if lower in lexicon.EVERYDAY_WORDS or len(word) == 2:
        return Doubt.WORD
    return Doubt.NONE
