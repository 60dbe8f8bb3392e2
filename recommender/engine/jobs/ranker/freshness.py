"""How quickly interest in a job fades on this site: within days on one board, hardly at all on another."""

import numpy as np

from recommender.engine.arrays import Floats
from recommender.engine.jobs.catalogue import Columns
from recommender.engine.jobs.data import DAY
from recommender.engine.jobs.log import Touches

_EDGES = np.array([0, 1, 2, 3, 5, 7, 10, 14, 21, 30, 45, 60, 90, 10**5]) * DAY
_MIDDLES = np.minimum((_EDGES[:-1] + _EDGES[1:]) / 2, _EDGES[-2])
_USUAL = 1 / (1 + _MIDDLES / (30 * DAY))
_TRUST = 200  # with so many touches, the site's own curve counts as much as the usual one
_MOST_TOUCHES = 200_000
_FLOOR = 0.01
_FEWEST_EXPECTED = 10  # a band is judged if it would have had so many touches at the average rate


def fading(touches: Touches, columns: Columns) -> Floats:
    """For each band of ages, the takers that an open job gets in a day, as a share of a new job's."""
    from scipy.optimize import isotonic_regression

    latest = touches.where(slice(-_MOST_TOUCHES, None))
    latest = latest.where(latest.at < columns.closes_at[latest.rows])
    taken = np.histogram(latest.at - columns.posted_at[latest.rows], _EDGES)[0]
    start, end = latest.at.min(initial=np.inf), latest.at.max(initial=0)
    first, last = start - columns.posted_at, np.minimum(columns.closes_at, end) - columns.posted_at
    first, last = first[last > first], last[last > first]
    # How long jobs spent in each band while the log ran.
    spent = np.diff([(np.minimum(last, edge) - np.minimum(first, edge)).sum() for edge in _EDGES])
    seen = (spent > 0) & (spent * taken.sum() >= _FEWEST_EXPECTED * spent.sum())
    if not taken[seen].any():
        return _USUAL
    rates = isotonic_regression(taken[seen] / spent[seen], weights=spent[seen], increasing=False).x
    curve = np.interp(_MIDDLES, _MIDDLES[seen], np.maximum(rates / rates[0], _FLOOR))
    trust = taken.sum() / (taken.sum() + _TRUST)
    return curve**trust * _USUAL ** (1 - trust)


def freshness(curve: Floats, ages: Floats) -> Floats:
    """From 0 to 1, for ages in seconds."""
    return np.interp(ages, _MIDDLES, curve)
