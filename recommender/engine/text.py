"""Text as hashed terms, and the TF-IDF arithmetic that goes with them."""

import re
from collections.abc import Iterable, Sequence
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array

from recommender.engine.arrays import Floats, Ints

HASH_BITS = 17
_WORD = re.compile(r"\w[\w#+]*")
_RUN = 4


def words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def letter_runs(text: str) -> list[str]:
    """Pieces of words, which survive inflection, typos and scripts without spaces."""
    padded = [f" {word} " for word in words(text)]
    return [word[start : start + _RUN] for word in padded for start in range(max(1, len(word) - _RUN + 1))]


def hashed(terms: Iterable[str]) -> Ints:
    """A number of HASH_BITS bits for each term, the same on every host."""
    return np.fromiter(map(crc32, map(str.encode, terms)), np.int64) % (1 << HASH_BITS)


def spelling_terms(text: str) -> Ints:
    """The text's runs of letters as numbers, in the range above those that `hashed` gives for words."""
    return hashed(letter_runs(text)) + (1 << HASH_BITS)


def coded(texts: Sequence[str]) -> tuple[list[str], Ints]:
    """The distinct texts, and each text's position among them."""
    seen: dict[str, int] = {}
    codes = np.array([seen.setdefault(text, len(seen)) for text in texts], np.int32)
    return list(seen), codes


def rarity(holders: Floats | Ints, total: int) -> Floats:
    """The smoothed inverse document frequency of terms that `holders` of `total` texts have."""
    return (np.log((1 + total) / (1 + holders)) + 1).astype(np.float32)


def unit_rows(matrix: csr_array) -> csr_array:
    """Scales each row to length 1, in place."""
    matrix.data /= np.sqrt(matrix.power(2).sum(axis=1)).repeat(np.diff(matrix.indptr))
    return matrix
