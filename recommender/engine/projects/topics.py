"""`topics`: CircuitVerse's published model.

LDA turns the name and description into a mixture of topics, a k-d tree finds the
nearest mixtures, and popularity orders the tail of the list.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.engine.config import setting
from recommender.engine.projects.data import Document, ProjectRows, Query, Reason, ScoredProject, Segment, sample_rows
from recommender.engine.projects.features import MAX_TEXT_LENGTH, MAX_WORD_LENGTH
from recommender.engine.projects.lda import Lda, held_out_likelihoods
from text.tokens import ascii_words

SWEEP_STEP = 5
_slots = partial(setting, low=0, high=100, refit=False)


@dataclass(frozen=True)
class TopicsConfig:
    count: int = setting(10, "The number of topics.", low=2, high=100)
    sweep_up_to: int = setting(0, "Also try 5, 10, … topics up to this, and keep the likeliest.", low=0, high=100)
    sample: int = setting(12_000, "Projects that LDA is fitted on; more is slower.", low=100, high=1e7)
    views_per_star: float = setting(5.0, "How many views a star is worth.", low=0, high=1000)
    neighbours: int = setting(50, "The nearest projects that a list is drawn from.", low=1, high=1000, refit=False)
    by_name: int = _slots(2, "Places for the nearest by name alone.")
    nearest: int = _slots(4, "Places for the nearest by name and description. Popularity fills the rest.")
    draft_nearest: int = _slots(5, "A draft's places for the nearest. Popularity fills the rest.")


@dataclass(frozen=True)
class TopicSpace:
    rows: Ints  # the projects that have a known word
    mixtures: Floats  # (rows, topics)

    @cached_property
    def tree(self) -> Any:
        from scipy.spatial import KDTree

        return KDTree(self.mixtures)


@dataclass(frozen=True)
class TopicsRows(ProjectRows):
    names: TopicSpace
    texts: TopicSpace  # of the name and description


class Neighbour(NamedTuple):
    distance: float
    id: int
    popularity: float


@dataclass(frozen=True)
class TopicsModel:
    Config = TopicsConfig

    rows: TopicsRows
    lda: Lda
    views_per_star: float
    likelihoods: dict[str, float]  # held-out log-likelihood per word, by topic count

    @classmethod
    def fit(cls, documents: Sequence[Document], config: TopicsConfig) -> "TopicsModel":
        sample = [_text(documents[row]) for row in sample_rows(len(documents), config.sample)]
        counts = sorted({config.count, *range(SWEEP_STEP, config.sweep_up_to + 1, SWEEP_STEP)})
        sweep = held_out_likelihoods(sample, counts) if len(counts) > 1 else {}
        lda = Lda.fit(sample, max(sweep, key=sweep.__getitem__, default=config.count))
        likelihoods = {str(count): round(value, 4) for count, value in sweep.items()}
        rows = _rows(documents, lda, config.views_per_star)
        return cls(rows, lda, config.views_per_star, likelihoods)

    def encode(self, documents: Sequence[Document]) -> TopicsRows:
        return _rows(documents, self.lda, self.views_per_star)

    def similar(self, query: Query, segments: Sequence[Segment], config: TopicsConfig) -> list[ScoredProject]:
        """The published order mixes three measures, so a score is the reciprocal rank."""
        encoded = self.encode([query.document])
        count = max(config.neighbours, query.limit)

        def nearest(space: str) -> list[Neighbour]:
            found = [_search(segment, space, encoded, query, count) for segment in segments]
            return sorted(one for neighbours in found for one in neighbours)[:count]

        is_draft = query.document.id is None
        by_name = [] if is_draft else nearest("names")[: config.by_name]
        reasons = {one.id: Reason.NAME_TOPICS for one in by_name}
        by_text = [one for one in nearest("texts") if one.id not in reasons]
        slots = config.draft_nearest if is_draft else config.nearest
        reasons |= {one.id: Reason.TOPICS for one in by_text[:slots]}
        for one in sorted(by_text[slots:], key=lambda one: -one.popularity):
            reasons[one.id] = Reason.POPULAR_IN_TOPICS if one.popularity else Reason.TOPICS
        ranked = enumerate(list(reasons)[: query.limit], 1)
        return [ScoredProject(pk, 1 / rank, reasons[pk]) for rank, pk in ranked]

    def summary(self) -> dict[str, Any]:
        sweep = {"log-likelihood by topic count": self.likelihoods}
        return {"topics": self.lda.topics.shape[1], **(sweep if self.likelihoods else {})}


def lemmas(text: str) -> list[str]:
    """Lemmas and logic signs, without other punctuation, other scripts or "Untitled"."""
    words = [word for word in ascii_words(text[:MAX_TEXT_LENGTH]) if len(word) <= MAX_WORD_LENGTH]
    return [_lemma(word) for word in words if word != "untitled"]


@lru_cache(maxsize=100_000)
def _lemma(word: str) -> str:
    import simplemma

    return simplemma.lemmatize(word, "en").lower()


def _text(document: Document) -> list[str]:
    return lemmas(f"{document.name} {document.description}")


def _rows(documents: Sequence[Document], lda: Lda, views_per_star: float) -> TopicsRows:
    names = TopicSpace(*lda.transform(lemmas(one.name) for one in documents))
    texts = TopicSpace(*lda.transform(map(_text, documents)))
    return TopicsRows.of(documents, views_per_star, names, texts)


def _search(segment: Segment, name: str, encoded: TopicsRows, query: Query, count: int) -> list[Neighbour]:
    """The nearest allowed projects in the space of that name, doubling k until there are `count`."""
    space, point = getattr(segment.rows, name), getattr(encoded, name).mixtures
    if not len(space.rows) or not len(point):
        return []
    k = count + 1
    while True:
        distances, found = map(np.ravel, space.tree.query(point, min(k, len(space.rows))))
        allowed = query.allows(segment, space.rows[found])
        if allowed.sum() >= count or k >= len(space.rows):
            break
        k *= 2
    rows = space.rows[found[allowed]]
    columns = distances[allowed], segment.rows.ids[rows], segment.rows.popularity[rows]
    return list(map(Neighbour, *(column.tolist() for column in columns)))
