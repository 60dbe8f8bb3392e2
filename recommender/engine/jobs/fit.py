"""What each job misses of what a user has asked for, or has turned down. Nothing here is learned."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Floats, Ints, Mask
from recommender.engine.config import setting
from recommender.engine.jobs.data import UNKNOWN, DismissReason, Filters, Level, Miss, Nearby, Workplace
from recommender.engine.jobs.index.terms import Field, terms_of
from recommender.engine.jobs.index.vectors import QueryVector
from recommender.engine.jobs.query import Query
from recommender.engine.jobs.retrieval.titles import TitleSource
from recommender.engine.tfidf import HASH_BITS

Test = Callable[[Ints], Mask]
_MAX_KINDS = 50
_DISMISSED_PER_KEPT = 3
_SAME_PLACE_KM = 2.0
_TIE = 0.01  # between cosines: a dismissal of the very title that is wanted prevails
_ANY_TYPE = Filters(types=("|t=",))
_FULL_TIME, _PART_TIME = "|t=full time|", "|t=part time|"
_HOURS_IN_TITLES = {
    _FULL_TIME: ("full time", "full-time", "fulltime"),
    _PART_TIME: ("part time", "part-time", "parttime"),
}
_CONTRACT_TYPES = Filters(types=("|t=permanent|", "|t=contract|", "|t=fixed term|", "|t=temporary|"))


@dataclass(frozen=True)
class DismissalsConfig:
    kind: float = setting(0.45, "How like a dismissed title another is of its kind.", low=0.05, high=1, refit=False)
    pattern: int = setting(
        4, "After so many dismissals of one company or high level, its jobs come last.", low=1, high=1000, refit=False
    )


class Fit:
    """`asked` holds every `Miss` that a job could have for this user."""

    def __init__(self, query: Query, titles: TitleSource, config: DismissalsConfig) -> None:
        self._query, self._titles, self._config = query, titles, config
        self._index, self._columns = query.index, query.index.columns
        self._tests: dict[Miss, Test] = {}  # which rows have that miss
        self._add_preferences(query.user.preferences)
        if query.user.state.reasons:
            self._add_reasons()
        if len(query.dismissed) >= config.pattern:
            self._add_patterns()
        self.asked = Miss(sum(self._tests))

    def misses(self, rows: Ints) -> Ints:
        """Each row's `Miss` flags."""
        flags = np.zeros(len(rows), np.int64)
        for miss, test in self._tests.items():
            flags[test(rows)] |= miss.value
        return flags

    def shortfalls(self, rows: Ints) -> Floats:
        """How many misses each row has. Another title adds a half, and so does a kind of work that is not stated."""
        misses = self.misses(rows)
        counts = np.bitwise_count(misses) + (misses & Miss.TITLE.value > 0) / 2
        if Miss.TYPE in self.asked:
            counts += ~self._index.passes(rows, _ANY_TYPE) / 2
        return counts

    def without(self, misses: Miss) -> Query:
        """The query, for only the jobs that have none of those misses."""
        return self._query.without(*(test for miss, test in self._tests.items() if miss in misses))

    def _add_preferences(self, wanted: Filters) -> None:
        passes, columns = self._index.passes, self._columns
        if self._titles.texts:
            self._tests[Miss.TITLE] = lambda rows: ~self._titles.matches.take(rows)
        if wanted.types:
            self._tests[Miss.TYPE] = lambda rows: passes(rows, _ANY_TYPE) & ~self._is_of_types(rows, wanted.types)
        if wanted.salary:
            self._tests[Miss.PAY] = self._pays_under(wanted.salary)
        if wanted.levels:
            self._tests[Miss.LEVEL] = self._has_other(columns.levels, wanted.levels)
        if wanted.workplaces:
            self._tests[Miss.WORKPLACE] = self._has_other(columns.workplaces, wanted.workplaces)
        if wanted.near:
            near = Filters(near=wanted.near)
            self._tests[Miss.PLACE] = lambda rows: ~(passes(rows, near) | self._is_anywhere(rows))

    def _add_reasons(self) -> None:
        if len(rows := self._dismissed_for(DismissReason.KIND)):
            self._tests[Miss.DISMISSED_KIND] = self._of_kinds(rows[-_MAX_KINDS:]).take
        if pay := self._columns.salaries[self._dismissed_for(DismissReason.PAY)].max(initial=0):
            self._tests[Miss.DISMISSED_PAY] = self._pays_under(np.nextafter(pay, np.inf))
        # Where it is a level that they asked for, it was the job's that Kindred got wrong.
        levels = set(self._columns.levels[self._dismissed_for(DismissReason.LEVEL)].tolist())
        if levels := levels - {UNKNOWN, *self._query.user.preferences.levels}:
            self._tests[Miss.DISMISSED_LEVEL] = self._has_one_of(self._columns.levels, levels)
        rows = self._dismissed_for(DismissReason.PLACE)
        if len(rows := rows[~self._is_anywhere(rows)]):
            self._tests[Miss.DISMISSED_PLACE] = self._in_places_of(rows)

    def _add_patterns(self) -> None:
        """What plain dismissals have in common, though the user has not said so."""
        query, columns = self._query, self._columns
        # Below senior, a level is that of most jobs in any line of work, and so tells nothing.
        ranks = np.minimum(columns.levels[query.dismissed], Level.MANAGER)
        kept_ranks = np.minimum(columns.levels[query.history_rows], Level.MANAGER)
        levels = self._often(ranks, kept_ranks) & {Level.SENIOR, Level.MANAGER}
        if Level.MANAGER in levels:
            levels.add(Level.EXECUTIVE)
        if levels and not (query.user.preferences.levels or self._titles.texts):
            self._tests[Miss.OFTEN_DISMISSED_LEVEL] = self._has_one_of(columns.levels, levels)
        companies = self._often(columns.companies[query.dismissed], columns.companies[query.history_rows])
        if companies := companies - {0}:
            self._tests[Miss.OFTEN_DISMISSED_COMPANY] = self._has_one_of(columns.companies, companies)

    def _often(self, dismissed: Ints, kept: Ints) -> set[int]:
        counts, kept_counts = Counter(dismissed.tolist()), Counter(kept.tolist())
        least = self._config.pattern
        return {
            value for value, count in counts.items() if count >= max(least, _DISMISSED_PER_KEPT * kept_counts[value])
        }

    def _dismissed_for(self, reason: DismissReason) -> Ints:
        reasons = self._query.user.state.reasons
        return self._index.known_rows([job for job, given in reasons.items() if given == reason])

    @staticmethod
    def _has_one_of(column: Ints, values: Collection[int]) -> Test:
        return lambda rows: np.isin(column.take(rows), list(values))

    @staticmethod
    def _has_other(column: Ints, values: Collection[int]) -> Test:
        """For a column of small codes. A job whose code is not known yet has no other."""
        is_other = np.ones(len(Level) + len(Workplace), bool)
        is_other[[UNKNOWN, *values]] = False
        return lambda rows: is_other.take(column.take(rows))

    def _is_of_types(self, rows: Ints, types: tuple[str, ...]) -> Mask:
        """A title may state the hours. A job that states only its type of contract is taken to be full time."""
        passes, title_holds = self._index.passes, self._index.title_holds
        found = passes(rows, Filters(types=types))
        for hours in _HOURS_IN_TITLES.keys() & types:
            found |= title_holds(rows, _HOURS_IN_TITLES[hours])
        if _FULL_TIME in types:
            is_part_time = passes(rows, Filters(types=(_PART_TIME,))) | title_holds(rows, _HOURS_IN_TITLES[_PART_TIME])
            found |= passes(rows, _CONTRACT_TYPES) & ~is_part_time
        return found

    def _is_anywhere(self, rows: Ints) -> Mask:
        """Remote, or of no stated place."""
        return self._columns.states_no_place(rows) | (self._columns.workplaces.take(rows) == Workplace.REMOTE.value)

    def _in_places_of(self, dismissed: Ints) -> Test:
        columns = self._columns
        located = dismissed[columns.has_point[dismissed]]
        points = tuple(map(tuple, np.unique(columns.points[located], axis=0).tolist()))
        names = tuple(sorted({name for name in columns.places.at(dismissed) if name.strip()}))
        there = Filters(near=Nearby(points, _SAME_PLACE_KM, words=names))
        return lambda rows: self._index.passes(rows, there) & ~self._is_anywhere(rows)

    def _pays_under(self, least: float) -> Test:
        def test(rows: Ints) -> Mask:
            salaries = self._columns.salaries.take(rows)
            return (salaries > 0) & (salaries < least)

        return test

    def _of_kinds(self, dismissed: Ints) -> Mask:
        """For every row, whether its title is like a dismissed one, and no less so than like a wanted one."""
        entries = self._index.terms.of(dismissed)
        entries = entries.where(entries.columns >> HASH_BITS == Field.TITLE)
        titles = (entries.where(entries.owners == position) for position in range(len(dismissed)))
        to_dismissed = self._best_cosines(QueryVector(title.columns, title.values) for title in titles)
        phrases = (terms_of(Field.TITLE, title) for title in self._query.user.titles)
        to_wanted = self._best_cosines(self._index.text_vector([terms], np.ones(1)) for terms in phrases if len(terms))
        return to_dismissed >= np.maximum(self._config.kind, to_wanted - _TIE)

    def _best_cosines(self, titles: Iterable[QueryVector]) -> Floats:
        """For every row, its title's cosine to the nearest of those."""
        cosines = np.zeros(len(self._columns.ids))
        for title in titles:
            rows, products = self._index.terms.dot(title.terms, title.weights)
            cosines[rows] = np.maximum(cosines[rows], products)
        return cosines
