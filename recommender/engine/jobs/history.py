"""What a person's latest events say about each job that they touched."""

from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.engine.config import setting
from recommender.engine.jobs.catalogue import Catalogue
from recommender.engine.jobs.data import Kind
from recommender.engine.jobs.user import UserContext


@dataclass(frozen=True)
class HistoryConfig:
    days: int = setting(730, "How far back a build reads events. More slows a build.", low=1, high=3650)
    latest: int = setting(
        100, "How many of a person's latest events, and latest searches, shape their list.", low=1, high=1000
    )


@dataclass(frozen=True)
class History:
    """The jobs that a person showed interest in, the latest first, and those that they dismissed."""

    rows: Ints
    kinds: Ints  # VIEW, SAVE or APPLY: the strongest that stands
    at: Floats
    dismissed: Ints

    @classmethod
    def of(cls, user: UserContext, catalogue: Catalogue) -> "History":
        events, strongest = user.events, user.state.strongest()
        rows = catalogue.rows_of(events.jobs)
        latest: dict[int, tuple[int, int, float]] = {}
        for row, job, kind, at in zip(
            rows.tolist(), events.jobs.tolist(), events.kinds.tolist(), events.at.tolist(), strict=True
        ):
            state = strongest.get(job, Kind.VIEW)
            # A dismissal that was undone leaves no trace.
            if row >= 0 and (state == Kind.DISMISS or kind not in (Kind.DISMISS, Kind.UNDISMISS)):
                latest.pop(row, None)
                latest[row] = row, state, at
        table = np.array(list(reversed(latest.values())), np.float64).reshape(-1, 3)
        rows, kinds = table[:, 0].astype(np.intp), table[:, 1].astype(np.intp)
        liked = kinds != Kind.DISMISS
        return cls(rows[liked], kinds[liked], table[liked, 2], rows[~liked])
