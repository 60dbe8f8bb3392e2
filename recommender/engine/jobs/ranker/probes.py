"""Vectors that stand for something about a person, and their likeness to jobs, field by field."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array

from recommender.engine.arrays import Floats, Ints
from recommender.engine.jobs.catalogue import Catalogue
from recommender.engine.jobs.terms import FIELD_BITS, TERMS, Field, terms_of
from recommender.engine.ragged import Entries, distinct, sums, totals

FIELDS = len(Field)
_LEAST_TERMS, _MOST_TERMS, _COST_OF_A_TERM = 4, 200, 50


def field_weights(**weights: float) -> Floats:
    """Shares of 1, in the order of `Field`."""
    shares = np.array([weights.get(field.name.lower(), 0) for field in Field], np.float32)
    return shares / shares.sum()


# What each field counts when a job is compared with other jobs, with skills, with a line of work and with a search.
AS_JOB = field_weights(title=1, spelling=0.5, skills=1, text=1, company=0.4, place=1, kind=0.2)
AS_SKILLS = field_weights(title=0.15, spelling=0.15, skills=1, text=0.5)
AS_WORK = field_weights(title=1, spelling=1, skills=0.7, text=0.3)
AS_SEARCH = field_weights(title=1, spelling=0.7, text=0.7, company=0.7, place=0.7)


class Probe(NamedTuple):
    """Distinct terms and their weights, of length 1 within each field."""

    terms: Ints
    weights: Floats

    @classmethod
    def of(cls, terms: Ints, weights: Floats) -> "Probe":
        if not len(terms):
            return NOTHING
        terms, weights = totals(terms, weights)
        fields = terms >> FIELD_BITS
        return cls(terms, weights / np.sqrt(np.bincount(fields, weights**2) + 1e-30)[fields])

    @classmethod
    def of_jobs(cls, vectors: Entries, weights: Floats) -> "Probe":
        return cls.of(vectors.columns, vectors.values * weights.take(vectors.owners))

    def scaled(self, by_field: Floats) -> "Probe":
        return Probe(self.terms, self.weights * by_field[self.terms >> FIELD_BITS])


NOTHING = Probe(np.empty(0, np.intp), np.empty(0))


@lru_cache(maxsize=10_000)
def typed_terms(text: str) -> Ints:
    """A skill's name or a search, as it would stand in each field of a job that holds words."""
    fields = Field.TITLE, Field.SPELLING, Field.TEXT, Field.COMPANY, Field.PLACE
    return np.concatenate([terms_of(field, text) for field in fields])


def typed_probe(catalogue: Catalogue, phrases: Sequence[Ints], weights: Floats) -> Probe:
    """From the terms of some phrases, the rarer counting for more."""
    if not phrases:
        return NOTHING
    terms = np.concatenate(phrases)
    return Probe.of(terms, catalogue.term_rarity(terms) * weights.repeat([len(phrase) for phrase in phrases]))


def look_up(catalogue: Catalogue, probe: Probe, budget: int) -> tuple[Ints, Floats]:
    """Open jobs and their likeness to the probe, from about `budget` entries of the index.

    Past the budget, the terms that tell the least for what they cost are left out.
    """
    if not len(probe.terms):
        return probe
    longest = budget // _LEAST_TERMS
    costs = np.minimum(catalogue.terms.list_lengths(probe.terms), longest)
    order = np.argsort(-probe.weights / np.sqrt(costs + _COST_OF_A_TERM))[:_MOST_TERMS]
    kept = order[(costs[order].cumsum() <= budget) & (probe.weights[order] > 0)]
    return catalogue.terms.products(probe.terms[kept], probe.weights[kept], longest)


class Subjects:
    """Some jobs' vectors, read once so that they can be compared with many probes."""

    def __init__(self, catalogue: Catalogue, rows: Ints) -> None:
        owners, self._terms, self._weights = catalogue.terms.of(rows)
        self._count = len(rows)
        self._cells = (self._terms >> FIELD_BITS) * len(rows) + owners

    def likeness(self, probes: Entries, width: int) -> Floats:
        """The cosines with `width` probes, as (width, FIELDS, jobs)."""
        terms, places = distinct(probes.columns)
        slots = np.zeros(TERMS, np.min_scalar_type(len(terms)))
        slots[terms] = np.arange(1, len(terms) + 1)
        table = np.zeros((len(terms) + 1, width), np.float32)
        table[places + 1, probes.owners] = probes.values
        jobs = coo_array((self._weights, (self._cells, slots.take(self._terms))), (FIELDS * self._count, len(table)))
        return np.ascontiguousarray((jobs @ table).T).reshape(width, FIELDS, self._count)

    def field_means(self, by_term: Floats) -> Floats:
        """The mean of a value over each job's terms, by their weight, as (FIELDS, jobs)."""
        means = sums(self._cells, self._weights**2 * by_term.take(self._terms), FIELDS * self._count)
        return means.reshape(FIELDS, self._count)


def stacked(probes: Sequence[Probe]) -> Entries:
    owners = np.arange(len(probes)).repeat([len(probe.terms) for probe in probes])
    return Entries(owners, *(np.concatenate(parts) for parts in zip(*probes, strict=True)))
