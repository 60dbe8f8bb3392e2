"""A project search: the general ranking, with feedback through the content model's words."""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from recommender.engine.arrays import Floats, Ints, Mask
from recommender.engine.projects.content import ContentModel
from recommender.engine.projects.data import Document
from recommender.engine.projects.search.feedback import Centroid, WordVectors
from recommender.engine.projects.search.index import Columns, SearchSegment, searched_text
from recommender.engine.ragged import first_of_each
from recommender.engine.search.index import SearchIndex
from recommender.engine.search.paging import Hit, page_of
from recommender.engine.search.query import ParsedQuery
from recommender.engine.search.ranking import Matches, Ranking, Scored, SearchConfig
from recommender.engine.search.segment import IN_LABELS, IN_TITLE

Sort = Literal["relevance", "date"]
# Most projects have little text but a name, so feedback through their content says less than for jobs.
_CONFIG = SearchConfig(content_feedback=0.4)
_PHRASE_IN_TITLE, _PHRASE_IN_LABELS = 0.2, 0.1  # for the whole query in a row
_POPULARITY, _POPULARITY_MIDPOINT = 0.08, 50  # the most that it adds, and the views that earn half of that
_MIN_SIMILARITY = 0.45  # of a related project to the best matches; short texts reach less with one word in common
_COPY_PENALTY = 10.0  # more than any match scores for its words


class ProjectSearcher:
    """A build less the `removed` ids, and then the `fresh` projects. Safe to read from many threads."""

    def __init__(
        self, built: SearchSegment, content: ContentModel, fresh: Sequence[Document] = (), removed: ArrayLike = ()
    ) -> None:
        is_removed = np.isin(built.columns.ids, removed)
        self.columns = built.columns.followed_by(Columns.of(fresh))
        self.is_present = np.append(~is_removed, np.ones(len(fresh), bool))
        rows = np.arange(len(is_removed), len(self.is_present))
        texts = list(map(searched_text, fresh))
        self.index = SearchIndex(built.text, built.encoder, texts, rows, is_removed if is_removed.any() else None)
        self.vectors = WordVectors(built, content, fresh)


class ProjectMatches(Matches):
    @cached_property
    def is_exact(self) -> Mask:
        """A part or a note counts as much as a name: people look for what a circuit has, as well as what it is."""
        return self.has_every_word

    @cached_property
    def _phrase_impacts(self) -> Ints:
        return self.index.impacts([self.query.phrase] if self.query.phrase else [])

    def lexical_scores(self, rows: Ints) -> Floats:
        impacts = self._phrase_impacts.take(rows)
        bonus = np.where(impacts & IN_TITLE, _PHRASE_IN_TITLE, _PHRASE_IN_LABELS * (impacts & IN_LABELS > 0))
        return super().lexical_scores(rows) + bonus


class ProjectCatalogue:
    def __init__(self, searcher: ProjectSearcher, matches: Matches, *, with_placeholders: bool) -> None:
        self._searcher, self._matches, self._with_placeholders = searcher, matches, with_placeholders
        self._centroid: Centroid | None = None

    def eligible(self, found: Mask, besides: Ints | None = None) -> Ints:
        """Of each design, the copy whose name matches, or else the original."""
        columns = self._searcher.columns
        rows = (found & self._searcher.is_present).nonzero()[0]
        if not self._with_placeholders:
            rows = rows[columns.designs.take(rows) != 0]
        if besides is not None:
            rows = rows[~np.isin(columns.groups.take(rows), columns.groups.take(besides))]
        precedence = 2 * self._matches.in_title.take(rows).astype(np.int8) + columns.is_listed.take(rows)
        rows = rows.take(np.argsort(-precedence, kind="stable"))
        return rows.take(first_of_each(columns.groups.take(rows)))

    def _centroid_of(self, seeds: Ints, weights: Floats) -> Centroid:
        """A search has one set of seeds."""
        if self._centroid is None:
            self._centroid = self._searcher.vectors.centroid(seeds, weights)
        return self._centroid

    def similarity(self, seeds: Ints, weights: Floats, rows: Ints) -> Floats:
        return self._searcher.vectors.cosines(self._centroid_of(seeds, weights), rows)

    def neighbours(self, seeds: Ints, weights: Floats) -> Ints:
        """Of exact matches only: what is like a guess is mostly noise."""
        if not self._matches.is_exact.take(seeds).any():
            return seeds[:0]
        rows = self._searcher.vectors.neighbours(self._centroid_of(seeds, weights))
        return rows[self.similarity(seeds, weights, rows) >= _MIN_SIMILARITY]

    def adjusted(self, rows: Ints, scores: Floats) -> Floats:
        """Popularity is added later, as it must also order the many equal matches that are not rescored."""
        return scores


class ProjectSearch:
    """One query. With `every_project`, placeholders count, and copies follow the other exact matches."""

    def __init__(self, searcher: ProjectSearcher, parsed: ParsedQuery, *, every_project: bool = False) -> None:
        self._columns, self._every_project = searcher.columns, every_project
        self._matches = ProjectMatches(searcher.index, parsed, _CONFIG)
        self._catalogue = ProjectCatalogue(searcher, self._matches, with_placeholders=every_project)
        self._ranking = Ranking(self._matches, self._catalogue)

    @cached_property
    def _copies(self) -> Ints:
        is_copy = self._matches.is_exact & self._every_project
        is_copy[self._ranking.exact_rows] = False
        return is_copy.nonzero()[0]

    @property
    def total(self) -> int:
        """Of the exact matches."""
        return len(self._ranking.exact_rows) + len(self._copies)

    def page(self, sort: Sort, count: int, after: Hit | None = None, shown: Sequence[int] = ()) -> list[Hit]:
        def exact() -> Scored:
            rows, scores = self._ranking.exact()
            behind = self._matches.lexical_scores(self._copies) - _COPY_PENALTY
            return self._sorted(Scored(np.append(rows, self._copies), np.append(scores, behind)), sort)

        def related() -> Scored:
            return self._sorted(self._ranking.related(), sort)

        def is_shown(rows: Ints) -> Mask:
            keys = self._columns.ids if self._every_project else self._columns.groups
            return np.isin(keys.take(rows), keys[np.isin(self._columns.ids, shown)])

        return page_of((exact, related), self._columns.ids, count, after, is_shown if shown else None)

    def _sorted(self, scored: Scored, sort: Sort) -> Scored:
        rows, scores = scored
        if sort == "date":
            return Scored(rows, self._columns.ids.take(rows).astype(float))
        popularity = np.sqrt(self._columns.popularity.take(rows) / _POPULARITY_MIDPOINT)
        return Scored(rows, scores + _POPULARITY * popularity / (1 + popularity))
