"""The array types that the models speak in, and the few operations that all of them need."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]


def top(scores: Floats, limit: int) -> Ints:
    """The positions of the `limit` highest scores, best first; of equal scores, the earlier wins."""
    if limit <= 0:
        return np.empty(0, np.intp)
    if len(scores) <= limit:
        return np.argsort(-scores, kind="stable")
    bar = np.partition(scores, -limit)[-limit]
    above = np.flatnonzero(scores > bar)
    level = np.flatnonzero(scores == bar)[: limit - len(above)]
    return np.concatenate([above[np.argsort(-scores[above], kind="stable")], level])


def rows_of(ids: Ints, wanted: ArrayLike) -> Ints:
    """The position of each wanted id among the ascending `ids`, or -1 where it is not there."""
    sought = np.asarray(wanted, np.int64)
    if not len(ids):
        return np.full(sought.shape, -1)
    rows = np.minimum(np.searchsorted(ids, sought), len(ids) - 1)
    return np.where(ids[rows] == sought, rows, -1)
