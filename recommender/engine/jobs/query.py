"""One request as every model sees it, and the one interface that the models share."""

from collections.abc import Iterator
from copy import copy
from typing import Any, NamedTuple, Protocol

import numpy as np

from recommender.engine.arrays import Floats, Ints, Mask
from recommender.engine.jobs.catalogue import Catalogue
from recommender.engine.jobs.data import Filters, ListRequest, Why
from recommender.engine.jobs.history import History
from recommender.engine.jobs.user import UserContext
from recommender.engine.ragged import batches, best_first, places_of

# A reason speaks of other people only when this many are behind it, so that it gives none of them away.
CROWD = 3


class Choice(NamedTuple):
    """A `Pick` that names jobs by their rows."""

    row: int
    score: float
    why: Why
    source: str
    like: int | None = None
    query: str = ""


class Query:
    def __init__(self, catalogue: Catalogue, person: UserContext, request: ListRequest) -> None:
        self.catalogue, self.person, self.request, self.now = catalogue, person, request, request.now
        self.history = History.of(person, catalogue)
        self.skills = np.array(sorted(person.skills), np.int64)
        self.barred_adverts = np.zeros(catalogue.advert_count, bool)
        barred = catalogue.known_rows([*person.state.excluded, *request.barred])
        self.barred_adverts[catalogue.columns.adverts[barred]] = True
        self._is_filtered = request.filters != Filters()
        self._gone = catalogue.known_rows(request.gone)

    def unopened(self) -> "Query":
        """This query, with the adverts that the person has opened barred as well."""
        stricter = copy(self)
        stricter.barred_adverts = self.barred_adverts.copy()
        stricter.barred_adverts[self.catalogue.columns.adverts[self.history.rows]] = True
        return stricter

    def allows(self, rows: Ints) -> Mask:
        """Which of the rows may be listed."""
        columns = self.catalogue.columns
        allowed = (columns.closes_at.take(rows) > self.now) & ~self.barred_adverts.take(columns.adverts.take(rows))
        if len(self._gone):
            allowed &= places_of(self._gone, rows) < 0
        if self._is_filtered:
            allowed &= self.catalogue.passes(rows, self.request.filters)
        return allowed

    def allowed_among(self, rows: Ints) -> Iterator[Ints]:
        """The rows that may be listed, in their order, in batches."""
        return (rows[batch][self.allows(rows[batch])] for batch in batches(len(rows)))

    def best_among(self, rows: Ints, scores: Floats) -> Iterator[Ints]:
        """The positions of the rows that may be listed and score above 0, best first, in batches."""
        kept = (self.allows(rows) & (scores > 0)).nonzero()[0]
        return (kept[batch] for batch in best_first(scores[kept]))


class Model(Protocol):
    def rank(self, query: Query, config: Any, /) -> Iterator[Choice]:
        """The jobs that the query allows and the method supports, best first, worked out as they are read."""
        ...
