"""TF-IDF over hashed terms (the hashing trick)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from recommender.engine.arrays import Floats, Ints, sorted_positions, sorted_unique, top
from recommender.engine.ragged import gather, indicator, sum_by_group
from text.hashing import hash_terms
from text.tokens import word_ngrams

HASH_BITS = 17


def hashed(terms: Iterable[str]) -> Ints:
    """A number of HASH_BITS bits for each term."""
    return np.fromiter(hash_terms(terms), np.int64) % (1 << HASH_BITS)


def factorize(texts: Sequence[str]) -> tuple[list[str], Ints]:
    """The distinct texts, and each text's position among them."""
    seen: dict[str, int] = {}
    codes = np.array([seen.setdefault(text, len(seen)) for text in texts], np.int32)
    return list(seen), codes


def idf(frequency: Floats | Ints, total: int) -> Floats:
    """The smoothed IDF of terms with that document frequency among `total` texts."""
    return (np.log((1 + total) / (1 + frequency)) + 1).astype(np.float32)


def unit_rows(matrix: csr_array) -> csr_array:
    """Scales each row to length 1, in place."""
    matrix.data /= np.sqrt(matrix.power(2).sum(axis=1)).repeat(np.diff(matrix.indptr))
    return matrix


@dataclass(frozen=True)
class NgramIndex:
    """Cosine search over short texts' character n-grams: "nurse" finds "Nursing"."""

    terms: Ints  # ascending
    idf: Floats  # (terms,)
    by_term: csr_array  # (terms, texts)

    @classmethod
    def of(cls, texts: Sequence[str]) -> "NgramIndex":
        distinct, codes = factorize(texts)
        ngrams = [hashed(word_ngrams(text)) for text in distinct]
        terms, columns = np.unique(np.concatenate([hashed([]), *ngrams]), return_inverse=True)
        rows = np.arange(len(ngrams)).repeat([len(row) for row in ngrams])
        vectors = indicator(rows, columns, (len(ngrams), len(terms)))[codes]
        weights = idf(np.bincount(vectors.indices, minlength=len(terms)), len(texts))
        vectors.data = weights[vectors.indices]
        return cls(terms, weights, unit_rows(vectors).T.tocsr())

    def cosines(self, text: str) -> Floats:
        """With each of the texts."""
        rows = sorted_positions(self.terms, sorted_unique(hashed(word_ngrams(text))))
        known = rows[rows >= 0]
        if not len(known):
            return np.zeros(self.by_term.shape[1])
        weights = self.idf[known]
        # An n-gram that no text has counts against a match, as much as an average one.
        norm = np.linalg.norm(weights) * (len(rows) / len(known)) ** 0.5
        found = gather(self.by_term, known)
        return sum_by_group(found.columns, found.values * (weights / norm)[found.owners], self.by_term.shape[1])

    def search(self, text: str, min_cosine: float, limit: int) -> tuple[Ints, Floats]:
        """The positions of the most similar texts, best first, and their cosines."""
        cosines = self.cosines(text)
        close = np.flatnonzero(cosines >= min_cosine)
        best = close[top(cosines[close], limit)]
        return best, cosines[best]
