"""`topics`: CircuitVerse's published model.

Word counts of the name and description go through latent Dirichlet allocation, a k-d tree finds the
nearest projects in the space of topics, and popularity orders the tail of the list.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.engine.config import setting
from recommender.engine.projects.data import Document, Pick, Query, Why, designs_of, ids_of, popularity, sample_rows
from recommender.engine.projects.features import LONGEST_TEXT, LONGEST_WORD
from recommender.engine.projects.lda import Lda

if TYPE_CHECKING:
    from scipy.spatial import KDTree

SWEEP_STEP = 5
_WORD = re.compile(r"[a-z0-9]+|[&*+|^~]")


def _places(default: int, meaning: str) -> int:
    return setting(default, meaning, low=0, high=100, refit=False)


@dataclass(frozen=True)
class TopicsConfig:
    count: int = setting(10, "The number of topics.", low=2, high=100)
    sweep_up_to: int = setting(
        0, "Try 5, 10, … topics up to this many as well, and keep the likeliest on held-out words.", low=0, high=100
    )
    sample: int = setting(12_000, "Projects that the topics are learnt from; more is slower.", low=100, high=1e7)
    star_views: float = setting(5.0, "How many views a star is worth.", low=0, high=1000)
    neighbours: int = setting(50, "The nearest projects that a list is drawn from.", low=1, high=1000, refit=False)
    by_name: int = _places(2, "Places for the nearest by name alone.")
    nearest: int = _places(4, "Places for the nearest by name and description. Popularity fills the rest.")
    draft_nearest: int = _places(5, "A draft's places for the nearest. Popularity fills the rest.")


@dataclass(frozen=True)
class Points:
    """The projects that have a known word, in the space of topics."""

    rows: Ints
    mixtures: Floats  # (rows, topics)

    @cached_property
    def tree(self) -> "KDTree":
        from scipy.spatial import KDTree

        return KDTree(self.mixtures)


@dataclass(frozen=True)
class TopicRows:
    ids: Ints
    designs: Ints
    popularity: Floats
    names: Points
    texts: Points


class Neighbour(NamedTuple):
    distance: float
    project: int
    popularity: float


@dataclass(frozen=True)
class Topics:
    rows: TopicRows
    lda: Lda
    star_views: float
    likelihoods: dict[str, float]  # the sweep's held-out log-likelihood per word, by topic count

    @classmethod
    def fit(cls, documents: Sequence[Document], config: TopicsConfig) -> "Topics":
        sample = [_text(documents[row]) for row in sample_rows(len(documents), config.sample)]
        counts = sorted({config.count, *range(SWEEP_STEP, config.sweep_up_to + 1, SWEEP_STEP)})
        likelihoods = Lda.sweep(sample, counts) if len(counts) > 1 else {}
        lda = Lda.fit(sample, max(likelihoods, key=likelihoods.__getitem__, default=config.count))
        swept = {str(count): round(likelihood, 4) for count, likelihood in likelihoods.items()}
        return cls(_rows(documents, lda, config.star_views), lda, config.star_views, swept)

    def encode(self, documents: Sequence[Document]) -> TopicRows:
        return _rows(documents, self.lda, self.star_views)

    def similar(self, query: Query, fresh: Sequence[TopicRows], stale: Ints, config: TopicsConfig) -> list[Pick]:
        """The list in its published order. That mixes three measures, so a score only gives the place."""
        asked, count = self.encode([query.document]), max(config.neighbours, query.limit)

        def nearest(space: str) -> list[Neighbour]:
            found = _near(self.rows, space, asked, query, count, stale)
            found += [one for rows in fresh for one in _near(rows, space, asked, query, count)]
            return sorted(found)[:count]

        is_draft = query.document.id is None
        named = [] if is_draft else nearest("names")[: config.by_name]
        chosen = {one.project: Why.NAME_TOPICS for one in named}
        rest = [one for one in nearest("texts") if one.project not in chosen]
        close = config.draft_nearest if is_draft else config.nearest
        chosen |= {one.project: Why.TOPICS for one in rest[:close]}
        for one in sorted(rest[close:], key=lambda one: -one.popularity):
            chosen[one.project] = Why.POPULAR_IN_TOPICS if one.popularity else Why.TOPICS
        return [Pick(project, 1 / place, why) for place, (project, why) in enumerate(chosen.items(), 1)][: query.limit]


def cleaned(text: str) -> list[str]:
    """Lemmas and logic signs, without other punctuation, other scripts or "Untitled"."""
    found = _WORD.findall(text[:LONGEST_TEXT].lower().encode("ascii", "ignore").decode())
    return [_lemma(word) for word in found if word != "untitled" and len(word) <= LONGEST_WORD]


@lru_cache(maxsize=100_000)
def _lemma(word: str) -> str:
    import simplemma

    return simplemma.lemmatize(word, "en").lower()


def _text(document: Document) -> list[str]:
    return cleaned(f"{document.name} {document.description}")


def _rows(documents: Sequence[Document], lda: Lda, star_views: float) -> TopicRows:
    names = Points(*lda.mixtures(cleaned(document.name) for document in documents))
    texts = Points(*lda.mixtures(map(_text, documents)))
    return TopicRows(ids_of(documents), designs_of(documents), popularity(documents, star_views), names, texts)


def _near(
    rows: TopicRows, space: str, asked: TopicRows, query: Query, count: int, stale: Ints | None = None
) -> list[Neighbour]:
    points: Points = getattr(rows, space)
    point = getattr(asked, space).mixtures
    if not len(points.rows) or not len(point):
        return []
    sought = count + 1
    while True:
        distances, places = map(np.ravel, points.tree.query(point, min(sought, len(points.rows))))
        found = points.rows[places]
        allowed = query.allows(rows.ids[found], rows.designs[found], stale)
        if allowed.sum() >= count or sought >= len(points.rows):
            break
        sought *= 2
    columns = distances[allowed], rows.ids[found[allowed]], rows.popularity[found[allowed]]
    return list(map(Neighbour, *(column.tolist() for column in columns)))
