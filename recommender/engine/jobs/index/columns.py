"""The jobs' attributes as arrays, which web workers can share."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from recommender.engine.arrays import Floats, Ints, Mask
from recommender.engine.tfidf import factorize

TITLE_BITS = 31


@dataclass(frozen=True)
class TextColumn:
    """Short, much repeated texts, dictionary-encoded."""

    utf8: Ints  # the distinct texts, each ended by a line break
    starts: Ints  # where each begins, and where the last ends
    codes: Ints  # each row's text

    @classmethod
    def of(cls, texts: Sequence[str]) -> "TextColumn":
        values, codes = factorize(texts)
        lines = [f"{value}\n".encode() for value in values]
        starts = np.cumsum([0, *map(len, lines)])
        return cls(np.frombuffer(b"".join(lines), np.uint8), starts, codes)

    def text(self, code: int) -> str:
        return self.utf8[self.starts.item(code) : self.starts.item(code + 1) - 1].tobytes().decode()

    def at(self, rows: Ints) -> list[str]:
        return list(map(self.text, self.codes[rows].tolist()))

    def containing(self, needles: Sequence[str]) -> Mask:
        """For each distinct text, whether a needle occurs in it. Index it with `codes`."""
        found = np.zeros(len(self.starts) - 1, bool)
        for needle in filter(None, needles):
            matches = re.finditer(re.escape(needle.encode()), self.utf8.data)
            offsets = [match.start() for match in matches]
            found[self.starts.searchsorted(offsets, "right") - 1] = True
        return found


@dataclass(frozen=True)
class Columns:
    """One value for each row."""

    ids: Ints
    titles: TextColumn
    places: TextColumn
    areas: TextColumn
    points: Floats  # (jobs, 3)
    has_point: Mask
    kind_keys: TextColumn
    companies: Ints
    levels: Ints
    level_is_guess: Mask
    workplaces: Ints
    salaries: Floats
    lowest_salaries: Floats
    adverts: Ints  # small numbers, equal for an advert that was posted twice
    copies: Ints  # equal for near-copies of one description
    company_titles: Ints  # the company's hash above TITLE_BITS of the title's; 0 for no company
    posted_at: Floats  # or its first event, if that is earlier
    stated_posted_at: Floats
    ends_at: Floats
    skill_counts: Ints

    def open_at(self, moment: float) -> Ints:
        """The rows of the jobs that have not closed by then, newest first."""
        rows = (self.ends_at > moment).nonzero()[0][::-1]
        return rows[np.argsort(-self.posted_at[rows], kind="stable")]

    def states_no_place(self, rows: Ints) -> Mask:
        starts, codes = self.places.starts, self.places.codes.take(rows)
        is_blank = starts.take(codes + 1) - starts.take(codes) <= len("  \n")
        return is_blank & ~self.has_point.take(rows)

    def distances(self, rows: Ints, origins: ArrayLike) -> Floats:
        """Straight-line km from each row's point to each origin: (origins, rows). Infinite without a point."""
        axes = zip(self.points.take(rows, axis=0).T, np.reshape(origins, (-1, 3)).T, strict=True)
        x, y, z = (own - other[:, None] for own, other in axes)
        return np.where(self.has_point.take(rows), np.sqrt(x * x + y * y + z * z), np.inf)


def patched(column: Any, rows: Ints, fresh: Any) -> Any:
    """A copy of an array or TextColumn with fresh values at those rows, even past its end."""
    if isinstance(column, TextColumn):
        utf8 = np.concatenate([column.utf8, fresh.utf8])
        starts = np.concatenate([column.starts[:-1], fresh.starts + len(column.utf8)])
        codes = patched(column.codes, rows, fresh.codes + len(column.starts) - 1)
        return TextColumn(utf8, starts, codes)
    length = max(len(column), rows.max(initial=-1) + 1)
    copy = np.empty((length, *column.shape[1:]), column.dtype)
    copy[: len(column)] = column
    copy[rows] = fresh
    return copy
