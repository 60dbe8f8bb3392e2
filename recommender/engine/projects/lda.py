"""Latent Dirichlet allocation: scikit-learn learns the topics, and texts are placed in them here.

scikit-learn places one text at a time, and would have to be loaded by every web worker.
"""

import zlib
from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from projects.words import STOP_WORDS
from recommender.engine.arrays import Floats, Ints, rows_of

MAX_WORDS = 20_000
ROUNDS = 20  # of variational inference; mixtures have settled by then
CHUNK = 2_000  # texts placed at once, which keeps the work in the processor's cache
HOLD_OUT_EVERY = 5
# Online learning settles with the number of texts that it has read, so more texts need fewer passes.
TEXTS_TO_SETTLE, MOST_PASSES = 36_000, 10


@dataclass(frozen=True)
class Lda:
    words: Ints  # hashes, ascending
    topics: Floats  # (words, topics): each word's probability in each topic

    @classmethod
    def fit(cls, texts: Sequence[list[str]], count: int) -> "Lda":
        seen = Counter(word for text in texts for word in text if word not in STOP_WORDS)
        words = np.unique(np.array([_hash(word) for word, _ in seen.most_common(MAX_WORDS)], np.int64))
        if not len(words):
            return cls(words, np.empty((0, count), np.float32))
        from sklearn.decomposition import LatentDirichletAllocation

        passes = min(MOST_PASSES, -(-TEXTS_TO_SETTLE // len(texts)))
        model = LatentDirichletAllocation(count, learning_method="online", max_iter=passes, random_state=0)
        weights = model.fit(_counts(texts, words).astype(np.float64)).components_.T
        return cls(words, np.ascontiguousarray(weights / weights.sum(axis=0), np.float32))

    @classmethod
    def sweep(cls, texts: Sequence[list[str]], counts: Sequence[int]) -> dict[int, float]:
        """Each topic count's log-likelihood per word on texts that it has not seen; higher is better.

        Half of a held-out text's words place it, and the other half are predicted.
        """
        taught = [text for row, text in enumerate(texts) if row % HOLD_OUT_EVERY]
        held_out = texts[::HOLD_OUT_EVERY]
        likelihoods = {}
        for count in counts:
            lda = cls.fit(taught, count)
            rows, mixtures = lda.mixtures(text[::2] for text in held_out)
            unseen = _counts((held_out[row][1::2] for row in rows), lda.words).tocoo()
            if unseen.nnz:
                chances = np.einsum("ij,ij->i", mixtures[unseen.row], lda.topics[unseen.col])
                likelihoods[count] = float(np.average(np.log(chances), weights=unseen.data))
        return likelihoods

    def mixtures(self, texts: Iterable[list[str]]) -> tuple[Ints, Floats]:
        """The positions of the texts that have a known word, and their (texts, topics) shares of each topic."""
        counts = _counts(texts, self.words)
        rows = np.flatnonzero(np.diff(counts.indptr))
        mixtures = np.empty((len(rows), self.topics.shape[1]), np.float32)
        for start in range(0, len(rows), CHUNK):
            mixtures[start : start + CHUNK] = self._inferred(counts[rows[start : start + CHUNK]])
        return rows, mixtures

    def _inferred(self, counts: csr_array) -> Floats:
        from scipy.special import digamma

        chances, lengths, prior = self.topics[counts.indices], np.diff(counts.indptr), 1 / self.topics.shape[1]
        shares, totals = counts.copy(), np.ones((counts.shape[0], self.topics.shape[1]), np.float32)
        for _ in range(ROUNDS):
            leanings = np.exp(digamma(totals))
            shares.data = counts.data / np.einsum("ij,ij->i", np.repeat(leanings, lengths, axis=0), chances)
            totals = prior + leanings * (shares @ self.topics)
        return totals / totals.sum(axis=1, keepdims=True)


def _hash(word: str) -> int:
    return zlib.crc32(word.encode())


def _counts(texts: Iterable[list[str]], words: Ints) -> csr_array:
    hashes, lengths = array("q"), []
    for text in texts:
        hashes.extend(map(_hash, text))
        lengths.append(len(text))
    rows, columns = np.repeat(np.arange(len(lengths)), lengths), rows_of(words, hashes)
    known = columns >= 0
    return csr_array((np.ones(known.sum(), np.float32), (rows[known], columns[known])), (len(lengths), len(words)))
