"""Turns jobs and typed text into TF-IDF vectors, by feature hashing.

So a job that arrives after the build needs no vocabulary. Each field of a job has a
range of columns to itself, and a vector has length 1 within each field.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array, hstack, vstack

from recommender.engine.arrays import Floats, Ints
from recommender.engine.config import setting
from recommender.engine.jobs.data import JobTable
from recommender.engine.tfidf import HASH_BITS, factorize, hashed, idf, unit_rows
from recommender.engine.top_n import top_in_rows
from text.tokens import word_ngrams, words


class Field(IntEnum):
    TITLE = 0
    NGRAMS = 1  # the title's character n-grams
    SKILLS = 2
    TEXT = 3
    COMPANY = 4
    PLACE = 5
    KIND = 6  # categories and employment types


FIELDS = tuple(field.name.lower() for field in Field)
FIELD_WIDTH = 1 << HASH_BITS
TERMS = len(Field) * FIELD_WIDTH
_TEXTS_AT_ONCE = 5000


@dataclass(frozen=True)
class TermsConfig:
    max_characters: int = setting(4000, "How much of a description is read. More slows a build.", low=0, high=100_000)
    max_terms: int = setting(48, "The most telling terms kept of each field. More slows a list.", low=4, high=500)
    mention_weight: float = setting(0.2, "What a skill named in the text counts beside a tagged one.", low=0.01, high=2)


def field_weights(**weights: float) -> Floats:
    """Shares of 1, in the order of `Field`."""
    shares = np.array([weights.get(field, 0) for field in FIELDS], np.float32)
    return shares / shares.sum()


def _whole(text: str) -> list[str]:
    return [" ".join(parts)] if (parts := words(text)) else []


_TOKENISERS: dict[Field, Callable[[str], list[str]]] = {
    Field.TITLE: words,
    Field.NGRAMS: word_ngrams,
    Field.TEXT: words,
    Field.COMPANY: _whole,
    Field.PLACE: lambda text: words(text) + [f"={whole}" for whole in _whole(text)],
    Field.KIND: lambda text: [label for label in text.split("|") if label],
}


def terms_of(field: Field, text: str) -> Ints:
    """The columns that the text fills in that field, with repeats."""
    return hashed(_TOKENISERS[field](text)) + field * FIELD_WIDTH


@lru_cache(maxsize=10_000)
def phrase_terms(text: str) -> Ints:
    """A skill's name or a search, as it would stand in each field that holds words."""
    fields = Field.TITLE, Field.NGRAMS, Field.TEXT, Field.COMPANY, Field.PLACE
    return np.concatenate([terms_of(field, text) for field in fields])


def skill_terms(skills: Ints) -> Ints:
    return skills % FIELD_WIDTH + Field.SKILLS * FIELD_WIDTH


def vectorise(jobs: JobTable, config: TermsConfig, earlier: Ints, documents: int) -> tuple[csr_array, Ints]:
    """The vectors, (jobs, TERMS), and the `earlier` document frequencies with these added."""
    fields, frequencies = [], earlier.reshape(len(Field), -1).copy()
    for field in Field:
        counts = _counts(jobs, field, config)
        frequencies[field] += np.bincount(counts.indices, minlength=FIELD_WIDTH)
        counts.data *= idf(frequencies[field], documents).take(counts.indices)
        fields.append(unit_rows(top_in_rows(counts, config.max_terms)))
    return hstack(fields, format="csr", dtype=np.float32), frequencies.ravel()


def _counts(jobs: JobTable, field: Field, config: TermsConfig) -> csr_array:
    if field is Field.SKILLS:
        mentions = config.mention_weight * jobs.mentions.astype(np.float32).log1p()
        skills = csr_array(jobs.tags + mentions)
        return _matrix(skills.data, skills.indices % FIELD_WIDTH, skills.indptr)
    columns = {
        Field.TITLE: jobs.titles,
        Field.NGRAMS: jobs.titles,
        Field.TEXT: jobs.descriptions,
        Field.COMPANY: jobs.companies,
        Field.PLACE: jobs.places,
        Field.KIND: jobs.kind_keys,
    }
    texts, codes = factorize(columns[field])
    starts = range(0, max(1, len(texts)), _TEXTS_AT_ONCE)
    blocks = (texts[start : start + _TEXTS_AT_ONCE] for start in starts)
    return vstack([_sublinear_tf(block, field, config) for block in blocks], "csr")[codes]


def _sublinear_tf(texts: Sequence[str], field: Field, config: TermsConfig) -> csr_array:
    limit = config.max_characters if field is Field.TEXT else None
    rows: list[Ints] = [np.empty(0, np.int64)]
    rows += [hashed(_TOKENISERS[field](text[:limit])) for text in texts]
    columns = np.concatenate(rows)
    counts = _matrix(np.ones(len(columns)), columns, np.cumsum(list(map(len, rows))))
    counts.data = 1 + np.log(counts.data)
    return counts


def _matrix(values: Floats, columns: Ints, starts: Ints) -> csr_array:
    parts = values.astype(np.float32), columns.astype(np.int32), starts.astype(np.int32)
    matrix = csr_array(parts, shape=(len(starts) - 1, FIELD_WIDTH))
    matrix.sum_duplicates()
    return matrix
