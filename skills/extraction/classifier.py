"""Few-shot text classification: kernel ridge regression on the encoder's vectors."""

from collections.abc import Sequence

import numpy as np

from text.encoder import Encoder

_BLOCK = 2_000  # Texts scored at a time, to bound the memory.


class Classifier:
    """Scores a text near 1 if it is like the positive examples, and near -1 if like the negative.

    The kernel is the cosine to a power, so a text that is like neither scores near 0. A
    higher `degree` lets an example speak for closer texts only.
    """

    def __init__(
        self,
        encoder: Encoder,
        positive: Sequence[str],
        negative: Sequence[str],
        *,
        degree: int = 2,
        regularization: float = 0.3,
    ) -> None:
        self._encoder, self._degree = encoder, degree
        self._examples = encoder.encode([*positive, *negative])
        labels = np.repeat([1.0, -1.0], [len(positive), len(negative)])
        penalised = self._kernel(self._examples) + regularization * np.eye(len(labels))
        self._weights = np.linalg.solve(penalised, labels).astype(np.float32)

    def scores(self, texts: Sequence[str]) -> dict[str, float]:
        distinct = list(dict.fromkeys(texts))
        scores: list[float] = []
        for start in range(0, len(distinct), _BLOCK):
            vectors = self._encoder.encode(distinct[start : start + _BLOCK])
            scores += (self._kernel(vectors) @ self._weights).tolist()
        return dict(zip(distinct, scores, strict=True))

    def _kernel(self, vectors: np.ndarray) -> np.ndarray:
        """(vectors, examples)"""
        cosines: np.ndarray = np.maximum(vectors @ self._examples.T, 0)
        return cosines**self._degree
