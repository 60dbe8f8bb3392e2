"""What the project models are given and what they give back. Projects are named by their database ids."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from recommender.engine.arrays import Floats, Ints, Mask, rows_of


@dataclass(frozen=True, slots=True)
class Document:
    """A stored project, or a draft, which has no id."""

    id: int | None = None
    name: str = ""
    description: str = ""  # plain text
    tags: str = ""
    author: str = ""
    stars: int = 0
    views: int = 0
    design: int = 0  # equal for copies; 0 for a draft, which is nobody's copy
    titles: str = ""  # the names of the circuit's sheets
    labels: str = ""  # the labels and notes on them
    parts: Mapping[str, int] = field(default_factory=dict)  # counts by kind
    wiring: bytes = b""  # pairs of little-endian uint32: a pattern's code, and how often it occurs
    functions: bytes = b""  # the same, for the Boolean functions that its outputs compute


@dataclass(frozen=True)
class Query:
    document: Document
    limit: int
    barred: Sequence[int] = ()  # found to be unlisted since they were read

    def allows(self, ids: Ints, designs: Ints, stale: Ints | None = None) -> Mask:
        """Which of these projects may be listed: not the one asked about, its copies, nor a `stale` id (ascending)."""
        allowed = ids != self.document.id
        if self.document.design:
            allowed &= designs != self.document.design
        if self.barred:
            allowed &= ~np.isin(ids, self.barred)
        return allowed if stale is None else allowed & (rows_of(stale, ids) < 0)


class Why(StrEnum):
    """The evidence that placed a project."""

    WORDS = "words"  # both use the words in `Pick.shared`
    NAME = "name"  # the names are spelled alike
    CIRCUIT = "circuit"  # they are wired alike, and both have the kinds of part in `Pick.shared`
    LOGIC = "logic"  # they have outputs that compute the same functions
    PARTS = "parts"  # both have those kinds of part
    SUBJECT = "subject"  # their words tend to occur together
    NAME_TOPICS = "name_topics"
    TOPICS = "topics"
    POPULAR_IN_TOPICS = "popular_in_topics"


@dataclass(frozen=True, slots=True)
class Pick:
    project: int
    score: float
    why: Why
    shared: tuple[str, ...] = ()  # spelled as in the project that was asked about
    same_author: bool = False


def popularity(documents: Sequence[Document], star_views: float) -> Floats:
    return np.array([star_views * document.stars + document.views for document in documents], np.float32)


def ids_of(documents: Sequence[Document]) -> Ints:
    return np.array([document.id or 0 for document in documents], np.int64)


def designs_of(documents: Sequence[Document]) -> Ints:
    return np.array([document.design for document in documents], np.int64)


def sample_rows(count: int, most: int) -> Ints:
    """At most `most` of the rows, ascending, and the same ones each time."""
    return np.sort(np.random.default_rng(0).permutation(count)[:most])
