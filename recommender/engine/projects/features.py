"""Projects as sparse TF-IDF vectors, by feature hashing.

A feature's key has its block in the high bits and a hash of its text in the low ones.
So a build holds no words, and a word that is newer than the build still has a key.
"""

import struct
from array import array
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from recommender.engine.arrays import Floats, Ints, sorted_positions, sorted_unique
from recommender.engine.projects.data import Document
from text import project_words as words
from text.hashing import hash_term
from text.tokens import char_ngrams

HASH_BITS = 32
MAX_WORD_LENGTH = 40  # past this it is a link or a bit pattern
MAX_TEXT_LENGTH = 5_000


class Block(IntEnum):
    WORDS = 0  # terms, and the name's word bigrams
    SPELLING = 1  # the name's character trigrams
    PARTS = 2  # this block and the later ones describe the circuit
    WIRING = 3
    FUNCTIONS = 4


@dataclass(frozen=True)
class FeatureMatrix:
    keys: Ints  # (features,) ascending
    matrix: csr_array  # (projects, features)

    @classmethod
    def count(cls, documents: Sequence[Document], name_weight: int) -> "FeatureMatrix":
        """Term frequencies: how often each project has each feature."""
        keys, counts, indptr = array("q"), array("f"), [0]
        for document in documents:
            found = _count_features(document, name_weight)
            keys.extend(found)
            counts.extend(found.values())
            indptr.append(len(keys))
        vocabulary = sorted_unique(np.asarray(keys))
        columns = np.searchsorted(vocabulary, keys).astype(np.int32)
        cells = (np.asarray(counts), columns, np.array(indptr, np.int32))
        return cls(vocabulary, csr_array(cells, (len(documents), len(vocabulary))))

    @property
    def blocks(self) -> Ints:
        return self.keys >> HASH_BITS

    def document_frequencies(self) -> Ints:
        return np.bincount(self.matrix.indices, minlength=len(self.keys))

    def apply_tf_idf(self, idf: Floats) -> None:
        """Sublinear TF-IDF in place, with each block of each row at unit length."""
        matrix = self.matrix
        matrix.data = (1 + np.log(matrix.data)) * idf[matrix.indices]
        row_offsets = np.arange(matrix.shape[0], dtype=np.int32) * len(Block)
        groups = np.repeat(row_offsets, np.diff(matrix.indptr))
        groups += self.blocks.astype(np.int8)[matrix.indices]
        norms = np.sqrt(np.bincount(groups, matrix.data**2)).astype(np.float32)
        matrix.data /= norms[groups]

    def dense_row(self, keys: Ints, values: Floats) -> Floats:
        """(features,): those keys' values, laid out as a row of this matrix."""
        row = np.zeros(len(self.keys) + 1, np.float32)
        row[sorted_positions(self.keys, keys)] = values  # unknown keys go to the spare last cell
        return row[:-1]


def feature_key(block: Block, text: str) -> int:
    return block << HASH_BITS | hash_term(text)


@lru_cache(maxsize=100_000)
def word_keys(word: str) -> tuple[int, ...]:
    return tuple(feature_key(Block.WORDS, term) for term in words.terms(word))


@lru_cache(maxsize=20_000)
def _trigram_keys(word: str) -> tuple[int, ...]:
    return tuple(feature_key(Block.SPELLING, gram) for gram in char_ngrams([words.stem(word)], 3))


def tokenise(document: Document) -> tuple[list[str], list[str]]:
    """The words of the project's name, and all its other words."""
    name = words.name_words(document.name) or words.name_words(document.titles)
    rest = words.words(f"{document.tags}\n{document.description[:MAX_TEXT_LENGTH]}")
    if document.titles:
        rest += words.name_words(document.titles)
    if document.labels:
        labels = dict.fromkeys(words.words(document.labels))
        rest += [word for word in labels if len(word) > 2]  # not "A" or "Q0"
    name = [word[:MAX_WORD_LENGTH] for word in name]
    return name, [word for word in rest if len(word) <= MAX_WORD_LENGTH]


def _count_features(document: Document, name_weight: int) -> dict[int, int]:
    name, rest = tokenise(document)
    text = Counter(chain.from_iterable(map(word_keys, name * name_weight + rest)))
    text.update(feature_key(Block.WORDS, bigram) for bigram in words.bigrams(name))
    text.update(chain.from_iterable(map(_trigram_keys, name)))
    parts = {feature_key(Block.PARTS, kind): n for kind, n in document.parts.items()}
    wiring = _unpack(Block.WIRING, document.wiring)
    return {**text, **parts, **wiring, **_unpack(Block.FUNCTIONS, document.functions)}


def _unpack(block: Block, packed: bytes) -> dict[int, int]:
    base = block << HASH_BITS
    return {base | code: count for code, count in struct.iter_unpack("<II", packed)}
