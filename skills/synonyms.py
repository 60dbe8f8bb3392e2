"""Finds the names that are surely one skill. `skills.duplicates` finds those worth an admin's look."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping

import numpy as np

from skills.extraction import lexicon
from text.encoder import Encoder
from text.normalise import spelling, stem
from text.tokens import split

SAME_MEANING = 0.9  # The cosine from which two names with the same word stems are one,
SAME_ENDS = 0.88  # and the one if they differ only by a word in the middle.
STEM_LETTERS = 4
_BLOCK = 500  # Names compared at a time, to bound the memory.

# They add nothing to a name: "Good Communication Skills", "Ability to Multitask".
_PADDING = re.compile(
    r"^(?:(?:good|strong|excellent|(?:able|ability) to|(?:knowledge|experience) (?:of|in|with)) )+"
    r"|(?: (?:skills?|experience|knowledge))+$",
    re.IGNORECASE,
)


def find_synonyms(
    names: Mapping[int, str], fixed: Container[int], apart: Container[frozenset[int]], encoder: Encoder | None
) -> dict[int, int]:
    """The skill that stands for each of its other names. `names` come best first.

    A `fixed` skill stands for itself, and the pairs in `apart` are never joined. A name
    joins a group only if it is like the group's head, so no chain drifts in meaning.
    """
    words = {pk: _words(name) for pk, name in names.items()}
    rank = {pk: place for place, pk in enumerate(names)}
    alike = defaultdict(list)
    for one, other in [*_same_spelling(words), *(_same_meaning(names, words, encoder) if encoder else ())]:
        better, worse = sorted((one, other), key=rank.__getitem__)
        alike[worse].append(better)
    heads: dict[int, int] = {}
    groups: dict[int, list[int]] = {}
    for pk in names:
        options = () if pk in fixed else alike[pk]
        allowed = (
            head for head in options if head in groups and all(frozenset((pk, m)) not in apart for m in groups[head])
        )
        if (head := next(allowed, None)) is None:
            groups[pk] = [pk]
        else:
            heads[pk] = head
            groups[head].append(pk)
    return heads


def _words(name: str) -> list[str]:
    words = split(_PADDING.sub("", name))[1::2]
    return ["Microsoft" if word.upper() == "MS" and len(words) > 1 else word.lstrip(".") for word in words]


def _same_spelling(words: Mapping[int, list[str]]) -> Iterator[tuple[int, int]]:
    """Names that differ in padding, spacing, spelling or number."""
    first: dict[str, int] = {}
    for pk, name in words.items():
        if (key := _spelling_key(name)) and first.setdefault(key, pk) != pk:
            yield first[key], pk


def _spelling_key(name: list[str]) -> str:
    # On its own a plural may be another thing: IP and IPS, Security and Securities.
    word = name[0] if len(name) == 1 else ""
    if word.isupper() or word.endswith("ies") or word.lower() in lexicon.EVERYDAY_WORDS:
        return spelling(word)
    return "".join(map(stem, name)).removesuffix("s")


def _same_meaning(
    names: Mapping[int, str], words: Mapping[int, list[str]], encoder: Encoder
) -> Iterator[tuple[int, int]]:
    ids = [pk for pk, name in names.items() if name.isascii() and words[pk]]
    vectors = encoder.encode([names[pk].lower() for pk in ids])
    for start in range(0, len(ids), _BLOCK):
        cosines = vectors[start : start + _BLOCK] @ vectors[: start + _BLOCK].T
        for row, column in zip(*np.nonzero(cosines >= SAME_ENDS), strict=True):
            one, other = ids[column], ids[start + row]
            if column < start + row and _agree(words[one], words[other], cosines[row, column]):
                yield one, other


def _agree(one: list[str], other: list[str], cosine: float) -> bool:
    """The encoder alone would join B2B and B2C, and Class 3 and Class 4."""
    short, long = sorted(([_root(word) for word in name] for name in (one, other)), key=len)
    extra = [root for root in long if root not in short]
    is_subsequence = [root for root in long if root in short] == short
    if not is_subsequence or len(extra) > 1 or not all(map(str.isalpha, extra)):
        return False
    has_same_ends = bool(extra) and extra[0] not in (long[0], long[-1])
    return cosine >= (SAME_ENDS if has_same_ends else SAME_MEANING)


def _root(word: str) -> str:
    return stem(word)[:STEM_LETTERS] if word.isalpha() and not word.isupper() else word.lower()
