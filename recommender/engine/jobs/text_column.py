"""A column of short, much repeated texts, kept as arrays so that web workers can share it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Ints, Mask
from recommender.engine.tfidf import factorize


@dataclass(frozen=True)
class TextColumn:
    letters: Ints  # the distinct texts in UTF-8, each ended by a line break
    starts: Ints  # where each begins, and where the last ends
    codes: Ints  # each row's text

    @classmethod
    def of(cls, texts: Sequence[str]) -> "TextColumn":
        values, codes = factorize(texts)
        lines = [f"{value}\n".encode() for value in values]
        return cls(np.frombuffer(b"".join(lines), np.uint8), np.cumsum([0, *map(len, lines)]), codes)

    def patched(self, rows: Ints, fresh: "TextColumn") -> "TextColumn":
        """This column with the fresh texts at those rows, which may lie past its end."""
        return TextColumn(
            np.concatenate([self.letters, fresh.letters]),
            np.concatenate([self.starts[:-1], fresh.starts + len(self.letters)]),
            patched(self.codes, rows, fresh.codes + len(self.starts) - 1),
        )

    def at(self, rows: Ints) -> list[str]:
        return [
            self.letters[self.starts[code] : self.starts[code + 1] - 1].tobytes().decode() for code in self.codes[rows]
        ]

    def holding(self, needles: Sequence[str]) -> Mask:
        """For each distinct text, whether one of the needles occurs in it. Index it with `codes`."""
        held = np.zeros(len(self.starts) - 1, bool)
        for needle in filter(None, needles):
            found = [match.start() for match in re.finditer(re.escape(needle.encode()), self.letters.data)]
            held[self.starts.searchsorted(found, "right") - 1] = True
        return held


def patched(column: np.ndarray, rows: Ints, values: np.ndarray) -> np.ndarray:
    """A copy with those values at those rows, lengthened as far as they need."""
    copy = np.empty(max(len(column), rows.max(initial=-1) + 1), column.dtype)
    copy[: len(column)] = column
    copy[rows] = values
    return copy
