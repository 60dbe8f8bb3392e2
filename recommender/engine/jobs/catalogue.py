"""The jobs as the models see them: those of the build, with the jobs added or edited since laid over them.

A job's row is its position in the build. An edited job keeps its row, and so its behaviour; a new one
gets a row past the end.
"""

from dataclasses import dataclass, replace
from functools import lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from recommender.engine.arrays import Floats, Ints, Mask, rows_of
from recommender.engine.jobs.data import Events, Filters, JobTable
from recommender.engine.jobs.terms import TERMS, TermsConfig, vectorise
from recommender.engine.jobs.text_column import TextColumn, patched
from recommender.engine.jobs.vectors import LiveVectors, Overlay, Vectors
from recommender.engine.ragged import places_of
from recommender.engine.tfidf import idf, unit_rows
from text.tokens import words

TITLE_BITS = 31
_CACHED_FILTERS = 256


@dataclass(frozen=True)
class Columns:
    """One value for each row."""

    ids: Ints
    titles: TextColumn
    places: TextColumn
    kinds: TextColumn
    salaries: Floats
    adverts: Ints  # small numbers, equal for an advert that was posted twice
    roles: Ints  # a hash of the company, above TITLE_BITS for the title's words; 0 where no company is named
    posted_at: Floats
    closes_at: Floats
    skill_counts: Ints

    def patched(self, rows: Ints, fresh: "Columns") -> "Columns":
        def merged(old: TextColumn | np.ndarray, new: TextColumn) -> TextColumn | np.ndarray:
            return old.patched(rows, new) if isinstance(old, TextColumn) else patched(old, rows, np.asarray(new))

        return Columns(**{name: merged(old, getattr(fresh, name)) for name, old in vars(self).items()})  # type: ignore[arg-type]

    def open_at(self, moment: float) -> Ints:
        """The rows of the jobs that have not closed by then, newest first."""
        rows = (self.closes_at > moment).nonzero()[0][::-1]
        return rows[np.argsort(-self.posted_at[rows], kind="stable")]


@dataclass(frozen=True)
class Stock:
    """What a build keeps of some jobs."""

    columns: Columns
    newest: Ints  # the rows of the open jobs
    advert_keys: Ints  # ascending: what `Columns.adverts` number
    terms: Vectors
    term_holders: Ints
    skills: Vectors  # TF-IDF over the skills that each job tags or names, by skill id
    skill_holders: Ints
    total: int  # how many jobs the holders were counted among
    config: TermsConfig

    @classmethod
    def of(cls, jobs: JobTable, now: float, config: TermsConfig, events: Events, earlier: "Stock | None") -> "Stock":
        """Reads the jobs. How rare a term is, is judged among these and the `earlier` jobs together."""
        before = earlier.total if earlier else 0
        terms, term_holders = vectorise(
            jobs, config, earlier.term_holders if earlier else np.zeros(TERMS, np.int32), before
        )
        skills, skill_holders = _skill_vectors(jobs, earlier.skill_holders if earlier else np.zeros(1, int), before)
        advert_keys, adverts = np.unique(jobs.adverts, return_inverse=True)
        columns = Columns(
            ids=jobs.ids.astype(np.int64),
            titles=TextColumn.of([title.casefold() for title in jobs.titles]),
            places=TextColumn.of(jobs.places),
            kinds=TextColumn.of(jobs.kinds),
            salaries=jobs.salaries.astype(np.float64),
            adverts=adverts,
            roles=np.array(list(map(_role, jobs.companies, jobs.titles)), np.int64),
            posted_at=first_seen(jobs, events),
            closes_at=jobs.closes_at.astype(np.float64),
            skill_counts=np.diff(skills.indptr).astype(np.int32),
        )
        newest = columns.open_at(now)
        total = before + len(jobs.ids)
        return cls(
            columns,
            newest,
            advert_keys,
            Vectors.of(terms, newest),
            term_holders,
            Vectors.of(skills, newest),
            skill_holders,
            total,
            config,
        )

    def as_of(self, moment: float) -> "Stock":
        """With only the jobs that were open at an earlier moment to be found."""
        newest = self.columns.open_at(moment)
        newest = newest[self.columns.posted_at[newest] <= moment]
        return replace(self, newest=newest, terms=Vectors.of(self.terms.by_job, newest))


def _skill_vectors(jobs: JobTable, earlier: Ints, total: int) -> tuple[csr_array, Ints]:
    counts = csr_array(jobs.tags + jobs.mentions).astype(np.float32)
    holders = np.bincount(counts.indices, minlength=len(earlier))
    holders[: len(earlier)] += earlier
    counts.data *= idf(holders, total + len(jobs.ids))[counts.indices]
    return unit_rows(counts), holders


def _role(company: str, title: str) -> int:
    if not company:
        return 0
    return crc32(company.casefold().encode()) << TITLE_BITS | crc32(" ".join(sorted(words(title))).encode()) >> 1


def first_seen(jobs: JobTable, events: Events) -> Floats:
    """A job that was imported without its date is at least as old as its first event."""
    rows = places_of(jobs.ids, events.jobs)
    dates = np.append(jobs.posted_at, np.inf)  # the spare place takes the events of unknown jobs
    np.minimum.at(dates, rows, events.at)
    return dates[:-1]


class Catalogue:
    """Safe to read from many threads."""

    def __init__(self, stock: Stock, fresh: JobTable | None = None) -> None:
        self.columns, self.newest = stock.columns, stock.newest
        self.terms, self.skills = LiveVectors(stock.terms), LiveVectors(stock.skills)
        self._built = self._latest = stock
        self._added_ids: Ints = np.empty(0, np.int64)
        self._added_adverts: Ints = np.empty(0, np.int64)
        if fresh is not None and len(fresh.ids):
            self._lay_over(self.read(fresh))
        self._places_with = lru_cache(_CACHED_FILTERS)(self.columns.places.holding)
        self._kinds_with = lru_cache(_CACHED_FILTERS)(self.columns.kinds.holding)

    def __len__(self) -> int:
        return len(self.columns.ids)

    def read(self, jobs: JobTable) -> Stock:
        """Jobs from outside, with their terms weighted as the catalogue's are."""
        return Stock.of(jobs, -np.inf, self._built.config, Events(), self._latest)

    def _lay_over(self, fresh: Stock) -> None:
        built = self._built
        self._latest = fresh
        self._added_ids = fresh.columns.ids[rows_of(built.columns.ids, fresh.columns.ids) < 0]
        self._added_adverts = fresh.advert_keys[rows_of(built.advert_keys, fresh.advert_keys) < 0]
        rows = self.rows_of(fresh.columns.ids)
        self.columns = built.columns.patched(rows, fresh.columns)
        self.columns.adverts[rows] = self.adverts_of(fresh.advert_keys)[fresh.columns.adverts]
        edited = rows[rows < len(built.columns.ids)]
        self.columns.posted_at[edited] = np.minimum(self.columns.posted_at[edited], built.columns.posted_at[edited])
        overlay = Overlay(rows, patched(np.full(len(self), -1, np.int32), rows, np.arange(len(rows))))
        self.terms = LiveVectors(built.terms, (fresh.terms, overlay))
        self.skills = LiveVectors(built.skills, (fresh.skills, overlay))
        # A stable sort of runs that are in order already is a merge.
        listed = np.concatenate([rows[fresh.newest], built.newest[overlay.places[built.newest] < 0]])
        self.newest = listed[np.argsort(-self.columns.posted_at[listed], kind="stable")]

    def rows_of(self, ids: ArrayLike) -> Ints:
        """Each job's row, or -1."""
        return _numbered(self._built.columns.ids, self._added_ids, ids)

    def known_rows(self, ids: ArrayLike) -> Ints:
        rows = self.rows_of(ids)
        return rows[rows >= 0]

    def adverts_of(self, keys: ArrayLike) -> Ints:
        """The number in `Columns.adverts` of each of `JobTable.adverts`, or -1."""
        return _numbered(self._built.advert_keys, self._added_adverts, keys)

    @property
    def advert_count(self) -> int:
        return len(self._built.advert_keys) + len(self._added_adverts)

    def term_rarity(self, terms: Ints) -> Floats:
        return idf(self._latest.term_holders[terms], self._latest.total)

    def skill_rarity(self, skills: Ints) -> Floats:
        """0 for a skill that no job has."""
        holders = self._latest.skill_holders
        counts = np.where(skills < len(holders), holders.take(skills, mode="clip"), 0)
        return idf(counts, self._latest.total) * (counts > 0)

    def passes(self, rows: Ints, filters: Filters) -> Mask:
        columns = self.columns
        passed = columns.salaries[rows] >= filters.salary if filters.salary else np.ones(len(rows), bool)
        if filters.places:
            passed &= self._places_with(filters.places)[columns.places.codes[rows]]
        for needles in filter(None, (filters.categories, filters.types)):
            passed &= self._kinds_with(needles)[columns.kinds.codes[rows]]
        return passed


def _numbered(built: Ints, added: Ints, wanted: ArrayLike) -> Ints:
    """Positions in two ascending arrays that are laid end to end, or -1."""
    places = rows_of(built, wanted)
    if not len(added):
        return places
    later = rows_of(added, wanted)
    return np.where(later >= 0, later + len(built), places)
