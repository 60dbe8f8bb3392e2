"""What the project models take and give back. Projects go by their database ids."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple, Self

import numpy as np

from recommender.engine.arrays import Floats, Ints, Mask, sorted_positions
from text.encoder import Encoder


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
    # The rest is the circuit, as a `StoredCircuit` holds it.
    titles: str = ""
    labels: str = ""
    parts: Mapping[str, int] = field(default_factory=dict)
    wiring: bytes = b""
    functions: bytes = b""
    part_names: Sequence[str] = ()  # as people call the kinds in `parts`
    is_listed: bool = True  # False for a copy or a placeholder


class ProjectData(NamedTuple):
    public: Sequence[Document] = ()
    encoder: Encoder | None = None


@dataclass(frozen=True)
class ProjectRows:
    """Projects as a model has encoded them. Each model adds its own columns."""

    ids: Ints  # (projects,)
    designs: Ints  # (projects,)
    popularity: Floats  # (projects,)

    @classmethod
    def of(cls, documents: Sequence[Document], views_per_star: float, *columns: Any) -> Self:
        ids = np.array([one.id or 0 for one in documents], np.int64)
        designs = np.array([one.design for one in documents], np.int64)
        popularity = [views_per_star * one.stars + one.views for one in documents]
        return cls(ids, designs, np.array(popularity, np.float32), *columns)


class Segment(NamedTuple):
    """A part of the index: the build's projects, or an overlay of newer ones."""

    rows: Any  # the model's own subclass of `ProjectRows`
    stale: Ints = np.empty(0, np.int64)  # ascending ids that have changed since


@dataclass(frozen=True)
class Query:
    document: Document
    limit: int
    excluded: Sequence[int] = ()

    def allows(self, segment: Segment, rows: Ints) -> Mask:
        """Which rows are not stale, excluded, the query's project or a copy of it."""
        ids = segment.rows.ids[rows]
        allowed = ids != self.document.id
        if self.document.design:
            allowed &= segment.rows.designs[rows] != self.document.design
        if self.excluded:
            allowed &= ~np.isin(ids, self.excluded)
        if len(segment.stale):
            allowed &= sorted_positions(segment.stale, ids) < 0
        return allowed


class Reason(StrEnum):
    WORDS = "words"  # both use the words in `ScoredProject.shared`
    NAME = "name"  # the names are spelled alike
    CIRCUIT = "circuit"  # they are wired alike, with the kinds of part in `shared`
    LOGIC = "logic"  # they have outputs that compute the same functions
    PARTS = "parts"  # both have the kinds of part in `shared`
    SUBJECT = "subject"  # their words tend to occur together
    NAME_TOPICS = "name_topics"
    TOPICS = "topics"
    POPULAR_IN_TOPICS = "popular_in_topics"


class ScoredProject(NamedTuple):
    id: int
    score: float
    reason: Reason
    shared: tuple[str, ...] = ()  # spelled as in the query
    same_author: bool = False


def sample_rows(count: int, limit: int) -> Ints:
    """At most `limit` of `count` rows, ascending, and the same ones each time."""
    return np.sort(np.random.default_rng(0).permutation(count)[:limit])
