"""Relevance feedback for projects, on the content model's TF-IDF vectors of words."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from recommender.engine.arrays import Floats, Ints, sorted_positions
from recommender.engine.projects.content import ContentModel
from recommender.engine.projects.data import Document
from recommender.engine.projects.features import HASH_BITS, Block, FeatureMatrix
from recommender.engine.projects.search.index import SearchSegment
from recommender.engine.ragged import gather

_POSTINGS, _NEIGHBOURS = 3_000, 60


class Centroid(NamedTuple):
    keys: Ints  # ascending
    values: Floats  # of length 1


class WordVectors:
    """Of the rows of a build, and then of the fresh projects."""

    def __init__(self, built: SearchSegment, content: ContentModel, fresh: Sequence[Document]) -> None:
        self._built, self._content, self._fresh = built, content, fresh
        self._first_fresh = len(built.content_rows)

    @cached_property
    def _fresh_features(self) -> FeatureMatrix:
        return self._content.encode(self._fresh).features

    def _cells(self, rows: Ints) -> Iterator[tuple[Ints, Ints, Floats]]:
        """Of the build and of the fresh projects: each cell's position among the rows, its key and its value."""
        built = (rows < self._first_fresh).nonzero()[0]
        content_rows = self._built.content_rows.take(rows[built])
        parts = [(self._content.rows.features, built[content_rows >= 0], content_rows[content_rows >= 0])]
        if len(fresh := (rows >= self._first_fresh).nonzero()[0]):
            parts.append((self._fresh_features, fresh, rows[fresh] - self._first_fresh))
        for features, positions, own_rows in parts:
            cells = gather(features.matrix, own_rows)
            yield positions.take(cells.owners), features.keys.take(cells.columns), cells.values

    def centroid(self, seeds: Ints, weights: Floats) -> Centroid:
        positions, keys, values = map(np.concatenate, zip(*self._cells(seeds), strict=True))
        is_word = keys >> HASH_BITS == Block.WORDS
        distinct, codes = np.unique(keys[is_word], return_inverse=True)
        sums = np.bincount(codes, (values * weights.take(positions))[is_word])
        return Centroid(distinct, sums / (np.linalg.norm(sums) or 1))

    def cosines(self, centroid: Centroid, rows: Ints) -> Floats:
        cosines, padded = np.zeros(len(rows)), np.append(centroid.values, 0)
        for positions, keys, values in self._cells(rows):
            cosines += np.bincount(positions, values * padded[sorted_positions(centroid.keys, keys)], len(rows))
        return cosines

    def neighbours(self, centroid: Centroid) -> Ints:
        """The build's nearest by its inverted index, and every fresh project."""
        columns = sorted_positions(self._content.rows.features.keys, centroid.keys)
        found = self._content.feature_index.search(columns, centroid.values, _POSTINGS, _NEIGHBOURS)
        fresh = self._first_fresh + np.arange(len(self._fresh))
        return np.append(self._built.rows_of_content.take(found), fresh)
