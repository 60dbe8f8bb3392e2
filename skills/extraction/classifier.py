"""Few-shot text classification: kernel ridge regression on the encoder's vectors."""

from collections.abc import Sequence

import numpy as np

from text.encoder import Embeddings, Encoder
from text.tokens import words

_OPENING_WORDS = 3
_BLOCK = 2_000  # Texts scored at a time, to bound the memory.


class Classifier:
    """Scores a text near 1 if it is like the positive examples, and near -1 if like the negative.

    The kernel is the cosine to a power, so a text that is like neither scores near 0. A
    higher `degree` lets an example speak for closer texts only. Vectors show a text's subject
    more than its form, so `opening` adds to the kernel for each first word that two share.
    """

    def __init__(
        self,
        encoder: Encoder,
        positive: Sequence[str],
        negative: Sequence[str],
        *,
        degree: int = 2,
        opening: float = 0,
        regularization: float = 0.3,
    ) -> None:
        self._encoder, self._degree, self._opening = encoder, degree, opening
        texts = [*positive, *negative]
        self._examples = encoder.encode(texts)
        self._by_opening: dict[tuple[str, ...], list[int]] = {}
        for column, text in enumerate(texts if opening else ()):
            for start in _openings(text):
                self._by_opening.setdefault(start, []).append(column)
        labels = np.repeat([1.0, -1.0], [len(positive), len(negative)])
        penalised = self._kernel(texts, self._examples) + regularization * np.eye(len(labels))
        self._weights = np.linalg.solve(penalised, labels).astype(np.float32)

    def scores(self, texts: Sequence[str]) -> dict[str, float]:
        distinct = list(dict.fromkeys(texts))
        scores: list[float] = []
        for start in range(0, len(distinct), _BLOCK):
            block = distinct[start : start + _BLOCK]
            scores += (self._kernel(block, self._encoder.encode(block)) @ self._weights).tolist()
        return dict(zip(distinct, scores, strict=True))

    def _kernel(self, texts: Sequence[str], vectors: Embeddings) -> Embeddings:
        """(texts, examples)"""
        kernel: Embeddings = np.maximum(vectors @ self._examples.T, 0) ** self._degree
        for row, text in enumerate(texts if self._opening else ()):
            for start in _openings(text):
                kernel[row, self._by_opening.get(start, [])] += self._opening
        return kernel


def _openings(text: str) -> list[tuple[str, ...]]:
    first = tuple(words(text)[:_OPENING_WORDS])
    return [first[: length + 1] for length in range(len(first))]
