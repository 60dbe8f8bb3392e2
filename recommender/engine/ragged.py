"""Reads rows of sparse matrices as plain arrays, since SciPy's own indexing costs more than a request's arithmetic."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike
from scipy.sparse import csr_array

from recommender.engine.arrays import Floats, Ints, Mask, top

_FIRST_BATCH = 600
_GROWTH = 8
_COUNTED = np.arange(2**16)
_SHORT = _COUNTED.astype(np.uint16)
_COUNTED.flags.writeable = _SHORT.flags.writeable = False


class Entries(NamedTuple):
    """The stored cells of some rows. `owners` are positions among the rows that were asked for."""

    owners: Ints
    columns: Ints
    values: Floats

    def where(self, kept: Mask) -> "Entries":
        places = kept.nonzero()[0]
        return Entries(self.owners.take(places), self.columns.take(places), self.values.take(places))


def joined(parts: Iterable[Entries]) -> Entries:
    return Entries(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))


def lengths_of(matrix: csr_array, rows: Ints) -> Ints:
    return matrix.indptr[1:].take(rows) - matrix.indptr.take(rows)


def _cells(matrix: csr_array, rows: Ints, most: int | None) -> tuple[Ints, Ints]:
    """Where the rows' cells are stored, and how many each row has."""
    starts = matrix.indptr.take(rows)
    lengths = np.subtract(matrix.indptr[1:].take(rows), starts, dtype=np.intp)
    if most is not None:
        np.minimum(lengths, most, out=lengths)
    places = (starts + lengths - lengths.cumsum()).repeat(lengths)
    places += _count_to(len(places))
    return places, lengths


def _count_to(count: int) -> Ints:
    return _COUNTED[:count] if count <= len(_COUNTED) else np.arange(count)


def gather(matrix: csr_array, rows: Ints, most: int | None = None) -> Entries:
    """The cells of those rows, or the first `most` of each."""
    places, lengths = _cells(matrix, rows, most)
    owners = _count_to(len(rows)).repeat(lengths)
    return Entries(owners, matrix.indices.take(places).astype(np.intp), matrix.data.take(places))


def columns_of(matrix: csr_array, rows: Ints) -> Ints:
    """The columns of those rows' cells, with repeats."""
    return matrix.indices.take(_cells(matrix, rows, None)[0]).astype(np.intp)


def weighted_sum(matrix: csr_array, rows: Ints, weights: Floats, most: int | None = None) -> tuple[Ints, Floats]:
    """Those rows, or the first `most` cells of each, weighted and added up: the columns met, and their sums."""
    places, lengths = _cells(matrix, rows, most)
    return totals(matrix.indices.take(places).astype(np.intp), weights.repeat(lengths) * matrix.data.take(places))


def _table_for(*keys: Ints, kind: DTypeLike = np.int32) -> Ints:
    """Room for a number under each key. Only the places that are written to are ever touched."""
    return np.empty(max((some[some.argmax()] for some in keys if len(some)), default=0) + 1, kind)


def _leaders(keys: Ints) -> tuple[Ints, Ints]:
    """For each key, one position that stands for all its equals; and those positions. Nothing is sorted."""
    # Most of the time goes in reaching the table, so it is kept as small as can be.
    places = _SHORT[: len(keys)] if len(keys) <= len(_SHORT) else np.arange(len(keys), dtype=np.int32)
    table = _table_for(keys, kind=places.dtype)
    table[keys] = places
    leaders = table.take(keys)
    return leaders, (leaders == places).nonzero()[0]


def distinct(keys: Ints) -> tuple[Ints, Ints]:
    """The distinct keys, which are rows or database ids, and each key's position among them."""
    leaders, kept = _leaders(keys)
    numbers = np.empty(len(keys), np.intp)
    numbers[kept] = _count_to(len(kept))
    return keys.take(kept), numbers.take(leaders)


def first_of_each(keys: Ints) -> Ints:
    """The positions at which each key first occurs, ascending. Keys are rows or database ids."""
    places, table = _count_to(len(keys)), _table_for(keys)
    table[keys] = len(keys)
    np.minimum.at(table, keys, places.astype(np.int32))
    return (table.take(keys) == places).nonzero()[0]


def sums(groups: Ints, weights: Floats | None, count: int = 0) -> Floats:
    """The weights added up by group, or with none the groups' sizes, for at least `count` groups."""
    return np.bincount(groups, weights, count).astype(np.float64, copy=False)


def totals(keys: Ints, weights: Floats) -> tuple[Ints, Floats]:
    """The distinct keys, and the sum of each one's weights."""
    leaders, kept = _leaders(keys)
    return keys.take(kept), sums(leaders, weights).take(kept)


def places_of(keys: Ints, wanted: Ints) -> Ints:
    """Each wanted key's position among the keys, or -1. Keys are distinct, and are rows or database ids."""
    table = _table_for(keys, wanted)
    table[wanted] = -1
    table[keys] = _count_to(len(keys))
    return table.take(wanted)


def relative(values: Floats) -> Floats:
    """Each row as a share of its highest value."""
    return values / values.max(axis=-1, keepdims=True, initial=1e-12)


def indicator(rows: Ints, columns: Ints, shape: tuple[int, int]) -> csr_array:
    """A matrix with 1 in each named cell, however often it is named."""
    matrix = csr_array((np.ones(len(rows), np.float32), (rows.astype(np.int32), columns.astype(np.int32))), shape)
    matrix.data[:] = 1
    return matrix


def batches(count: int) -> Iterator[slice]:
    """Growing slices that cover `count` items, for a reader who seldom needs more than the first."""
    start, stop = 0, _FIRST_BATCH
    while start < count:
        yield slice(start, stop)
        start, stop = stop, stop * _GROWTH


def best_first(scores: Floats) -> Iterator[Ints]:
    """Positions in descending order of score, in batches, sorting no more than is read."""
    return (top(scores, batch.stop)[batch] for batch in batches(len(scores)))
