"""`content`: projects that say the same things, and circuits that are built the same way.

Similarity is a weighted mean of cosines: of TF-IDF words, of the name's trigrams, of a latent
subject, of the circuit's parts, of its wiring and of its logic. The mean runs over what the project asked about
has, so an untitled circuit is judged by its circuit alone.
"""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from recommender.engine.arrays import Floats, Ints, ascending, rows_of, top
from recommender.engine.config import setting
from recommender.engine.projects.data import Document, Pick, Query, designs_of, ids_of, popularity
from recommender.engine.projects.evidence import Evidence
from recommender.engine.projects.features import Channel, Vectors
from recommender.engine.projects.latent import Space
from recommender.engine.projects.shortlist import Cells, Postings

FAINTEST = 0.02  # a lower score is chance, and no reason to list a project
FAINTEST_UNNAMED = 0.05  # the same where no word or part is shared: "Ring" is not like "Ripple"


def _weight(default: float, meaning: str) -> float:
    return setting(default, meaning, low=0, high=10, refit=False)


@dataclass(frozen=True)
class ContentConfig:
    words: float = _weight(2.0, "Weight of shared words in the name, description, tags and labels.")
    spelling: float = _weight(0.6, "Weight of the name's spelling, which forgives typing errors.")
    subject: float = _weight(0.7, "Weight of the latent subject, which links different words for one thing.")
    parts: float = _weight(0.8, "Weight of the circuit's kinds and numbers of parts.")
    wiring: float = _weight(1.4, "Weight of which kinds of part are wired to which.")
    functions: float = _weight(1.2, "Weight of the Boolean functions that the circuit's outputs compute.")
    author: float = setting(
        0.3, "Share of the gap to a perfect match that the same author closes, where there is no circuit.",
        low=0, high=1, refit=False,
    )  # fmt: skip
    related: float = setting(
        0.15, "Similarity from which the author counts in full; unrelated work gains nothing.",
        low=0.01, high=1, refit=False,
    )  # fmt: skip
    popularity: float = setting(0.08, "The largest share of a score that popularity moves.", low=0, high=1, refit=False)
    popular_at: float = setting(50.0, "The views that earn half of that share.", low=1, high=1e9, refit=False)
    star_views: float = setting(5.0, "How many views a star is worth.", low=0, high=1000)
    name_weight: int = setting(2, "How many times a word of the name counts.", low=1, high=10)
    rarity: float = setting(0.7, "Power of the inverse document frequency; higher favours rare words.", low=0, high=2)
    subject_dimensions: int = setting(64, "Size of the latent subject; more keeps finer subjects.", low=8, high=256)
    circuit_dimensions: int = setting(32, "Size of the space that circuits are shortlisted in.", low=8, high=256)
    score_all_up_to: int = setting(
        5_000, "Up to this many projects all are scored; past it, a shortlist.", low=0, high=1e7, refit=False
    )
    shortlist: int = setting(200, "Projects that each index offers; more is slower.", low=10, high=5_000, refit=False)
    reach: int = setting(3_000, "Entries that each index reads; more misses fewer.", low=100, high=1e6, refit=False)


@dataclass(frozen=True)
class ContentRows:
    ids: Ints
    designs: Ints
    authors: Ints  # hashes; 0 for none
    popularity: Floats
    vectors: Vectors
    subjects: Floats  # (projects, dimensions)


class Probe(NamedTuple):
    """The project asked about, scaled so that a dot product with a row is their similarity."""

    keys: Ints
    values: Floats
    subject: Floats
    author: int


class Match(NamedTuple):
    score: float
    rows: ContentRows
    row: int


@dataclass(frozen=True)
class Content:
    rows: ContentRows
    rarity: Floats  # by column of `rows.vectors`, and last for a feature that the build lacks
    name_weight: int
    star_views: float
    subject_space: Space
    circuit_space: Space
    postings: Postings
    subject_cells: Cells
    circuit_cells: Cells

    @classmethod
    def fit(cls, documents: Sequence[Document], config: ContentConfig) -> "Content":
        vectors = Vectors.counted(documents, config.name_weight)
        frequencies = np.pad(vectors.frequencies(), (0, 1))
        rarity = ((1 + np.log((1 + len(documents)) / (1 + frequencies))) ** config.rarity).astype(np.float32)
        vectors.weigh(rarity)
        subjects = Space.fit(vectors, vectors.channels == Channel.WORDS, config.subject_dimensions)
        circuits = Space.fit(vectors, vectors.channels >= Channel.PARTS, config.circuit_dimensions)
        rows = _rows(documents, vectors, subjects, config.star_views)
        indexes = Postings.fit(vectors), Cells.fit(rows.subjects), Cells.fit(circuits.points(vectors))
        return cls(rows, rarity, config.name_weight, config.star_views, subjects, circuits, *indexes)

    def encode(self, documents: Sequence[Document]) -> ContentRows:
        vectors = Vectors.counted(documents, self.name_weight)
        vectors.weigh(self.rarity[rows_of(self.rows.vectors.keys, vectors.keys)])
        return _rows(documents, vectors, self.subject_space, self.star_views)

    def similar(self, query: Query, fresh: Sequence[ContentRows], stale: Ints, config: ContentConfig) -> list[Pick]:
        """Projects that have something in common with the query's, best first."""
        asked = self.encode([query.document])
        probe = _probe(asked, config)
        pools = [
            (self.rows, self._shortlist(asked, probe, query, config), stale),
            *((rows, np.arange(len(rows.ids)), None) for rows in fresh),
        ]
        matches = [
            match
            for rows, among, outdated in pools
            if len(among)
            for match in _best(rows, among, outdated, probe, query, config)
        ]
        matches.sort(key=lambda match: -match.score)
        evidence = Evidence(query.document, probe.keys, probe.values)
        picks = (_pick(match, probe, evidence, config) for match in matches[: query.limit])
        return [pick for pick in picks if pick.shared or pick.score > FAINTEST_UNNAMED]

    def _shortlist(self, asked: ContentRows, probe: Probe, query: Query, config: ContentConfig) -> Ints:
        if len(self.rows.ids) <= config.score_all_up_to:
            return np.arange(len(self.rows.ids))
        count = max(config.shortlist, 2 * query.limit) + len(query.barred)
        offers = [
            self.postings.near(rows_of(self.rows.vectors.keys, probe.keys), probe.values, config.reach, count),
            self.subject_cells.near(asked.subjects[0], config.reach, count),
            self.circuit_cells.near(self.circuit_space.points(asked.vectors)[0], config.reach, count),
        ]
        if probe.author:
            offers.append(np.flatnonzero(self.rows.authors == probe.author)[-count:])
        return ascending(np.concatenate(offers))


def _rows(documents: Sequence[Document], vectors: Vectors, subjects: Space, star_views: float) -> ContentRows:
    authors = np.array([zlib.crc32(document.author.encode()) for document in documents], np.uint32)
    fame = popularity(documents, star_views)
    return ContentRows(ids_of(documents), designs_of(documents), authors, fame, vectors, subjects.points(vectors))


def _probe(asked: ContentRows, config: ContentConfig) -> Probe:
    vectors = asked.vectors
    weights = np.array([config.words, config.spelling, config.parts, config.wiring, config.functions], np.float32)
    total = float(weights[ascending(vectors.channels)].sum()) + config.subject * bool(asked.subjects.any()) or 1.0
    values = vectors.dense(vectors.keys[vectors.matrix.indices], vectors.matrix.data) * weights[vectors.channels]
    # Any two circuits have something in common, so beside a circuit the author would lift unrelated work.
    author = 0 if (vectors.channels >= Channel.PARTS).any() else int(asked.authors[0])
    return Probe(vectors.keys, values / total, asked.subjects[0] * (config.subject / total), author)


def _best(
    rows: ContentRows, among: Ints, stale: Ints | None, probe: Probe, query: Query, config: ContentConfig
) -> list[Match]:
    whole = len(among) == len(rows.ids)
    matrix, subjects = (
        (rows.vectors.matrix, rows.subjects) if whole else (rows.vectors.matrix[among], rows.subjects[among])
    )
    scores = matrix @ rows.vectors.dense(probe.keys, probe.values) + np.maximum(subjects @ probe.subject, 0)
    if probe.author:
        lift = config.author * (1 - scores) * np.minimum(scores / config.related, 1)
        scores += lift * (rows.authors[among] == probe.author)
    fame = np.sqrt(rows.popularity[among] / config.popular_at)
    scores *= (1 - config.popularity / (1 + fame)) * query.allows(rows.ids[among], rows.designs[among], stale)
    return [Match(float(scores[at]), rows, among[at]) for at in top(scores, query.limit) if scores[at] > FAINTEST]


def _pick(match: Match, probe: Probe, evidence: Evidence, config: ContentConfig) -> Pick:
    rows, row = match.rows, match.row
    why, shared = evidence.of(rows.vectors, row, float(rows.subjects[row] @ probe.subject))
    same_author = bool(config.author and probe.author and rows.authors[row] == probe.author)
    return Pick(int(rows.ids[row]), min(match.score, 1.0), why, shared, same_author)
