"""Titles, companies and places as they are shown, each once however it is spelled."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from recommender.engine.arrays import Ints
from recommender.engine.jobs.index.columns import TextColumn, patched


@dataclass(frozen=True)
class Names:
    keys: TextColumn  # folded, with a space at each end
    spellings: TextColumn  # with the same codes

    @classmethod
    def of(cls, texts: Sequence[str], fold: Callable[[str], str]) -> "Names":
        """Each key takes its commonest spelling, and one in mixed case if there is any."""
        counts = Counter(texts)
        keys = {text: f" {fold(text)} " for text in counts}
        order = sorted(counts, key=lambda text: (not text.isupper() and not text.islower(), counts[text]))
        spellings = {keys[text]: text for text in order} | {"  ": ""}
        row_keys = [keys[text] for text in texts]
        return cls(TextColumn.of(row_keys), TextColumn.of([spellings[key] for key in row_keys]))

    @cached_property
    def _codes_by_key(self) -> dict[str, int]:
        return {self.keys.text(code): code for code in range(len(self.keys.starts) - 1)}

    def overlaid(self, rows: Ints, fresh: "Names") -> "Names":
        """With fresh names at those rows. One that is here already keeps its code."""
        known, first_new = self._codes_by_key, len(self.keys.starts) - 1
        codes = np.array([known.get(key, first_new + code) for key, code in fresh._codes_by_key.items()])
        names = Names(patched(self.keys, rows, fresh.keys), patched(self.spellings, rows, fresh.spellings))
        names.keys.codes[rows] = names.spellings.codes[rows] = codes[fresh.keys.codes]
        return names

    def counts(self, rows: Ints) -> Ints:
        """By code."""
        return np.bincount(self.keys.codes.take(rows), minlength=len(self.keys.starts) - 1)
