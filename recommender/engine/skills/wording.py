"""Finds the short texts, such as titles or skill names, that are spelled most like a given one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from recommender.engine.arrays import Floats, Ints, ascending, rows_of, top
from recommender.engine.ragged import gather, indicator
from recommender.engine.text import coded, rarity, spelling_terms, unit_rows


@dataclass(frozen=True)
class Wording:
    """TF-IDF over runs of letters, so that "nurse" finds "Nursing"."""

    terms: Ints  # ascending
    rarity: Floats  # (terms,)
    by_term: csr_array  # (terms, texts)

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Wording":
        distinct, codes = coded(texts)
        runs = [spelling_terms(text) for text in distinct]
        terms, columns = np.unique(np.concatenate([np.empty(0, np.int64), *runs]), return_inverse=True)
        rows = np.arange(len(runs)).repeat([len(run) for run in runs])
        vectors = indicator(rows, columns, (len(runs), len(terms)))[codes]
        weights = rarity(np.bincount(vectors.indices, minlength=len(terms)), len(texts))
        vectors.data = weights[vectors.indices]
        return cls(terms, weights, unit_rows(vectors).T.tocsr())

    def like(self, text: str, *, least: float, limit: int) -> tuple[Ints, Floats]:
        """The positions of the closest texts, best first, and their cosines, which reach `least`."""
        places = rows_of(self.terms, ascending(spelling_terms(text)))
        known = places[places >= 0]
        if not len(known):
            return known, np.empty(0)
        weights = self.rarity[known]
        # Letters that no text has still count against a match, as much as the others do on average.
        length = np.linalg.norm(weights) * (len(places) / len(known)) ** 0.5
        found = gather(self.by_term, known)
        cosines = np.bincount(found.columns, found.values * weights[found.owners]) / length
        close = np.flatnonzero(cosines >= least)
        best = close[top(cosines[close], limit)]
        return best, cosines[best]
