"""Jobs whose titles are like those that the user wants, as a search reads them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Floats, Ints, Mask
from recommender.engine.config import setting
from recommender.engine.jobs.index.vectors import EMPTY, Hits
from recommender.engine.jobs.query import Query
from recommender.engine.ragged import positions_of, share_of_max
from recommender.engine.search.ranking import Matches

# Where no title is even this similar, the site's best is not taken for the job that is wanted.
_FAIR_MATCH = 0.75
_SKILLS_WEIGHT = 0.3
_ENOUGH_MATCHES = 5
_COVERAGE_WEIGHT = 0.5  # by meaning alone, "Chef" is nearer to "pastry chef" than "Pastry Cook" is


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
        similarities = np.array(list(map(_similarity, wanted)))
        self._shares = similarities / similarities.max(axis=1, keepdims=True, initial=_FAIR_MATCH)
        self.matches = self._shares.max(axis=0) >= config.share
        for title in wanted:
            self.matches[title.in_title] = True
        self.scores = self._shares.max(axis=0)
        rows = (self.scores > 0).nonzero()[0]
        self.hits = rows, self.scores[rows]

    def helped_by(self, skill_hits: Hits) -> Hits:
        """The jobs to feed back: those with a wanted title, and related ones only if they are few."""
        rows, (skilled, cosines) = self.matches.nonzero()[0], skill_hits
        if len(rows) < _ENOUGH_MATCHES:
            rows = self.hits[0]
        by_skills = np.append(share_of_max(cosines), 0)[positions_of(skilled, rows)]
        return rows, self.scores.take(rows) + _SKILLS_WEIGHT * by_skills

    def is_unrelated(self, rows: Ints) -> Mask:
        return self.scores.take(rows) == 0

    def nearest(self, row: int) -> str:
        return self.texts[self._shares[:, row].argmax()]


def _similarity(title: Matches) -> Floats:
    similarity = title.title_similarity()
    rows = similarity.nonzero()[0]
    similarity[rows] += _COVERAGE_WEIGHT * title.title_coverage(rows)
    return similarity
