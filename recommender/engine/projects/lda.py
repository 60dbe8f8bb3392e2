"""Latent Dirichlet allocation (LDA), fitted by scikit-learn's online variational Bayes.

Inference is done here, since scikit-learn infers one text at a time and would have to
be loaded by every web worker.
"""

import math
from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from recommender.engine.arrays import Floats, Ints, sorted_positions
from text.hashing import hash_terms
from text.project_words import STOP_WORDS

MAX_WORDS = 20_000
INFERENCE_STEPS = 20  # mixtures have converged by then
CHUNK_SIZE = 2_000  # texts inferred at once, which keeps the work in the CPU's cache
HOLD_OUT_EVERY = 5
# Online learning converges with the texts that it has read: more texts, fewer epochs.
TEXTS_TO_CONVERGE, MAX_EPOCHS = 36_000, 10


@dataclass(frozen=True)
class Lda:
    vocabulary: Ints  # (words,) hashes, ascending
    topics: Floats  # (words, topics): each word's probability in each topic

    @classmethod
    def fit(cls, texts: Sequence[list[str]], topic_count: int) -> "Lda":
        seen = Counter(word for text in texts for word in text if word not in STOP_WORDS)
        hashes = list(hash_terms(word for word, _ in seen.most_common(MAX_WORDS)))
        vocabulary = np.unique(np.array(hashes, np.int64))
        if not hashes:
            return cls(vocabulary, np.empty((0, topic_count), np.float32))
        from sklearn.decomposition import LatentDirichletAllocation

        epochs = min(MAX_EPOCHS, math.ceil(TEXTS_TO_CONVERGE / len(texts)))
        model = LatentDirichletAllocation(topic_count, learning_method="online", max_iter=epochs, random_state=0)
        weights = model.fit(bag_of_words(texts, vocabulary).astype(np.float64)).components_.T
        return cls(vocabulary, np.ascontiguousarray(weights / weights.sum(axis=0), np.float32))

    def transform(self, texts: Iterable[list[str]]) -> tuple[Ints, Floats]:
        """The rows of the texts with a known word, and their (rows, topics) mixtures."""
        counts = bag_of_words(texts, self.vocabulary)
        rows = np.flatnonzero(np.diff(counts.indptr))
        mixtures = np.empty((len(rows), self.topics.shape[1]), np.float32)
        for start in range(0, len(rows), CHUNK_SIZE):
            chunk = slice(start, start + CHUNK_SIZE)
            mixtures[chunk] = self._infer(counts[rows[chunk]])
        return rows, mixtures

    def _infer(self, counts: csr_array) -> Floats:
        """The variational E-step. `gamma` (texts, topics) is each text's Dirichlet."""
        from scipy.special import digamma

        topic_count = self.topics.shape[1]
        word_topics, lengths = self.topics[counts.indices], np.diff(counts.indptr)
        gamma, ratios = np.ones((counts.shape[0], topic_count), np.float32), counts.copy()
        for _ in range(INFERENCE_STEPS):
            weights = np.exp(digamma(gamma))
            word_weights = np.repeat(weights, lengths, axis=0)
            ratios.data = counts.data / np.einsum("ij,ij->i", word_weights, word_topics)
            gamma = 1 / topic_count + weights * (ratios @ self.topics)
        return gamma / gamma.sum(axis=1, keepdims=True)


def held_out_likelihoods(texts: Sequence[list[str]], topic_counts: Sequence[int]) -> dict[int, float]:
    """Each topic count's log-likelihood per word, by document completion.

    Half of a held-out text's words give its mixture, and the other half are predicted.
    """
    training = [text for row, text in enumerate(texts) if row % HOLD_OUT_EVERY]
    held_out = texts[::HOLD_OUT_EVERY]
    likelihoods = {}
    for count in topic_counts:
        lda = Lda.fit(training, count)
        rows, mixtures = lda.transform(text[::2] for text in held_out)
        unseen = bag_of_words((held_out[row][1::2] for row in rows), lda.vocabulary).tocoo()
        if unseen.nnz:
            predicted = np.einsum("ij,ij->i", mixtures[unseen.row], lda.topics[unseen.col])
            likelihoods[count] = float(np.average(np.log(predicted), weights=unseen.data))
    return likelihoods


def bag_of_words(texts: Iterable[list[str]], vocabulary: Ints) -> csr_array:
    """(texts, words): how often each text has each word of the vocabulary."""
    hashes, lengths = array("q"), []
    for text in texts:
        hashes.extend(hash_terms(text))
        lengths.append(len(text))
    columns = sorted_positions(vocabulary, hashes)
    known = columns >= 0
    cells = np.repeat(np.arange(len(lengths)), lengths)[known], columns[known]
    return csr_array((np.ones(known.sum(), np.float32), cells), (len(lengths), len(vocabulary)))
