"""A project's text as terms, so that "JK flip-flop", "jk flipflop" and "JK FF" meet."""

import re
from functools import lru_cache
from itertools import pairwise

from text.normalise import fold_words
from text.tokens import cjk_bigrams

STOP_WORDS = frozenset(
    """a about all also an and any are as at be been but by can could do does each for from get has have how i if in
    into is it its just like ll main may more most my no not of on only or other our out over re s so some such than
    that the their them then there these they this those through to too untitled us use used uses using ve very via
    was we were what when where which while who will with would you your""".split()  # noqa: SIM905
)
_SYNONYMS = {
    "ff": "flipflop",
    "mux": "multiplexer",
    "multiplexor": "multiplexer",
    "demux": "demultiplexer",
    "demultiplexor": "demultiplexer",
    "subtracter": "subtractor",
    "seg": "segment",
    "sync": "synchronous",
    "async": "asynchronous",
}
_FLIP_FLOP = re.compile(r"\b(jk|sr|rs|d|t)?(?:flip ?flops?|ffs?)\b")
_KIND_OF_FLIP_FLOP = re.compile(r"\b(?:(j) (k)|(s) (r))(?= flipflop| latch)")
_GATE = re.compile(r"\b(and|or|not) (gates?)\b")
_RUN = re.compile(r"\d+|\D+")
_CAPITALS = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z]{2})")


def words(text: str) -> list[str]:
    """Folded words in their order. Scripts that are written without spaces give character bigrams."""
    folded = fold_words(text)
    if "ff" in folded or "flop" in folded:
        folded = _FLIP_FLOP.sub(r"\1 flipflop", folded)
    if "gate" in folded:
        folded = _GATE.sub(r"\1gate \1 \2", folded)  # here "and" is no stop word
    if not folded.isascii():
        folded = cjk_bigrams(folded)
    return folded.split()


def name_words(name: str) -> list[str]:
    """A name without stop words, in which "FullAdder" and "J-K latch" are two words each."""
    spaced = " ".join(words(_CAPITALS.sub(" ", name)))
    joined = _KIND_OF_FLIP_FLOP.sub(lambda found: found[0].replace(" ", ""), spaced)
    return [word for word in joined.split() if word not in STOP_WORDS]


def bigrams(tokens: list[str]) -> list[str]:
    """Neighbouring words written as one, so that "4 bit" meets "4bit" and word order counts."""
    return [stem(first) + stem(second) for first, second in pairwise(tokens)]


def terms(word: str) -> list[str]:
    """The word's stem and, for one like "esp32" or "4bit", its letters and its digits as well."""
    if word in STOP_WORDS:
        return []
    pieces = subwords(word)
    return [stem(word), *pieces] if len(pieces) > 1 else pieces


def subwords(word: str) -> list[str]:
    """The stems of the word's runs of letters and of digits."""
    return [stem(run) for run in _RUN.findall(word)]


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    singular = word[:-1] if len(word) > 3 and word[-1] == "s" and word[-2] not in "su" else word
    return _SYNONYMS.get(singular, singular)
