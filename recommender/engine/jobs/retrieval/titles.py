"""Jobs whose titles are like those that the user wants, as a search reads them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Ints, Mask
from recommender.engine.config import setting
from recommender.engine.jobs.index.vectors import EMPTY, Hits
from recommender.engine.jobs.query import Query
from recommender.engine.ragged import positions_of, share_of_max
from recommender.engine.search.ranking import Matches

# Where no title is even this similar, the site's best is not taken for the job that is wanted.
_FAIR_MATCH = 0.75
_SKILLS_WEIGHT = 0.3
_EVERY_WORD = 0.1  # what a title gains by holding the wanted one


@dataclass(frozen=True)
class TitlesConfig:
    share: float = setting(
        0.7, "How near the site's best match a title must come to be the job wanted.", low=0.1, high=1, refit=False
    )
    weight: float = setting(
        20.0, "What a wanted title counts beside the ranker, in log odds.", low=0, high=1000, refit=False
    )


_DEFAULTS = TitlesConfig()


class TitleSource:
    """For every row: `scores`, as a share of the best match of its `nearest` wanted title, and whether it `matches`.

    So each of several titles has its turn, however well the site's jobs match it.
    """

    def __init__(self, query: Query, wanted: Sequence[Matches] = (), config: TitlesConfig = _DEFAULTS) -> None:
        """`wanted` is what a search makes of each of the user's titles. Without it, they are passed over."""
        self.wanted = wanted
        self.texts, self.weight = query.user.titles[: len(wanted)], config.weight
        self.hits: Hits = EMPTY
        if not wanted:
            return
        similarities = np.array([title.title_similarity() for title in wanted])
        self._shares = similarities / similarities.max(axis=1, keepdims=True, initial=_FAIR_MATCH)
        self.matches = self._shares.max(axis=0) >= config.share
        for shares, title in zip(self._shares, wanted, strict=True):
            shares[title.in_title] += _EVERY_WORD
            self.matches[title.in_title] = True
        self.scores = self._shares.max(axis=0)
        rows = (self.scores > 0).nonzero()[0]
        self.hits = rows, self.scores[rows]

    def helped_by(self, skill_hits: Hits) -> Hits:
        (rows, scores), (skilled, cosines) = self.hits, skill_hits
        by_skills = np.append(share_of_max(cosines), 0)[positions_of(skilled, rows)]
        return rows, scores + _SKILLS_WEIGHT * by_skills

    def is_unrelated(self, rows: Ints) -> Mask:
        return self.scores.take(rows) == 0

    def nearest(self, row: int) -> str:
        return self.texts[self._shares[:, row].argmax()]
