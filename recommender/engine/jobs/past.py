"""People as they were at an earlier moment, in the form in which a request would have brought them."""

import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.engine.jobs.catalogue import Catalogue
from recommender.engine.jobs.data import Events, Filters, JobData, Kind, ListRequest, Person, Searches
from recommender.engine.jobs.query import Query

PAGE = 10


class _ByUser:
    def __init__(self, users: Ints, times: Floats) -> None:
        self._order = np.argsort(users, kind="stable")
        self._users, self._times = users[self._order], times

    def before(self, user: int, moment: float) -> Ints:
        """The positions of the user's records from before the moment, in their order."""
        start, stop = self._users.searchsorted(np.array([user, user + 1], self._users.dtype))
        own = self._order[start:stop]
        return own[self._times[own] < moment]


class People:
    def __init__(self, data: JobData, latest: int) -> None:
        self._data, self._latest = data, latest
        self._events = _ByUser(data.events.users, data.events.at)
        self._searches = _ByUser(data.searches.users, data.searches.at)
        self._holdings = _ByUser(data.holdings.users, data.holdings.added_at)

    def asking(self, user: int, now: float) -> tuple[Person, ListRequest]:
        """The user, and their request for a first page, at that moment."""
        did = self._events.before(user, now)
        return self._person(user, did, now), ListRequest(now, PAGE, barred=self._barred(did))

    def query(self, user: int, catalogue: Catalogue, now: float) -> Query:
        return Query(catalogue, *self.asking(user, now))

    def query_without(self, user: int, job: int, catalogue: Catalogue, now: float) -> Query:
        """As if the user had stopped just short of their first event with that job."""
        events = self._data.events
        did = self._events.before(user, np.inf)
        stop = (events.jobs[did] == job).argmax()
        person = self._person(user, did[:stop], events.at[did[stop]])
        # What they took up later still is neither the answer nor a wrong one.
        later = set(events.jobs[did[stop:]].tolist()) - {job}
        return Query(catalogue, person, ListRequest(now, PAGE, barred=self._barred(did[:stop]), gone=list(later)))

    def _person(self, user: int, did: Ints, moment: float) -> Person:
        data = self._data
        events, searches = data.events, data.searches
        latest, typed = did[-self._latest :], self._searches.before(user, moment)[-self._latest :]
        skills = data.holdings.skills[self._holdings.before(user, moment)].tolist()
        return Person(
            user,
            {skill: data.skill_names.get(skill, "") for skill in skills},
            Events(events.users[latest], events.jobs[latest], events.kinds[latest], events.at[latest]),
            Searches(searches.users[typed], [searches.queries[place] for place in typed], searches.at[typed]),
            data.wishes.get(user, Filters()),
        )

    def _barred(self, did: Ints) -> list[int]:
        """The jobs that were applied for, or were dismissed and not taken back."""
        jobs, kinds = self._data.events.jobs[did], self._data.events.kinds[did]
        verdicts = (kinds == Kind.DISMISS) | (kinds == Kind.UNDISMISS)
        last = dict(zip(jobs[verdicts].tolist(), kinds[verdicts].tolist(), strict=True))
        return jobs[kinds == Kind.APPLY].tolist() + [job for job, kind in last.items() if kind == Kind.DISMISS]
