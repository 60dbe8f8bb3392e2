"""A user and their request, looked up in the index: what every model is asked."""

from collections import Counter
from collections.abc import Callable, Iterator
from copy import copy
from functools import cached_property
from typing import NamedTuple

import numpy as np

from recommender.engine.arrays import Floats, Ints, Mask, top
from recommender.engine.jobs.data import DismissReason, EventKind, ListRequest, Reason, Tier
from recommender.engine.jobs.index.jobs import JobIndex
from recommender.engine.jobs.user import UserContext
from recommender.engine.ragged import positions_of

# A reason speaks of other users only when this many are behind it (k-anonymity).
MIN_SUPPORT = 3
_DISMISSALS = EventKind.DISMISS, EventKind.UNDISMISS
_FIRST_BATCH, _BATCH_GROWTH = 600, 8


class ScoredRow(NamedTuple):
    """A `Recommendation` that names jobs by their rows in the index."""

    row: int
    score: float
    reason: Reason
    source: str
    reason_job: int | None = None
    search: str = ""
    tier: Tier = Tier.OTHER
    is_relevant: bool = True  # it is in the user's line of work, as far as anything is known of that
    is_deferred: bool = False  # it was moved down for variety


class Query:
    """`history_rows` holds the rows of the jobs of the user's latest events, the latest first,
    with `history_kinds` (VIEW, SAVE or APPLY) and `history_at`. The `dismissed` are apart: they
    count against jobs like them, and so lack those dismissed for their pay, place, level or employer."""

    def __init__(self, index: JobIndex, user: UserContext, request: ListRequest) -> None:
        self.index, self.user, self.request = index, user, request
        self.now = request.now
        self.skills = np.array(sorted(user.skills), np.int64)

        rows, kinds, times = self._latest_jobs()
        liked = kinds != EventKind.DISMISS.value
        self.history_rows, self.history_kinds, self.history_at = rows[liked], kinds[liked], times[liked]
        self.dismissed = rows[~liked]
        if reasons := user.state.reasons:
            for_the_work = [reasons.get(job, DismissReason.KIND) for job in index.columns.ids[self.dismissed].tolist()]
            self.dismissed = self.dismissed[np.array([why == DismissReason.KIND for why in for_the_work], bool)]

        self._rejects: tuple[Callable[[Ints], Mask], ...] = (self.is_hidden,) if user.hidden_companies else ()
        self._closed = index.known_rows(request.closed)
        self._excluded_adverts = np.zeros(index.advert_count, bool)
        excluded = index.known_rows([*user.state.excluded, *request.shown])
        self._excluded_adverts[index.columns.adverts[excluded]] = True

    def _latest_jobs(self) -> tuple[Ints, Ints, Floats]:
        """Each job once: its row, the user's strongest mark on it, and its last time."""
        events, strongest = self.user.events, self.user.state.strongest()
        columns = self.index.rows_of(events.jobs), events.jobs, events.kinds, events.at
        latest: dict[int, tuple[int, int, float]] = {}
        for row, job, kind, at in zip(*(column.tolist() for column in columns), strict=True):
            mark = strongest.get(job, EventKind.VIEW)
            # A dismissal that was undone leaves no trace.
            if row >= 0 and (kind not in _DISMISSALS or mark == EventKind.DISMISS):
                latest.pop(row, None)
                latest[row] = row, mark, at
        rows, marks, times = np.array(list(latest.values()), float).reshape(-1, 3)[::-1].T
        return rows.astype(np.intp), marks.astype(np.intp), times

    @property
    def history_adverts(self) -> Ints:
        return self.index.columns.adverts[self.history_rows]

    @property
    def has_evidence(self) -> bool:
        """Whether anything shows what work the user is after."""
        user = self.user
        return bool(user.titles or user.skills or user.searches.texts or len(self.history_rows))

    @cached_property
    def companies_of_interest(self) -> set[int]:
        """Those that they filter by, saved or applied to, or whose jobs they opened more than once."""
        companies = self.index.columns.companies[self.history_rows]
        counts = Counter([*companies.tolist(), *companies[self.history_kinds != EventKind.VIEW.value].tolist()])
        return {company for company, count in counts.items() if count > 1}.union(self.request.filters.companies)

    def recent_jobs(self, kind: EventKind, days: float) -> Ints:
        """The distinct ids of the jobs that the user did that with."""
        events = self.user.events
        return np.unique(events.jobs[events.recent(kind, self.now, days)])

    def excluding(self, adverts: Ints) -> "Query":
        stricter = copy(self)
        stricter._excluded_adverts = self._excluded_adverts.copy()
        stricter._excluded_adverts[adverts] = True
        return stricter

    def without(self, *rejects: Callable[[Ints], Mask]) -> "Query":
        """Each function says which of some rows are not to be allowed."""
        stricter = copy(self)
        stricter._rejects += rejects
        return stricter

    def is_hidden(self, rows: Ints) -> Mask:
        return np.isin(self.index.columns.companies.take(rows), self.user.hidden_companies)

    def allows(self, rows: Ints) -> Mask:
        """Which rows are eligible. Each source asks, so a narrow filter fills a list."""
        columns = self.index.columns
        allowed = columns.ends_at.take(rows) > self.now
        allowed &= ~self._excluded_adverts.take(columns.adverts.take(rows))
        if len(self._closed):
            allowed &= positions_of(self._closed, rows) < 0
        if any(self.request.filters):
            allowed &= self.index.passes(rows, self.request.filters)
        if self._rejects:
            positions = allowed.nonzero()[0]
            allowed[positions] = False
            for reject in self._rejects:
                positions = positions[~reject(rows.take(positions))]
            allowed[positions] = True
        return allowed

    def allowed_among(self, rows: Ints) -> Iterator[Ints]:
        """The eligible rows, in their order, in batches."""
        return (rows[batch][self.allows(rows[batch])] for batch in _batches(len(rows)))

    def first_allowed(self, rows: Ints, count: int) -> Ints:
        found = np.empty(0, np.intp)
        for batch in self.allowed_among(rows):
            found = np.concatenate([found, batch])
            if len(found) >= count:
                break
        return found[:count]

    def best_among(self, rows: Ints, scores: Floats) -> Iterator[Ints]:
        """Positions of the eligible rows that score above 0, best first, in batches."""
        kept = (self.allows(rows) & (scores > 0)).nonzero()[0]
        scores = scores[kept]
        return (kept[top(scores, batch.stop)[batch]] for batch in _batches(len(kept)))


def _batches(count: int) -> Iterator[slice]:
    """Growing slices that cover `count` items. Most lists read only the first."""
    start, stop = 0, _FIRST_BATCH
    while start < count:
        yield slice(start, stop)
        start, stop = stop, stop * _BATCH_GROWTH
