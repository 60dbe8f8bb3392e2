"""Who did one kind of thing with which jobs in the last few days, as the published models take it."""

import numpy as np
from scipy.sparse import csr_array

from recommender.engine.arrays import Ints, Mask, rows_of
from recommender.engine.jobs.data import DAY, Events, JobData, Kind
from recommender.engine.jobs.query import Query
from recommender.engine.ragged import indicator


def _within(events: Events, kind: Kind, now: float, days: float) -> Mask:
    return (events.kinds == kind) & (events.at >= now - days * DAY)


def site_window(data: JobData, kind: Kind, days: float) -> tuple[Ints, csr_array]:
    """The users' ids, ascending, and their 0/1 matrix of (users, jobs)."""
    recent = _within(data.events, kind, data.now, days)
    rows = rows_of(data.jobs.ids, data.events.jobs[recent])
    users, people = np.unique(data.events.users[recent][rows >= 0], return_inverse=True)
    return users, indicator(people, rows[rows >= 0], (len(users), len(data.jobs.ids)))


def own_window(query: Query, kind: Kind, days: float) -> Ints:
    """The ids of the person's distinct jobs."""
    events = query.person.events
    return np.unique(events.jobs[_within(events, kind, query.now, days)])
