"""Finds skills that are probably one skill under two names, by blocking on keys."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from skills.extraction import lexicon
from text.normalise import stem
from text.tokens import split

MIN_ACRONYM_LENGTH = 3
MIN_TYPO_LENGTH = 7  # Below this, one more letter often makes another word: "Baking", "Banking".


class DuplicateKind(Enum):
    """Why two names look like one skill, the surest first."""

    SYNONYM = auto()  # `skills.synonyms` has joined them already
    SPELLING = auto()
    WORDS = auto()
    TYPO = auto()
    ACRONYM = auto()


class Duplicate(NamedTuple):
    common: int
    rare: int
    kind: DuplicateKind


def likely_duplicates(skills: Sequence[tuple[str, int]]) -> list[Duplicate]:
    """Pairs among (name, skill id), given commonest first. Each skill is the rarer one of at most one pair."""
    keys = {skill: _keys(name) for name, skill in skills}
    rank = {skill: place for place, skill in enumerate(keys)}
    groups = {
        DuplicateKind.SPELLING: _blocks(keys, lambda name: "".join(name).removesuffix("s")),
        DuplicateKind.WORDS: _blocks(keys, lambda name: frozenset(name) - lexicon.FILLER_WORDS),
        DuplicateKind.TYPO: _mistyped(keys),
        DuplicateKind.ACRONYM: _abbreviated(skills, keys),
    }
    found: dict[int, Duplicate] = {}
    for kind, alike in groups.items():
        for group in alike:
            common, *others = sorted(group, key=rank.__getitem__)
            for rare in others:
                found.setdefault(rare, Duplicate(common, rare, kind))
    return sorted(found.values(), key=lambda pair: (pair.kind.value, rank[pair.rare]))


def _keys(name: str) -> list[str]:
    keys = (stem(word.lstrip(".")) for word in split(name)[1::2])
    return ["microsoft" if key == "ms" else key for key in keys]


def _blocks(keys: dict[int, list[str]], signature_of: Callable[[list[str]], Hashable]) -> list[list[int]]:
    groups = defaultdict(list)
    for skill, name in keys.items():
        if signature := signature_of(name):
            groups[signature].append(skill)
    return [group for group in groups.values() if len(group) > 1]


def _mistyped(keys: dict[int, list[str]]) -> Iterator[list[int]]:
    """Names that are the same but for a letter added or moved. One that is replaced makes "Packing" "Parking"."""
    alike: dict[tuple[str, ...], dict[int, str]] = defaultdict(dict)
    for skill, name in keys.items():
        for at, word in enumerate(name):
            if len(word) >= MIN_TYPO_LENGTH and word.isalpha():
                alike[(*name[:at], word[:2] + "…" + word[-1], *name[at + 1 :])][skill] = word
    for group in (group for group in alike.values() if len(group) > 1):
        for skill, word in group.items():
            near = process.extract(word, group, scorer=OSA.distance, score_cutoff=1)
            yield from ([skill, other] for typed, _, other in near if _is_typo(word, typed))


def _is_typo(word: str, typed: str) -> bool:
    return word != typed and (len(word) != len(typed) or sorted(word) == sorted(typed))


def _abbreviated(skills: Sequence[tuple[str, int]], keys: dict[int, list[str]]) -> Iterator[list[int]]:
    """An acronym, and the only name that has those initials."""
    by_initials = defaultdict(list)
    for skill, key in keys.items():
        initials = "".join(word[:1] for word in key if word not in lexicon.STOP_WORDS)
        by_initials[initials.upper()].append(skill)
    for name, skill in skills:
        if len(name) >= MIN_ACRONYM_LENGTH and len(spelled_out := by_initials.get(name, [])) == 1:
            yield from ([skill, other] for other in spelled_out if other != skill)
