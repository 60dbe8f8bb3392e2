"""The sentences of a split text, and whether they are in the language that the encoder knows."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from skills.extraction import lexicon
from skills.extraction.context import Mention
from skills.extraction.examples import examples
from skills.extraction.postings import is_work_heading
from text.tokens import words

MAX_WORDS = 50  # A longer sentence is judged in parts, as the encoder reads only a text's start.
MIN_WORDS = 5  # With fewer, names aside, a sentence is taken to be in its text's language.
ENGLISH_SHARE = 0.35  # English is above this share of known words, and its relatives below.

_END = re.compile(r"[\n•·]|[.!?]\W{0,2}\s")
_BULLET = re.compile(r"\n[ \t]*+[-–*•·●▪◦✓✔➢]")


class Sentence(NamedTuple):
    first: int  # tokens
    last: int
    text: str
    is_work: bool  # Known without judging: a title, or an item under "Requirements".


def english_sentences(
    tokens: list[str], mentions: Sequence[Mention], *, titled: bool
) -> Iterator[tuple[int, Sentence]]:
    """(first token, its sentence) for each mention that stands in English. A bare list of names is in no language."""
    starts = {mention.first for mention in mentions}
    named = {at for mention in mentions for at in range(mention.first, mention.last + 1)}

    def other_words(first: int, last: int) -> list[str]:
        return [tokens[at] for at in range(first, last + 1, 2) if at not in named]

    is_english_text = is_english(other_words(1, len(tokens) - 2))
    for sentence in _sentences(tokens, titled) if starts else ():
        if held := sorted(starts.intersection(range(sentence.first, sentence.last + 1, 2))):
            said = other_words(sentence.first, sentence.last)
            if is_english(said) or (is_english_text and 0 < len(said) < MIN_WORDS):
                yield from ((at, sentence) for at in held)


def is_english(said: Iterable[str]) -> bool:
    known = _known_words()
    is_known = [word.lower() in known for word in said if word.isalpha()]
    return sum(is_known) > ENGLISH_SHARE * len(is_known)


@cache
def _known_words() -> frozenset[str]:
    lines = examples("work") + examples("other")
    return lexicon.STOP_WORDS | set(words(" ".join(lines)))


def _sentences(tokens: list[str], titled: bool) -> Iterator[Sentence]:
    is_work, in_list = titled, False
    for first, last in _spans(tokens):
        if first > 1 and "\n" in tokens[first - 1]:
            is_work = in_list = in_list and bool(_BULLET.search(tokens[first - 1]))
        if is_work_heading("".join(tokens[first : last + 1])):
            in_list = True
            continue
        count = (last - first) // 2 + 1
        parts = -(-count // MAX_WORDS)
        step = 2 * -(-count // parts)
        for start in range(first, last + 1, step):
            end = min(start + step - 2, last)
            yield Sentence(start, end, "".join(tokens[start : end + 1]), is_work)


def _spans(tokens: list[str]) -> Iterator[tuple[int, int]]:
    """Each sentence's first and last word."""
    first = 1
    for at in range(2, len(tokens), 2):
        if at == len(tokens) - 1 or (tokens[at] != " " and _ends_sentence(tokens, at)):
            yield first, at - 1
            first = at + 1


def _ends_sentence(tokens: list[str], at: int) -> bool:
    is_abbreviation = tokens[at - 1] in (".g", ".e") or tokens[at + 1].islower()
    return "\n" in tokens[at] or (bool(_END.search(tokens[at])) and not is_abbreviation)
