"""Reads rows of sparse matrices as plain arrays, since SciPy's own indexing costs more than a request's arithmetic."""

from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike
from scipy.sparse import csr_array

from recommender.engine.arrays import Floats, Ints, Mask

_RANGE = np.arange(2**16)
_SHORT_RANGE = _RANGE.astype(np.uint16)
_RANGE.flags.writeable = _SHORT_RANGE.flags.writeable = False


class Entries(NamedTuple):
    """The stored cells of some rows. `owners` are positions among the rows that were asked for."""

    owners: Ints
    columns: Ints
    values: Floats

    def where(self, kept: Mask) -> "Entries":
        positions = kept.nonzero()[0]
        return Entries(self.owners.take(positions), self.columns.take(positions), self.values.take(positions))

    def followed_by(self, other: "Entries") -> "Entries":
        return Entries._make(map(np.concatenate, zip(self, other, strict=True)))


def lengths_of(matrix: csr_array, rows: Ints) -> Ints:
    return matrix.indptr[1:].take(rows) - matrix.indptr.take(rows)


def _cells(matrix: csr_array, rows: Ints, most: int | None) -> tuple[Ints, Ints]:
    """Where the rows' cells are stored, and how many each row has."""
    starts = matrix.indptr.take(rows)
    lengths = np.subtract(matrix.indptr[1:].take(rows), starts, dtype=np.intp)
    if most is not None:
        np.minimum(lengths, most, out=lengths)
    positions = (starts + lengths - lengths.cumsum()).repeat(lengths)
    positions += _arange(len(positions))
    return positions, lengths


def _arange(count: int) -> Ints:
    return _RANGE[:count] if count <= len(_RANGE) else np.arange(count)


def gather(matrix: csr_array, rows: Ints, most: int | None = None) -> Entries:
    """The cells of those rows, or the first `most` of each."""
    positions, lengths = _cells(matrix, rows, most)
    owners = _arange(len(rows)).repeat(lengths)
    return Entries(owners, matrix.indices.take(positions).astype(np.intp), matrix.data.take(positions))


def columns_of(matrix: csr_array, rows: Ints) -> Ints:
    """The columns of those rows' cells, with repeats."""
    return matrix.indices.take(_cells(matrix, rows, None)[0]).astype(np.intp)


def weighted_sum(matrix: csr_array, rows: Ints, weights: Floats, most: int | None = None) -> tuple[Ints, Floats]:
    """Those rows, or the first `most` cells of each, weighted and added up: the columns met, and their sums."""
    positions, lengths = _cells(matrix, rows, most)
    columns = matrix.indices.take(positions).astype(np.intp)
    return sum_by_key(columns, weights.repeat(lengths) * matrix.data.take(positions))


def _lookup_table(*keys: Ints, kind: DTypeLike = np.int32) -> Ints:
    """An uninitialised direct-address table. Only the cells that are written are ever touched."""
    return np.empty(max((some[some.argmax()] for some in keys if len(some)), default=0) + 1, kind)


def _representatives(keys: Ints) -> tuple[Ints, Ints]:
    """For each key, one position that stands for all its equals; and those positions. Nothing is sorted."""
    # Most of the time goes in reaching the table, so it is kept as small as can be.
    positions = _SHORT_RANGE[: len(keys)] if len(keys) <= len(_SHORT_RANGE) else np.arange(len(keys), dtype=np.int32)
    table = _lookup_table(keys, kind=positions.dtype)
    table[keys] = positions
    representatives = table.take(keys)
    return representatives, (representatives == positions).nonzero()[0]


def distinct(keys: Ints) -> tuple[Ints, Ints]:
    """The distinct keys, which are rows or database ids, and each key's position among them."""
    representatives, kept = _representatives(keys)
    numbers = np.empty(len(keys), np.intp)
    numbers[kept] = _arange(len(kept))
    return keys.take(kept), numbers.take(representatives)


def first_of_each(keys: Ints) -> Ints:
    """The positions at which each key first occurs, ascending. Keys are rows or database ids."""
    positions, table = _arange(len(keys)), _lookup_table(keys)
    table[keys] = len(keys)
    np.minimum.at(table, keys, positions.astype(np.int32))
    return (table.take(keys) == positions).nonzero()[0]


def sum_by_group(groups: Ints, weights: Floats | None, count: int = 0) -> Floats:
    """The weights added up by group, or with none the groups' sizes, for at least `count` groups."""
    return np.bincount(groups, weights, count).astype(np.float64, copy=False)


def sum_by_key(keys: Ints, weights: Floats) -> tuple[Ints, Floats]:
    """The distinct keys, and the sum of each one's weights."""
    representatives, kept = _representatives(keys)
    return keys.take(kept), sum_by_group(representatives, weights).take(kept)


def positions_of(keys: Ints, wanted: Ints) -> Ints:
    """Each wanted key's position among the keys, or -1. Keys are distinct, and are rows or database ids."""
    table = _lookup_table(keys, wanted)
    table[wanted] = -1
    table[keys] = _arange(len(keys))
    return table.take(wanted)


def share_of_max(values: Floats) -> Floats:
    """Each row as a share of its highest value."""
    return values / values.max(axis=-1, keepdims=True, initial=1e-12)


def indicator(rows: Ints, columns: Ints, shape: tuple[int, int]) -> csr_array:
    """A matrix with 1 in each named cell, however often it is named."""
    matrix = csr_array((np.ones(len(rows), np.float32), (rows.astype(np.int32), columns.astype(np.int32))), shape)
    matrix.data[:] = 1
    return matrix
