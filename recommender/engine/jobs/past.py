"""People as they were at an earlier moment, in the form in which a request would have brought them."""

import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.engine.jobs.catalogue import Catalogue
from recommender.engine.jobs.data import Filters, JobData, ListRequest, select
from recommender.engine.jobs.query import Query
from recommender.engine.jobs.user import UserContext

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

    def asking(self, user: int, now: float) -> tuple[UserContext, ListRequest]:
        """The user, and their request for a first page, at that moment."""
        did = self._events.before(user, now)
        return self._person(user, did, now), ListRequest(now, PAGE)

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
        return Query(catalogue, person, ListRequest(now, PAGE, gone=list(later)))

    def _person(self, user: int, did: Ints, moment: float) -> UserContext:
        data = self._data
        searches = select(data.searches, self._searches.before(user, moment))
        skills = data.holdings.skills[self._holdings.before(user, moment)].tolist()
        names = {skill: data.skill_names.get(skill, "") for skill in skills}
        wishes = data.wishes.get(user, Filters())
        return UserContext.of(user, names, select(data.events, did), searches, wishes, self._latest)
