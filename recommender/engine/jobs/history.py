"""What a person's latest events say about each job that they touched."""

from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.engine.config import setting
from recommender.engine.jobs.catalogue import Catalogue
from recommender.engine.jobs.data import Events, Kind

# What each event makes of a person's standing with a job. Any other pair leaves it as it is.
_AFTER: dict[tuple[int | None, int], Kind | None] = {
    **{(was, Kind.DISMISS): Kind.DISMISS for was in (None, Kind.VIEW, Kind.SAVE)},
    **{(was, Kind.SAVE): Kind.SAVE for was in (None, Kind.VIEW)},
    **{(was, kind): Kind.APPLY for was in (None, *Kind) for kind in (Kind.APPLY, Kind.HIRE)},
    (None, Kind.VIEW): Kind.VIEW,
    (Kind.SAVE, Kind.UNSAVE): Kind.VIEW,
    (Kind.DISMISS, Kind.UNDISMISS): None,
}


@dataclass(frozen=True)
class HistoryConfig:
    days: int = setting(730, "How far back a build reads events. More slows a build.", low=1, high=3650)
    latest: int = setting(100, "How many of a person's latest events shape their list.", low=1, high=1000)


@dataclass(frozen=True)
class History:
    """The jobs that a person showed interest in, the latest first, and those that they dismissed."""

    rows: Ints
    kinds: Ints  # VIEW, SAVE or APPLY: the strongest that stands
    at: Floats
    dismissed: Ints

    @classmethod
    def of(cls, events: Events, catalogue: Catalogue) -> "History":
        standing: dict[int, tuple[Kind | None, float]] = {}
        rows = catalogue.rows_of(events.jobs)
        for row, kind, at in zip(rows.tolist(), events.kinds.tolist(), events.at.tolist(), strict=True):
            was, _ = standing.pop(row, (None, at))
            standing[row] = _AFTER.get((was, kind), was), at
        kept = [(row, kind, at) for row, (kind, at) in reversed(standing.items()) if row >= 0 and kind is not None]
        table = np.array(kept, np.float64).reshape(-1, 3)
        rows, kinds = table[:, 0].astype(np.intp), table[:, 1].astype(np.intp)
        liked = kinds != Kind.DISMISS
        return cls(rows[liked], kinds[liked], table[liked, 2], rows[~liked])
