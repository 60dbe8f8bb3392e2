"""The ways in which a name may be written, and how much proof a mention of it needs."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from skills.extraction import lexicon
from text.tokens import split

MAX_ACRONYM_LENGTH = 5

_QUALIFIED = re.compile(r"([^()]+?) ?\(([^()]+)\)")
_CAMEL_CASE = re.compile("([A-Z][a-z]{2,})([A-Z][A-Za-z]+)")
_JS_LIBRARY = re.compile(r"([A-Z][a-z]{2,})(?:[. ]?JS|[. ]js)")
_VOWEL = re.compile("[aeiouy]")


class Ambiguity(IntEnum):
    """How likely a name is to mean something other than its skill. The values are stored."""

    NONE = 0  # "Kubernetes", "welding": counts wherever it stands.
    ACRONYM = 1  # "SAP", "ARM": counts in capitals, and otherwise needs context.
    WORD = 2  # "React", "Swift": needs context, or a capital that the sentence does not explain.
    HIGH = 3  # "C", "R": needs context.
    GENERIC = 4  # "Quality", "Salary": counts only where skills are being named.
    PART = 5  # "Teams" of "Microsoft Teams": counts only with its capital, in a list of skills.
    NEVER = 6  # "Maps" of "Google Maps", once it is known to be an ordinary word.
    BROAD = 7  # "Engineering", "Testing": generic, but it also counts in a clear requirement.


COMMON_WORDS = (Ambiguity.GENERIC, Ambiguity.BROAD)


class Term(NamedTuple):
    skill: int
    tokens: list[str]  # word, gap, word, ..., word
    ambiguity: Ambiguity

    @property
    def key(self) -> str:
        return "".join(self.tokens).lower()


def make_term(skill: int, name: str) -> Term:
    tokens = split(name)[1:-1]
    return Term(skill, tokens, ambiguity_of(tokens[0]) if len(tokens) == 1 else Ambiguity.NONE)


def content_words(tokens: list[str]) -> int:
    """How many of a name's words are neither stop words nor numbers."""
    words = (word.lower() for word in tokens[::2] if word != "&" and not word.isdigit())
    return sum(word not in lexicon.STOP_WORDS for word in words)


def derived_terms(name: str, term: Term) -> Iterator[Term]:
    """Forms that nobody should have to list as aliases."""
    if library := _JS_LIBRARY.fullmatch(name):
        # Its bare name may be any word: "Backbone", "Three".
        yield Term(term.skill, [library[1]], Ambiguity.WORD)
    if qualified := "(" in name and _QUALIFIED.fullmatch(name):
        yield from (make_term(term.skill, form) for form in _unqualified(*qualified.groups()))
    elif len(term.tokens) > 1 and term.tokens[0].lower() in lexicon.VENDORS:
        yield from _without_vendor(term)
    elif len(term.tokens) == 3 and name.isascii():
        yield from _respaced(term)
    elif halves := _CAMEL_CASE.fullmatch(name):
        yield Term(term.skill, [halves[1], " ", halves[2]], Ambiguity.HIGH)  # "Power Point", but not "service now".


def _unqualified(bare: str, note: str) -> list[str]:
    """Ada for "Ada (language)", and both halves of "Know Your Customer (KYC)"."""
    return [bare, note] if _abbreviates(note, bare) or _abbreviates(bare, note) else [bare]


def _abbreviates(short: str, long: str) -> bool:
    initials = iter(word[0] for word in split(long.upper())[1::2])
    return len(short) > 1 and short.isupper() and all(letter in initials for letter in short)


def _without_vendor(term: Term) -> Iterator[Term]:
    """MS Excel for "Microsoft Excel"; and Excel, which could be any word unless it is spelled like AutoCAD."""
    vendor, product = term.tokens[0], term.tokens[2:]
    if vendor.lower() == "microsoft":
        yield term._replace(tokens=["MS", " ", *product])
    if len(product) == 1 and product[0].lower() not in lexicon.PLAIN_PRODUCTS:
        word = product[0]
        is_mixed_case = not (word.istitle() or word.islower() or word.isupper())
        yield Term(term.skill, product, Ambiguity.NONE if is_mixed_case else Ambiguity.PART)


def _respaced(term: Term) -> Iterator[Term]:
    """Both "nodejs" and "node js" for Node.js; but not "insight" for In Sight."""
    first, gap, second = term.tokens
    second = second.lstrip(".")
    if gap in ("", "-", "/") or (gap == " " and first.lower() not in lexicon.STOP_WORDS):
        yield Term(term.skill, [first + second], ambiguity_of(first + second))
    if gap in ("", "/"):
        yield Term(term.skill, [first, " ", second], Ambiguity.NONE)


def ambiguity_of(word: str) -> Ambiguity:
    """What the spelling of a one-word name says about its mentions."""
    lower = word.lower()
    if len(word) == 1:
        return Ambiguity.HIGH
    if not word.isalpha():
        return Ambiguity.NONE
    if word[1:] != lower[1:] and len(word) <= MAX_ACRONYM_LENGTH:
        can_be_a_word = len(word) == 2 or not word.isascii() or _VOWEL.search(lower)
        return Ambiguity.ACRONYM if can_be_a_word else Ambiguity.NONE
    if lower in lexicon.EVERYDAY_WORDS or len(word) == 2:
        return Ambiguity.WORD
    return Ambiguity.NONE
