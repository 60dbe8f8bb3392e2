"""The reason for a match, from the features that contribute most to its score."""

import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.engine.projects.data import Document, Reason
from recommender.engine.projects.features import HASH_BITS, Block, FeatureMatrix, feature_key, tokenise, word_keys
from text.project_words import STOP_WORDS

MAX_NAMED = 3
MIN_CONTRIBUTION = 0.4  # of the largest, for a feature to be named
MIN_WIRING_COSINE = 0.4  # for two circuits to be called wired alike
_IN_EVERY_CIRCUIT = ("Input", "Output", "SubCircuit")


class Explainer:
    def __init__(self, document: Document, keys: Ints, values: Floats) -> None:
        """`keys` and `values` are the document's query vector."""
        self._weights = dict(zip(keys.tolist(), values.tolist(), strict=True))
        is_wiring = keys >> HASH_BITS == Block.WIRING
        self._wiring_norm = float(np.linalg.norm(values[is_wiring]))
        name, rest = tokenise(document)
        words = [word for word in dict.fromkeys(name + rest) if word not in STOP_WORDS]
        words = [word for word in words if len(word) > 1 + word.isdigit()]  # "555", not "16"
        self._words = {word_keys(word)[0]: word for word in words}
        kinds = [kind for kind in document.parts if kind not in _IN_EVERY_CIRCUIT]
        self._parts = {feature_key(Block.PARTS, kind): kind for kind in kinds}

    def explain(self, features: FeatureMatrix, row: int, subject: float) -> tuple[Reason, tuple[str, ...]]:
        """The reason, and the words or parts behind it. `subject` is LSA's contribution."""
        span = slice(*features.matrix.indptr[row : row + 2])
        keys = features.keys[features.matrix.indices[span]].tolist()
        contributions, by_block = {}, [0.0] * len(Block)
        for key, value in zip(keys, features.matrix.data[span].tolist(), strict=True):
            if key in self._weights:
                contributions[key] = value * self._weights[key]
                by_block[key >> HASH_BITS] += contributions[key]
        words, spelling, parts, wiring, functions = by_block
        if parts + wiring + functions > words + spelling + subject:
            if functions >= max(parts, wiring):
                return Reason.LOGIC, ()
            is_alike = wiring > MIN_WIRING_COSINE * self._wiring_norm
            reason = Reason.CIRCUIT if is_alike else Reason.PARTS
            return reason, _top_names(contributions, self._parts)
        if shared_words := _top_names(contributions, self._words):
            return Reason.WORDS, shared_words
        return Reason.NAME if spelling > subject else Reason.SUBJECT, ()


def _top_names(contributions: dict[int, float], names: dict[int, str]) -> tuple[str, ...]:
    """The names of the features that contribute most, in the order of `names`."""
    shared = contributions.keys() & names.keys()
    best = sorted(shared, key=lambda key: (-contributions[key], key))[:MAX_NAMED]
    floor = MIN_CONTRIBUTION * contributions[best[0]] if best else 0
    return tuple(name for key, name in names.items() if key in best and contributions[key] >= floor)
