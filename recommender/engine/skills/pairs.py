"""How often each pair of skills is listed together."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from recommender.engine.arrays import Floats, Ints, top
from recommender.engine.skills.data import Pick, Question, Why


@dataclass(frozen=True)
class Pairs:
    together: csr_array  # (skills, skills): how many lists hold both, with each row in order of column
    totals: Floats  # (skills,) how many lists hold each

    @classmethod
    def count(cls, lists: csr_array) -> "Pairs":
        # The product is symmetric, so changing its layout is a quick way to sort its rows.
        together = csr_array(lists.T @ lists)
        return cls(together, together.diagonal())

    def row(self, skill: int) -> tuple[Ints, Floats]:
        """The skills listed with this one, and how often."""
        span = slice(self.together.indptr[skill], self.together.indptr[skill + 1])
        return self.together.indices[span], self.together.data[span]

    def between(self, rows: Ints, columns: Ints) -> Floats:
        """(rows, columns) counts."""
        counts = np.zeros((len(rows), len(columns)), np.float32)
        columns = columns.astype(self.together.indices.dtype)
        for line, skill in zip(counts, rows.tolist(), strict=True):
            others, together = self.row(skill)
            if len(others):
                places = others.searchsorted(columns)
                line[:] = together.take(places, mode="clip") * (others.take(places, mode="clip") == columns)
        return counts

    def best_row_sums(self, question: Question, *, scale: Floats, min_count: int) -> list[Pick]:
        """Adds up the picks' rows, with each count multiplied by both skills' `scale`, and ranks the sums."""
        scores = np.zeros(len(self.totals))
        for skill in question.picked.tolist():
            others, together = self.row(skill)
            scores[others] += np.where(together >= min_count, together, 0) * scale[skill]
        scores *= scale
        found = np.flatnonzero(question.eligible() & (scores > 0))
        best = found[top(scores[found], question.limit)]
        named = question.picked[question.shown[question.picked]]
        parts = self.between(named, best) * scale[named, None]
        return [
            Pick(skill, scores[skill].item(), Why.TOGETHER, named[part.argmax()].item())
            if part.any()
            else Pick(skill, scores[skill].item(), Why.SIMILAR_LISTS)
            for skill, part in zip(best.tolist(), parts.T, strict=True)
        ]
