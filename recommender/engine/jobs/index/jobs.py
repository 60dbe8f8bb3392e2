"""The job index: the build's segment, with an overlay of the jobs changed since.

A job's row is its position in the build. An edited job keeps its row, and so its
interactions; a new one gets a row past the end.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from recommender.engine.arrays import Floats, Ints, Mask, sorted_positions
from recommender.engine.jobs.data import Events, Filters, JobTable, Nearby
from recommender.engine.jobs.index.columns import TITLE_BITS, Columns, TextColumn, patched
from recommender.engine.jobs.index.copies import NearCopies
from recommender.engine.jobs.index.terms import TERMS, TermsConfig, vectorise
from recommender.engine.jobs.index.vectors import EMPTY, OverlaidVectors, QueryVector, VectorPatch, Vectors
from recommender.engine.ragged import gather, positions_of
from recommender.engine.tfidf import idf, unit_rows
from text.hashing import hash_term
from text.tokens import words

_CACHED_FILTERS = 256


@dataclass(frozen=True)
class Segment:
    """Some jobs, indexed together."""

    columns: Columns
    newest: Ints  # the rows of the open jobs
    advert_keys: Ints  # ascending: what `Columns.adverts` number
    terms: Vectors
    document_frequencies: Ints
    skills: Vectors  # TF-IDF over the skills that each job tags or names, by skill id
    skill_frequencies: Ints
    documents: int  # how many jobs the frequencies were counted among
    config: TermsConfig
    near_copies: NearCopies

    @classmethod
    def of(
        cls, jobs: JobTable, now: float, config: TermsConfig, events: Events, earlier: "Segment | None" = None
    ) -> "Segment":
        """IDF is counted over these jobs and the `earlier` ones together."""
        documents = len(jobs.ids) + (earlier.documents if earlier else 0)
        document_frequencies = earlier.document_frequencies if earlier else np.zeros(TERMS, np.int32)
        skill_frequencies = earlier.skill_frequencies if earlier else np.zeros(1, int)
        terms, document_frequencies = vectorise(jobs, config, document_frequencies, documents)
        skills, skill_frequencies = _skill_vectors(jobs, skill_frequencies, documents)
        advert_keys, adverts = np.unique(jobs.adverts, return_inverse=True)
        near_copies, copies = NearCopies.of(jobs, earlier.near_copies if earlier else None)
        columns = Columns(
            ids=jobs.ids.astype(np.int64),
            titles=TextColumn.of([title.casefold() for title in jobs.titles]),
            places=TextColumn.of(jobs.places),
            areas=TextColumn.of(jobs.areas),
            points=jobs.points,
            has_point=np.count_nonzero(jobs.points, axis=1) > 0,
            kind_keys=TextColumn.of(jobs.kind_keys),
            companies=jobs.company_codes,
            levels=jobs.levels,
            level_is_guess=jobs.level_is_guess,
            workplaces=jobs.workplaces,
            salaries=jobs.salaries.astype(np.float64),
            lowest_salaries=jobs.lowest_salaries,
            adverts=adverts,
            copies=copies,
            company_titles=np.array(list(map(_company_title, jobs.companies, jobs.titles)), np.int64),
            posted_at=first_seen(jobs, events),
            stated_posted_at=jobs.posted_at.round(3),
            ends_at=jobs.ends_at.astype(np.float64),
            skill_counts=np.diff(skills.indptr).astype(np.int32),
        )
        newest = columns.open_at(now)
        terms, skills = Vectors.of(terms, newest), Vectors.of(skills, newest)
        return cls(
            columns,
            newest,
            advert_keys,
            terms,
            document_frequencies,
            skills,
            skill_frequencies,
            documents,
            config,
            near_copies,
        )

    def as_of(self, moment: float) -> "Segment":
        """With only the jobs that were open at an earlier moment to be found."""
        newest = self.columns.open_at(moment)
        newest = newest[self.columns.posted_at[newest] <= moment]
        return replace(self, newest=newest, terms=Vectors.of(self.terms.by_job, newest))


def _skill_vectors(jobs: JobTable, earlier: Ints, documents: int) -> tuple[csr_array, Ints]:
    counts = csr_array(jobs.tags + jobs.mentions).astype(np.float32)
    frequencies = np.bincount(counts.indices, minlength=len(earlier))
    frequencies[: len(earlier)] += earlier
    counts.data *= idf(frequencies, documents)[counts.indices]
    return unit_rows(counts), frequencies


def _company_title(company: str, title: str) -> int:
    if not company:
        return 0
    title_hash = hash_term(" ".join(sorted(words(title)))) >> 1
    return hash_term(company.casefold()) << TITLE_BITS | title_hash


def first_seen(jobs: JobTable, events: Events) -> Floats:
    """A job that was imported without its date is at least as old as its first event."""
    dates = np.append(jobs.posted_at, np.inf)  # the spare place is for unknown jobs
    np.minimum.at(dates, positions_of(jobs.ids, events.jobs), events.at)
    return dates[:-1]


class JobIndex:
    """Safe to read from many threads."""

    def __init__(self, built: Segment, fresh: JobTable | None = None) -> None:
        self.columns, self.newest = built.columns, built.newest
        self.terms = OverlaidVectors(built.terms)
        self.skills = OverlaidVectors(built.skills)
        self._built = self._latest = built
        self._added_ids: Ints = np.empty(0, np.int64)
        self._added_adverts: Ints = np.empty(0, np.int64)
        if fresh is not None and len(fresh.ids):
            self._overlay(self._segment_of(fresh))
        self.advert_count = len(built.advert_keys) + len(self._added_adverts)
        self._places_with = lru_cache(_CACHED_FILTERS)(self.columns.places.containing)
        self._areas_with = lru_cache(_CACHED_FILTERS)(self.columns.areas.containing)
        self._titles_with = lru_cache(_CACHED_FILTERS)(self.columns.titles.containing)
        self._kinds_with = lru_cache(_CACHED_FILTERS)(self.columns.kind_keys.containing)

    def _segment_of(self, jobs: JobTable) -> Segment:
        return Segment.of(jobs, -np.inf, self._built.config, Events(), self._latest)

    def _overlay(self, fresh: Segment) -> None:
        built, ids, keys = self._built, fresh.columns.ids, fresh.advert_keys
        self._latest = fresh
        self._added_ids = ids[sorted_positions(built.columns.ids, ids) < 0]
        self._added_adverts = keys[sorted_positions(built.advert_keys, keys) < 0]
        rows = self.rows_of(ids)
        pairs = zip(vars(built.columns).values(), vars(fresh.columns).values(), strict=True)
        self.columns = Columns(*(patched(old, rows, new) for old, new in pairs))
        self.columns.adverts[rows] = self._adverts_of(keys)[fresh.columns.adverts]
        posted_at, edited = self.columns.posted_at, rows[rows < len(built.columns.ids)]
        posted_at[edited] = np.minimum(posted_at[edited], built.columns.posted_at[edited])
        positions = patched(np.full(len(posted_at), -1, np.int32), rows, np.arange(len(rows)))
        self.terms = OverlaidVectors(built.terms, VectorPatch(fresh.terms, rows, positions))
        self.skills = OverlaidVectors(built.skills, VectorPatch(fresh.skills, rows, positions))
        # A stable sort of runs that are in order already is a merge.
        unchanged = built.newest[positions[built.newest] < 0]
        listed = np.concatenate([rows[fresh.newest], unchanged])
        self.newest = listed[np.argsort(-posted_at[listed], kind="stable")]

    def newest_among(self, found: Mask) -> Ints:
        """The rows of `newest` that are among those found, in its order."""
        rows = found.nonzero()[0]
        if len(rows) > len(found) // 8:
            return self.newest[found.take(self.newest)]
        places = np.sort(self._places_in_newest.take(rows))
        return self.newest.take(places[places.searchsorted(0) :])

    @cached_property
    def _places_in_newest(self) -> Ints:
        return positions_of(self.newest, np.arange(len(self.columns.ids)))

    def rows_of(self, ids: ArrayLike) -> Ints:
        """Each job's row, or -1."""
        return _positions(self._built.columns.ids, self._added_ids, ids)

    def known_rows(self, ids: ArrayLike) -> Ints:
        rows = self.rows_of(ids)
        return rows[rows >= 0]

    def _adverts_of(self, keys: ArrayLike) -> Ints:
        """The number in `Columns.adverts` of each of `JobTable.adverts`, or -1."""
        return _positions(self._built.advert_keys, self._added_adverts, keys)

    def look_up(self, job: int | JobTable) -> tuple[Ints, QueryVector, Ints]:
        """The row (if any), vector and adverts of a job, or of the one row of a table."""
        if isinstance(job, JobTable):
            rows, adverts = self.known_rows(job.ids), self._adverts_of(job.adverts)
            terms = gather(self._segment_of(job).terms.by_job, np.zeros(1, np.intp))
            adverts = np.append(adverts[adverts >= 0], self.columns.adverts[rows])
        else:
            rows = self.known_rows([job])
            terms, adverts = self.terms.of(rows), self.columns.adverts[rows]
        return rows, QueryVector(terms.columns, terms.values), adverts

    def text_vector(self, phrases: Sequence[Ints], weights: Floats) -> QueryVector:
        """The terms of some phrases, weighted by IDF and by their phrase's weight."""
        if not phrases:
            return EMPTY
        terms = np.concatenate(phrases)
        idfs = idf(self._latest.document_frequencies[terms], self._latest.documents)
        return QueryVector.of(terms, idfs * weights.repeat(list(map(len, phrases))))

    def skill_idf(self, skills: Ints) -> Floats:
        """0 for a skill that no job has."""
        known = self._latest.skill_frequencies
        frequencies = np.where(skills < len(known), known.take(skills, mode="clip"), 0)
        return idf(frequencies, self._latest.documents) * (frequencies > 0)

    def title_holds(self, rows: Ints, needles: tuple[str, ...]) -> Mask:
        """Whether each row's title has one of those lower-case texts."""
        return self._titles_with(needles)[self.columns.titles.codes[rows]]

    def passes(self, rows: Ints, filters: Filters) -> Mask:
        columns = self.columns
        passed = np.ones(len(rows), bool)
        if filters.salary:
            passed &= columns.salaries[rows] >= filters.salary
        if filters.places:
            passed &= self._places_with(filters.places)[columns.places.codes[rows]]
        for needles in filter(None, (filters.categories, filters.types)):
            passed &= self._kinds_with(needles)[columns.kind_keys.codes[rows]]
        if filters.workplaces:
            passed &= np.isin(columns.workplaces[rows], filters.workplaces)
        if filters.levels:
            passed &= np.isin(columns.levels[rows], filters.levels)
        if filters.companies:
            passed &= np.isin(columns.companies[rows], filters.companies)
        if filters.posted_after:
            passed &= columns.stated_posted_at[rows] >= filters.posted_after
        if filters.near:
            passed &= self._is_near(rows, filters.near)
        return passed

    def _is_near(self, rows: Ints, near: Nearby) -> Mask:
        columns, places = self.columns, self.columns.places.codes[rows]
        found = self._areas_with(near.areas)[columns.areas.codes[rows]]
        found |= self._places_with(near.unknown)[places]
        found |= self._places_with(near.words)[places] & ~columns.has_point[rows]
        for point in near.points:
            found |= columns.distances(rows, point)[0] <= near.reach
        return found


def _positions(built: Ints, added: Ints, keys: ArrayLike) -> Ints:
    """Positions in two ascending arrays that are laid end to end, or -1."""
    positions = sorted_positions(built, keys)
    if not len(added):
        return positions
    later = sorted_positions(added, keys)
    return np.where(later >= 0, later + len(built), positions)
