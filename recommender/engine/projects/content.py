"""`content`: content-based similarity, as a weighted mean of cosines.

They are the TF-IDF cosines of each feature block, and the cosine of the words' LSA
embeddings. The mean runs over the blocks that the query has, so an untitled circuit
is judged by its circuit alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from recommender.engine.arrays import Floats, Ints, sorted_positions, sorted_unique, top
from recommender.engine.config import setting
from recommender.engine.projects.data import Document, ProjectRows, Query, ScoredProject, Segment
from recommender.engine.projects.explain import Explainer
from recommender.engine.projects.features import Block, FeatureMatrix
from recommender.engine.projects.lsa import Lsa
from recommender.engine.projects.retrieval import InvertedIndex, IvfIndex
from text.hashing import hash_term

MIN_SCORE = 0.02  # a lower score is chance
MIN_SCORE_UNSHARED = 0.05  # where no word or part is shared: "Ring" is not like "Ripple"

_weight = partial(setting, low=0, high=10, refit=False)
_share = partial(setting, low=0, high=1, refit=False)


@dataclass(frozen=True)
class ContentConfig:
    words: float = _weight(2.0, "Weight of shared words in the name, description, tags and labels.")
    spelling: float = _weight(0.6, "Weight of the name's character trigrams, which forgive typing errors.")
    subject: float = _weight(0.7, "Weight of the words' LSA embedding, which links synonyms.")
    parts: float = _weight(0.8, "Weight of the circuit's kinds and numbers of parts.")
    wiring: float = _weight(1.4, "Weight of which kinds of part are wired to which.")
    functions: float = _weight(1.2, "Weight of the Boolean functions that the circuit's outputs compute.")
    author: float = _share(0.3, "Share of the gap to a perfect match that the same author closes, without a circuit.")
    author_threshold: float = _share(0.15, "Similarity from which the author counts in full.", low=0.01)
    popularity: float = _share(0.08, "The largest share of a score that popularity moves.")
    popularity_midpoint: float = setting(50.0, "The views that earn half of that share.", low=1, high=1e9, refit=False)
    views_per_star: float = setting(5.0, "How many views a star is worth.", low=0, high=1000)
    name_weight: int = setting(2, "How many times a word of the name counts.", low=1, high=10)
    idf_power: float = setting(0.7, "Power of the IDF; higher favours rare words.", low=0, high=2)
    subject_dimensions: int = setting(64, "LSA dimensions of words; more keeps finer subjects.", low=8, high=256)
    circuit_dimensions: int = setting(32, "LSA dimensions in which circuits are retrieved.", low=8, high=256)
    exact_up_to: int = setting(5_000, "Up to this many projects, all are scored.", low=0, high=1e7, refit=False)
    shortlist: int = setting(200, "Candidates from each index; more is slower.", low=10, high=5_000, refit=False)
    max_scanned: int = setting(3_000, "Entries each index reads; more misses fewer.", low=100, high=1e6, refit=False)


@dataclass(frozen=True)
class ContentRows(ProjectRows):
    features: FeatureMatrix
    subjects: Floats  # (projects, dimensions): the words' LSA embeddings
    authors: Ints  # (projects,) hashes; 0 for none


class QueryVector(NamedTuple):
    """The query, scaled so that its dot product with a row is their similarity."""

    keys: Ints  # (features,)
    values: Floats  # (features,)
    subject: Floats  # (dimensions,)
    author: int  # 0 where the author does not count


@dataclass(frozen=True)
class ContentModel:
    Config = ContentConfig

    rows: ContentRows
    idf: Floats  # (features + 1,); the last is for a feature that the build lacks
    name_weight: int
    views_per_star: float
    subject_lsa: Lsa
    circuit_lsa: Lsa
    feature_index: InvertedIndex
    subject_index: IvfIndex
    circuit_index: IvfIndex

    @classmethod
    def fit(cls, documents: Sequence[Document], config: ContentConfig) -> "ContentModel":
        features = FeatureMatrix.count(documents, config.name_weight)
        frequencies = np.pad(features.document_frequencies(), (0, 1))
        idf = 1 + np.log((1 + len(documents)) / (1 + frequencies))
        idf = (idf**config.idf_power).astype(np.float32)
        features.apply_tf_idf(idf)
        subject_lsa = Lsa.fit(features, features.blocks == Block.WORDS, config.subject_dimensions)
        circuit_lsa = Lsa.fit(features, features.blocks >= Block.PARTS, config.circuit_dimensions)
        rows = _rows(documents, features, subject_lsa, config.views_per_star)
        circuits = circuit_lsa.transform(features)
        indexes = InvertedIndex.fit(features), IvfIndex.fit(rows.subjects), IvfIndex.fit(circuits)
        return cls(rows, idf, config.name_weight, config.views_per_star, subject_lsa, circuit_lsa, *indexes)

    def encode(self, documents: Sequence[Document]) -> ContentRows:
        features = FeatureMatrix.count(documents, self.name_weight)
        features.apply_tf_idf(self.idf[sorted_positions(self.rows.features.keys, features.keys)])
        return _rows(documents, features, self.subject_lsa, self.views_per_star)

    def similar(self, query: Query, segments: Sequence[Segment], config: ContentConfig) -> list[ScoredProject]:
        """Projects that have something in common with the query, best first."""
        encoded = self.encode([query.document])
        vector = _query_vector(encoded, config)
        matches = []
        for segment in segments:
            rows = segment.rows
            if rows is self.rows and len(rows.ids) > config.exact_up_to:
                candidates = self._retrieve(encoded, vector, query, config)
            else:
                candidates = np.arange(len(rows.ids))
            if len(candidates):
                scores = _score(rows, candidates, vector, config) * query.allows(segment, candidates)
                best = [at for at in top(scores, query.limit) if scores[at] > MIN_SCORE]
                matches += [(float(scores[at]), rows, candidates[at]) for at in best]
        matches.sort(key=lambda match: -match[0])
        explainer = Explainer(query.document, vector.keys, vector.values)
        results = []
        for score, rows, row in matches[: query.limit]:
            subject = float(rows.subjects[row] @ vector.subject)
            reason, shared = explainer.explain(rows.features, row, subject)
            same_author = bool(vector.author and config.author and rows.authors[row] == vector.author)
            if shared or score > MIN_SCORE_UNSHARED:
                results.append(ScoredProject(int(rows.ids[row]), min(score, 1.0), reason, shared, same_author))
        return results

    def summary(self) -> dict[str, int]:
        sizes = np.bincount(self.rows.features.blocks, minlength=len(Block)).tolist()
        return {"words": sizes[Block.WORDS], "wiring patterns": sizes[Block.WIRING]}

    def _retrieve(self, encoded: ContentRows, vector: QueryVector, query: Query, config: ContentConfig) -> Ints:
        """The candidates' rows, ascending: each index's best, and the author's latest."""
        count = max(config.shortlist, 2 * query.limit) + len(query.excluded)
        columns = sorted_positions(self.rows.features.keys, vector.keys)
        circuit = self.circuit_lsa.transform(encoded.features)[0]
        candidates = [
            self.feature_index.search(columns, vector.values, config.max_scanned, count),
            self.subject_index.search(encoded.subjects[0], config.max_scanned, count),
            self.circuit_index.search(circuit, config.max_scanned, count),
        ]
        if vector.author:
            candidates.append(np.flatnonzero(self.rows.authors == vector.author)[-count:])
        return sorted_unique(np.concatenate(candidates))


def _rows(documents: Sequence[Document], features: FeatureMatrix, lsa: Lsa, views_per_star: float) -> ContentRows:
    authors = np.array([hash_term(one.author) for one in documents], np.uint32)
    return ContentRows.of(documents, views_per_star, features, lsa.transform(features), authors)


def _query_vector(encoded: ContentRows, config: ContentConfig) -> QueryVector:
    features, subject = encoded.features, encoded.subjects[0]
    by_block = [config.words, config.spelling, config.parts, config.wiring, config.functions]
    weights, blocks = np.array(by_block, np.float32), features.blocks
    total = float(weights[sorted_unique(blocks)].sum())
    total = (total + config.subject * bool(subject.any())) or 1.0
    tf_idf = features.dense_row(features.keys[features.matrix.indices], features.matrix.data)
    values = tf_idf * weights[blocks] / total
    # Any two circuits have something in common, so the author would lift unrelated work.
    author = 0 if (blocks >= Block.PARTS).any() else int(encoded.authors[0])
    return QueryVector(features.keys, values, subject * (config.subject / total), author)


def _score(rows: ContentRows, candidates: Ints, vector: QueryVector, config: ContentConfig) -> Floats:
    """(candidates,): the similarity, adjusted for the author and for popularity."""
    matrix, subjects = rows.features.matrix, rows.subjects
    if len(candidates) < len(rows.ids):
        matrix, subjects = matrix[candidates], subjects[candidates]
    scores = matrix @ rows.features.dense_row(vector.keys, vector.values)
    scores += np.maximum(subjects @ vector.subject, 0)
    if vector.author:
        relatedness = np.minimum(scores / config.author_threshold, 1)
        boost = config.author * (1 - scores) * relatedness
        scores += boost * (rows.authors[candidates] == vector.author)
    popularity = np.sqrt(rows.popularity[candidates] / config.popularity_midpoint)
    return scores * (1 - config.popularity / (1 + popularity))
