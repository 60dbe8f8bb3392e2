"""The array types that the models speak in, and the few operations that all of them need."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]


def top(scores: Floats | Ints, limit: int) -> Ints:
    """The positions of the `limit` highest scores, best first; of equal scores, the earlier wins."""
    if limit <= 0:
        return np.empty(0, np.intp)
    if len(scores) <= limit:
        return (-scores).argsort(kind="stable")
    kept = (scores >= np.partition(scores, -limit)[-limit]).nonzero()[0]
    return kept.take((-scores.take(kept)).argsort(kind="stable")[:limit])


def sorted_unique(values: Ints) -> Ints:
    """The distinct values in order. `np.unique` hashes them first, which takes several times as long."""
    ordered = np.sort(values)
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])


def sorted_positions(ids: Ints, wanted: ArrayLike) -> Ints:
    """The position of each wanted id among the ascending `ids`, or -1 where it is not there."""
    sought = np.asarray(wanted, np.int64)
    if not len(ids) or not sought.size:
        return np.full(sought.shape, -1)
    rows = ids.searchsorted(sought)
    return np.where(ids.take(rows, mode="clip") == sought, rows, -1)
