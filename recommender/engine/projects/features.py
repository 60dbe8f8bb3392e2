"""Projects as sparse vectors.

A feature is named by a key: its channel in the high bits and a hash of its text in the low ones. So
a build holds no words, and a word that is newer than the build still has a name.
"""

import struct
import zlib
from array import array
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from projects import words
from recommender.engine.arrays import Floats, Ints, ascending, rows_of
from recommender.engine.projects.data import Document

HASH_BITS = 32
LONGEST_WORD = 40  # past this it is a link or a bit pattern
LONGEST_TEXT = 5_000


class Channel(IntEnum):
    WORDS = 0
    SPELLING = 1  # the name's trigrams
    PARTS = 2
    WIRING = 3
    FUNCTIONS = 4


@dataclass(frozen=True)
class Vectors:
    keys: Ints  # ascending: the feature of each column
    matrix: csr_array  # (projects, keys)

    @classmethod
    def counted(cls, documents: Sequence[Document], name_weight: int) -> "Vectors":
        """How often each project has each feature."""
        keys, counts, ends = array("q"), array("f"), [0]
        for document in documents:
            found = _counts(document, name_weight)
            keys.extend(found)
            counts.extend(found.values())
            ends.append(len(keys))
        known = ascending(np.asarray(keys))
        columns = np.searchsorted(known, keys).astype(np.int32)
        parts = (np.asarray(counts), columns, np.array(ends, np.int32))
        return cls(known, csr_array(parts, shape=(len(documents), len(known))))

    @property
    def channels(self) -> Ints:
        return self.keys >> HASH_BITS

    def frequencies(self) -> Ints:
        """How many projects have each feature."""
        return np.bincount(self.matrix.indices, minlength=len(self.keys))

    def weigh(self, rarity: Floats) -> None:
        """Turns counts into TF-IDF weights in place, with each channel of each row at unit length."""
        matrix = self.matrix
        matrix.data = (1 + np.log(matrix.data)) * rarity[matrix.indices]
        first_groups = np.arange(matrix.shape[0], dtype=np.int32) * len(Channel)
        groups = np.repeat(first_groups, np.diff(matrix.indptr)) + self.channels.astype(np.int8)[matrix.indices]
        matrix.data /= np.sqrt(np.bincount(groups, matrix.data**2)).astype(np.float32)[groups]

    def dense(self, keys: Ints, values: Floats) -> Floats:
        """Those features' values, laid out as a row of this matrix."""
        row = np.zeros(len(self.keys) + 1, np.float32)
        row[rows_of(self.keys, keys)] = values  # the spare place at the end takes the unknown ones
        return row[:-1]


def key(channel: Channel, text: str) -> int:
    return channel << HASH_BITS | zlib.crc32(text.encode(errors="replace"))


@lru_cache(maxsize=100_000)
def word_keys(word: str) -> tuple[int, ...]:
    return tuple(key(Channel.WORDS, term) for term in words.terms(word))


@lru_cache(maxsize=20_000)
def _spelling_keys(word: str) -> tuple[int, ...]:
    return tuple(key(Channel.SPELLING, trigram) for trigram in words.trigrams(word))


def said(document: Document) -> tuple[list[str], list[str]]:
    """The words of the project's name, and all its other words."""
    name = words.name_words(document.name) or words.name_words(document.titles)
    rest = words.words(f"{document.tags}\n{document.description[:LONGEST_TEXT]}")
    if document.titles:
        rest += words.name_words(document.titles)
    if document.labels:
        rest += [word for word in dict.fromkeys(words.words(document.labels)) if len(word) > 2]  # not "A" or "Q0"
    return [word[:LONGEST_WORD] for word in name], [word for word in rest if len(word) <= LONGEST_WORD]


def _counts(document: Document, name_weight: int) -> dict[int, int]:
    name, rest = said(document)
    found = Counter(chain.from_iterable(map(word_keys, name * name_weight + rest)))
    found.update(key(Channel.WORDS, compound) for compound in words.compounds(name))
    found.update(chain.from_iterable(map(_spelling_keys, name)))
    parts = {key(Channel.PARTS, kind): count for kind, count in document.parts.items()}
    return {
        **found,
        **parts,
        **_unpacked(Channel.WIRING, document.wiring),
        **_unpacked(Channel.FUNCTIONS, document.functions),
    }


def _unpacked(channel: Channel, packed: bytes) -> dict[int, int]:
    base = channel << HASH_BITS
    return {base | code: count for code, count in struct.iter_unpack("<II", packed)}
