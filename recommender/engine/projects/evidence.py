"""Says why a project matched, from the features that it really shares with the one asked about."""

import numpy as np

from projects import words
from recommender.engine.arrays import Floats, Ints
from recommender.engine.projects.data import Document, Why
from recommender.engine.projects.features import HASH_BITS, Channel, Vectors, key, said, word_keys

MOST_NAMED = 3
TELLING = 0.4  # a feature is named if it gives this share of what the weightiest gives
WIRED_ALIKE = 0.4  # the least cosine of two circuits' wiring at which they are said to be wired alike
_IN_EVERY_CIRCUIT = ("Input", "Output", "SubCircuit")


class Evidence:
    def __init__(self, document: Document, keys: Ints, values: Floats) -> None:
        """`keys` and `values` are the document's features, weighted as they were for scoring."""
        self._values = dict(zip(keys.tolist(), values.tolist(), strict=True))
        self._most_wiring = float(np.linalg.norm(values[keys >> HASH_BITS == Channel.WIRING]))
        name, rest = said(document)
        spoken = [word for word in dict.fromkeys(name + rest) if word not in words.STOP_WORDS]
        self._words = {word_keys(word)[0]: word for word in spoken if len(word) > 1 + word.isdigit()}  # "555", not "16"
        self._parts = {key(Channel.PARTS, kind): kind for kind in document.parts if kind not in _IN_EVERY_CIRCUIT}

    def of(self, vectors: Vectors, row: int, subject: float) -> tuple[Why, tuple[str, ...]]:
        """The strongest ground for that row's score, and the words or kinds of part behind it."""
        span = slice(*vectors.matrix.indptr[row : row + 2])
        theirs = zip(
            vectors.keys[vectors.matrix.indices[span]].tolist(), vectors.matrix.data[span].tolist(), strict=True
        )
        shared = {one: value * self._values[one] for one, value in theirs if one in self._values}
        totals = [0.0] * len(Channel)
        for one, value in shared.items():
            totals[one >> HASH_BITS] += value
        text, spelling, parts, wiring, functions = totals
        if parts + wiring + functions > text + spelling + subject:
            if functions >= max(parts, wiring):
                return Why.LOGIC, ()
            alike = wiring > WIRED_ALIKE * self._most_wiring
            return Why.CIRCUIT if alike else Why.PARTS, _named(shared, self._parts)
        if named := _named(shared, self._words):
            return Why.WORDS, named
        return Why.NAME if spelling > subject else Why.SUBJECT, ()


def _named(shared: dict[int, float], names: dict[int, str]) -> tuple[str, ...]:
    """The weightiest of the shared features that have names, in the order of the names."""
    best = sorted(shared.keys() & names.keys(), key=lambda one: (-shared[one], one))[:MOST_NAMED]
    telling = {one for one in best if shared[one] >= TELLING * shared[best[0]]}
    return tuple(name for one, name in names.items() if one in telling)
