"""Trending and new jobs, which need no evidence about the user."""

import numpy as np

from recommender.engine.arrays import Ints
from recommender.engine.jobs.data import DAY
from recommender.engine.jobs.index.popularity import Popularity
from recommender.engine.jobs.query import Query

_NEW_SHARE, _FORTNIGHT = 4, 14 * DAY


def sources(query: Query, popularity: Popularity, newest: Ints) -> list[tuple[float, Ints]]:
    """Shares and rows. The newest get more room on a site where interest fades fast."""
    trending = query.first_allowed(popularity.trending, len(newest))
    faded = 1 - popularity.freshness(np.array(_FORTNIGHT)).item()
    return [(1, trending), (1 + _NEW_SHARE * faded, newest)]
