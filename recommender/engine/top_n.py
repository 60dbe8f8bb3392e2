"""Sparse matrices cut down to the largest cells of each row."""

import numpy as np
from scipy.sparse import csr_array, vstack

_CELLS_AT_ONCE = 2_000_000


def top_in_rows(matrix: csr_array, count: int) -> csr_array:
    """The `count` largest stored cells of each row, in their stored order."""
    lengths = np.diff(matrix.indptr)
    kept = np.repeat(lengths <= count, lengths)
    long_rows = (lengths > count).nonzero()[0]
    for start, stop in zip(matrix.indptr[long_rows].tolist(), matrix.indptr[long_rows + 1].tolist(), strict=True):
        kept[start:stop][matrix.data[start:stop].argpartition(-count)[-count:]] = True
    starts = np.concatenate([[0], np.minimum(lengths, count).cumsum()]).astype(matrix.indptr.dtype)
    positions = kept.nonzero()[0]
    return csr_array((matrix.data.take(positions), matrix.indices.take(positions), starts), shape=matrix.shape)


def top_of_product(left: csr_array, right: csr_array, count: int) -> csr_array:
    """`top_in_rows(left @ right, count)`, a block at a time, since the whole product may be nearly dense."""
    step = max(1, _CELLS_AT_ONCE // max(1, right.shape[1]))
    starts = range(0, max(1, left.shape[0]), step)
    return vstack([top_in_rows(left[start : start + step] @ right, count) for start in starts], "csr")
