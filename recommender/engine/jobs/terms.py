"""Turns jobs and typed text into TF-IDF vectors.

Terms are hashed, so a job that arrives after the build needs no vocabulary. Each field of a job has
a range of columns to itself, and a vector has length 1 within each field.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum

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
    SPELLING = 1  # the title's runs of letters
    SKILLS = 2
    TEXT = 3
    COMPANY = 4
    PLACE = 5
    KIND = 6


FIELD_BITS = HASH_BITS
FIELD_WIDTH = 1 << FIELD_BITS
TERMS = len(Field) * FIELD_WIDTH
_TEXTS_AT_ONCE = 5000


@dataclass(frozen=True)
class TermsConfig:
    read_letters: int = setting(4000, "How much of a description is read. More slows a build.", low=0, high=100_000)
    kept_terms: int = setting(48, "The most telling terms kept of each field. More slows a list.", low=4, high=500)
    mention_weight: float = setting(0.2, "What a skill named in the text counts beside a tagged one.", low=0.01, high=2)


def _whole(text: str) -> list[str]:
    return [" ".join(parts)] if (parts := words(text)) else []


def _words_and_whole(text: str) -> list[str]:
    return words(text) + [f"={whole}" for whole in _whole(text)]


def _labels(text: str) -> list[str]:
    return [label for label in text.split("|") if label]


_READERS: dict[Field, Callable[[str], list[str]]] = {
    Field.TITLE: words,
    Field.SPELLING: word_ngrams,
    Field.TEXT: words,
    Field.COMPANY: _whole,
    Field.PLACE: _words_and_whole,
    Field.KIND: _labels,
}


def terms_of(field: Field, text: str) -> Ints:
    """The columns that the text fills in that field, with repeats."""
    return hashed(_READERS[field](text)) + field * FIELD_WIDTH


def skill_terms(skills: Iterable[int]) -> Ints:
    return np.fromiter(skills, np.int64) % FIELD_WIDTH + Field.SKILLS * FIELD_WIDTH


def vectorise(jobs: JobTable, config: TermsConfig, holders: Ints, total: int) -> tuple[csr_array, Ints]:
    """The jobs' vectors, (jobs, TERMS), and how many jobs hold each term.

    `holders` and `total` describe the jobs that were read before these, and count towards rarity.
    """
    fields, counted = [], []
    for field, earlier in zip(Field, holders.reshape(len(Field), -1), strict=True):
        counts = _counts(jobs, field, config)
        counted.append(earlier + np.bincount(counts.indices, minlength=FIELD_WIDTH).astype(np.int32))
        counts.data *= idf(counted[-1], total + len(jobs.ids)).take(counts.indices)
        fields.append(unit_rows(top_in_rows(counts, config.kept_terms)))
    return hstack(fields, format="csr", dtype=np.float32), np.concatenate(counted)


def _counts(jobs: JobTable, field: Field, config: TermsConfig) -> csr_array:
    if field is Field.SKILLS:
        skills = csr_array(jobs.tags + config.mention_weight * jobs.mentions.astype(np.float32).log1p())
        return _matrix(skills.data, skills.indices % FIELD_WIDTH, skills.indptr)
    texts, codes = factorize(
        {
            Field.TITLE: jobs.titles,
            Field.SPELLING: jobs.titles,
            Field.TEXT: jobs.descriptions,
            Field.COMPANY: jobs.companies,
            Field.PLACE: jobs.places,
            Field.KIND: jobs.kinds,
        }[field]
    )
    starts = range(0, max(1, len(texts)), _TEXTS_AT_ONCE)
    return vstack([_read(texts[start : start + _TEXTS_AT_ONCE], field, config) for start in starts], "csr")[codes]


def _read(texts: Sequence[str], field: Field, config: TermsConfig) -> csr_array:
    rows: list[Ints] = [np.empty(0, np.int64)]
    rows += [hashed(_READERS[field](text[: config.read_letters] if field is Field.TEXT else text)) for text in texts]
    columns = np.concatenate(rows)
    counts = _matrix(np.ones(len(columns)), columns, np.cumsum([len(row) for row in rows]))
    counts.data = 1 + np.log(counts.data)
    return counts


def _matrix(values: Floats, columns: Ints, starts: Ints) -> csr_array:
    parts = values.astype(np.float32), columns.astype(np.int32), starts.astype(np.int32)
    matrix = csr_array(parts, shape=(len(starts) - 1, FIELD_WIDTH))
    matrix.sum_duplicates()
    return matrix
