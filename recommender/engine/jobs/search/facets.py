"""How many adverts each value of each filter would leave.

A facet is counted under all the filters but its own, so its other values stay on offer.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from recommender.engine.arrays import Floats, Ints, top
from recommender.engine.jobs.data import DAY, Filters, Level, Nearby, Workplace
from recommender.engine.jobs.index.jobs import JobIndex
from recommender.engine.jobs.search.index import Captions
from recommender.engine.jobs.search.names import Names
from recommender.engine.ragged import columns_of, first_of_each, indicator, positions_of, sum_by_key

MAX_VALUES = 20  # of places and of companies
MAX_KINDS = 50  # of categories and of types
POSTED_DAYS = (1, 7, 30)
_NONE = Filters()


class Counts(NamedTuple):
    """Names with their counts, commonest first, or in their own order."""

    location: list[tuple[str, int]]
    company: list[tuple[str, int]]
    category: list[tuple[str, int]]
    employment_type: list[tuple[str, int]]
    workplace: list[tuple[str, int]]
    level: list[tuple[str, int]]
    salary: list[tuple[float, int]]  # the least for a year
    posted: list[tuple[float, int]]  # the earliest moment
    reach: list[tuple[float, int]]  # from the places of `Filters.near`


class Steps(NamedTuple):
    """The values at which the filters on amounts are counted."""

    salaries: Sequence[float]
    reaches: Sequence[float]


class Kinds(NamedTuple):
    """The categories and employment types."""

    keys: list[str]  # "c=law", "t=full time"
    names: list[str]
    by_code: csr_array  # (distinct `Columns.kind_keys`, keys)


class Facets:
    def __init__(self, index: JobIndex, captions: Captions) -> None:
        self._index, self._columns, self._captions = index, index.columns, captions

    @cached_property
    def kinds(self) -> Kinds:
        column, open_rows = self._columns.kind_keys, self._index.newest
        rows = open_rows.take(first_of_each(column.codes.take(open_rows)))
        known: dict[str, tuple[int, str]] = {}
        cells = []
        for row, keys, names in zip(rows.tolist(), column.at(rows), self._captions.kinds.at(rows), strict=True):
            for key, name in zip(filter(None, keys.split("|")), names.split("\t"), strict=False):
                cells.append((column.codes.item(row), known.setdefault(key, (len(known), name))[0]))
        codes, numbers = np.array(cells, np.intp).reshape(-1, 2).T
        by_code = indicator(codes, numbers, (len(column.starts) - 1, len(known)))
        return Kinds(list(known), [name for _, name in known.values()], by_code)

    @cached_property
    def salary_quantiles(self) -> list[float]:
        """Of the open jobs that state their pay."""
        salaries = self._columns.salaries.take(self._index.newest)
        return np.quantile(salaries[salaries > 0], [0.2, 0.4, 0.6, 0.8, 0.95]).tolist() if salaries.any() else []

    def counts(self, rows: Ints, filters: Filters, now: float, steps: Steps) -> Counts:
        """Among those open rows."""
        columns = self._columns
        given = {name: value for name, value in filters._asdict().items() if value}
        passes = {name: self._index.passes(rows, _NONE._replace(**{name: value})) for name, value in given.items()}

        def passing(but: str) -> _Adverts:
            masks = [mask for name, mask in passes.items() if name != but]
            return _Adverts(rows[np.logical_and.reduce(masks)] if masks else rows, columns.adverts)

        under_all = passing("")

        def among(name: str) -> _Adverts:
            return passing(name) if name in given else under_all

        moments = [(now - days * DAY) // 60 * 60 for days in POSTED_DAYS]
        kinds = self._kind_counts(among("categories"))
        types = kinds if given.keys().isdisjoint(("categories", "types")) else self._kind_counts(among("types"))
        return Counts(
            self._places(among("places").firsts),
            _commonest(self._captions.companies, among("companies").firsts),
            self._named(kinds, "c="),
            self._named(types, "t="),
            among("workplaces").by_choice(columns.workplaces, Workplace),
            among("levels").by_choice(columns.levels, Level),
            among("salary").reaching(columns.salaries, steps.salaries),
            among("posted_after").reaching(columns.stated_posted_at, moments),
            self._within(among("near"), filters.near, steps.reaches) if filters.near else [],
        )

    def _within(self, adverts: "_Adverts", near: Nearby, reaches: Sequence[float]) -> list[tuple[float, int]]:
        if not near.points:
            return []
        rows, closeness = adverts.rows, np.zeros(len(self._columns.ids))
        closeness[rows] = -self._columns.distances(rows, near.points).min(axis=0)
        # A job in the town itself, or one that is everywhere, is within any distance.
        closeness[rows[self._index.passes(rows, Filters(near=near._replace(points=())))]] = 0
        return [(-step, count) for step, count in adverts.reaching(closeness, [-reach for reach in reaches])]

    def _places(self, rows: Ints) -> list[tuple[str, int]]:
        """As the filter has it, "Leeds" counts "Leeds, UK" too."""
        names, places = self._captions.locations, self._columns.places
        commonest = [code for code, _ in _commonest_codes(names, rows) if names.spellings.text(code)]
        counts = np.bincount(places.codes.take(rows), minlength=len(places.starts) - 1)
        pairs = ((names.spellings.text(code), counts[self._place_codes(code)].sum().item()) for code in commonest)
        return sorted((pair for pair in pairs if pair[1]), key=lambda pair: -pair[1])[:MAX_VALUES]

    @cached_property
    def _place_codes(self) -> Callable[[int], Ints]:
        """For a location's code, those of the `Columns.places` that hold it."""
        names, places = self._captions.locations, self._columns.places

        def holding(code: int) -> Ints:
            rows = (names.keys.codes == code).nonzero()[0][:1]
            return places.containing(places.at(rows)).nonzero()[0]

        return lru_cache(5_000)(holding)

    def _kind_counts(self, adverts: "_Adverts") -> Floats:
        by_code, codes = self.kinds.by_code, self._columns.kind_keys.codes
        counts = np.bincount(codes.take(adverts.firsts), minlength=by_code.shape[0]) @ by_code
        for first, others in adverts.differing(codes):
            extra = set(columns_of(by_code, np.array(others))) - set(columns_of(by_code, np.array([first])))
            counts[list(extra)] += 1
        return counts

    def _named(self, counts: Floats, prefix: str) -> list[tuple[str, int]]:
        keys, names, _ = self.kinds
        found = (
            number for number in top(counts, int(np.count_nonzero(counts))).tolist() if keys[number].startswith(prefix)
        )
        return [(names[number], int(counts[number])) for number in islice(found, MAX_KINDS)]


def _commonest_codes(names: Names, rows: Ints) -> Iterable[tuple[int, int]]:
    """With their counts. One more than a facet shows, as one may be the empty name."""
    codes, counts = sum_by_key(names.keys.codes.take(rows), np.ones(len(rows)))
    best = top(counts, MAX_VALUES + 1)
    return zip(codes.take(best).tolist(), counts.take(best).astype(int).tolist(), strict=True)


def _commonest(names: Names, rows: Ints) -> list[tuple[str, int]]:
    pairs = ((names.spellings.text(code), count) for code, count in _commonest_codes(names, rows))
    return [pair for pair in pairs if pair[0]][:MAX_VALUES]


class _Adverts:
    """Rows, counted as adverts. An advert counts for each value that any of its posts has."""

    def __init__(self, rows: Ints, adverts: Ints) -> None:
        self.rows, keys = rows, adverts.take(rows)
        positions = first_of_each(keys)
        self.firsts, self._reposts = rows.take(positions), np.delete(rows, positions)
        self._originals = positions_of(keys.take(positions), adverts.take(self._reposts))  # among the firsts

    def differing(self, codes: Ints) -> Iterable[tuple[int, list[int]]]:
        """For each advert whose posts differ in that column: its first post's code, and the other codes."""
        own, original = codes.take(self._reposts), codes.take(self.firsts.take(self._originals))
        differs, others = own != original, defaultdict(list)
        for position, code in zip(self._originals[differs].tolist(), own[differs].tolist(), strict=True):
            others[position].append(code)
        return ((codes.item(self.firsts[position]), rest) for position, rest in others.items())

    def by_choice(self, codes: Ints, choices: type[Level | Workplace]) -> list[tuple[str, int]]:
        counts = np.bincount(codes.take(self.firsts) + 1, minlength=len(choices) + 1).tolist()  # from UNKNOWN
        for _, others in self.differing(codes):
            for code in set(others):
                counts[code + 1] += 1
        return [(choice.name.lower(), counts[choice + 1]) for choice in choices if counts[choice + 1]]

    def reaching(self, values: Floats, steps: Sequence[float]) -> list[tuple[float, int]]:
        highest = values.take(self.firsts)
        np.maximum.at(highest, self._originals, values.take(self._reposts))
        pairs = ((step, int(np.count_nonzero(highest >= step))) for step in steps)
        return [pair for pair in pairs if pair[1]]
