"""Who a job list is for, as the database knows them at this moment."""

import time
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import orjson

from accounts.models import User
from core.db import sql
from recommender.datasets.jobs import KIND_CODES, preferences_of
from recommender.engine.jobs.data import EventKind, Events, Filters, Searches
from recommender.engine.jobs.user import JobState, UserContext
from skills.profiles import skill_ids_sql
from skills.vocabulary import Vocabulary, names_by_id

# Most users have fewer events than this, and a plain query reads them all.
_FEW_EVENTS = 120
_MARKS = "kind NOT IN ('view', 'search')"
EventRow = tuple[int, str, float, str]  # job, kind, time, query


def job_state(user_id: int) -> JobState:
    query = f"SELECT job_id, kind FROM jobs_event WHERE user_id = %s AND {_MARKS} ORDER BY at, id"
    return JobState.of((job, KIND_CODES[kind]) for job, kind in sql.rows(query, [user_id]))


@dataclass(frozen=True)
class Requester:
    """Who asks: a user, a visitor who gives skills and viewed jobs, or both.

    It caches its `context`, so make one for each request.
    """

    id: int | None = None
    ref: str = ""
    personalise: bool = False  # whether what they do may shape lists and be measured
    preferences: Filters = field(default_factory=Filters)
    skill_ids: Sequence[int] = ()  # of their profile
    given_skills: Mapping[int, str] = field(default_factory=dict)
    viewed: Sequence[int] = ()
    _contexts: dict[int, UserContext] = field(default_factory=dict, init=False, repr=False, compare=False)

    @classmethod
    def of(cls, user: User, skill_ids: Iterable[int]) -> Self:
        preferences = preferences_of(user.locations, user.employment_types)
        return cls(user.pk, user.ref, user.personalise, preferences, list(skill_ids))

    def context(self, latest: int, vocabulary: Vocabulary) -> UserContext:
        """With their `latest` events and searches."""
        if latest not in self._contexts:
            rows = [] if self.id is None else _event_rows(self.id, latest)
            self._contexts[latest] = _context(self, rows, latest, vocabulary)
        return self._contexts[latest]


def requesters_where(condition: str, params: Sequence[Any]) -> list[Requester]:
    skill_ids = skill_ids_sql("u.id")
    columns = f"id, ref, personalise, {sql.document('locations')}, {sql.document('employment_types')}, {skill_ids}"
    requesters = []
    for pk, ref, personalise, places, types, skills in sql.rows(
        f"SELECT {columns} FROM accounts_user u WHERE {condition}", params
    ):
        preferences = preferences_of(orjson.loads(places), orjson.loads(types))
        requesters.append(Requester(pk, ref, bool(personalise), preferences, list(map(int, skills.split()))))
    return requesters


def contexts_of(requesters: Sequence[Requester], latest: Sequence[int], vocabulary: Vocabulary) -> list[UserContext]:
    """What `Requester.context` gives for each, in one query for them all."""
    query = f"SELECT user_id, {_event_columns()} FROM jobs_event WHERE user_id IN ({{}}) ORDER BY at, id"
    rows: dict[int | None, list[Any]] = defaultdict(list)
    for user, *event in sql.rows_in(query, [requester.id for requester in requesters]):
        rows[user].append(event)
    return [
        _context(requester, rows[requester.id], count, vocabulary)
        for requester, count in zip(requesters, latest, strict=True)
    ]


def _event_columns() -> str:
    return f"job_id, kind, {sql.epoch('at')}, query"


def _event_rows(user_id: int, latest: int) -> list[EventRow]:
    """Oldest first: at least the `latest` views, the `latest` searches, and every other event."""
    own = "FROM jobs_event WHERE user_id = %s"
    newest = "ORDER BY at DESC, id DESC LIMIT %s"
    rows = sql.rows(f"SELECT {_event_columns()} {own} {newest}", [user_id, _FEW_EVENTS])
    if len(rows) < _FEW_EVENTS:
        return rows[::-1]
    every = f"SELECT id, job_id, kind, at, query {own}"
    parts = [f"SELECT * FROM ({every} AND kind = '{kind}' {newest}) AS latest" for kind in ("view", "search")]
    union = " UNION ALL ".join([*parts, f"{every} AND {_MARKS}"])
    query = f"SELECT {_event_columns()} FROM ({union}) AS events ORDER BY at, id"
    return sql.rows(query, [user_id, latest, user_id, latest, user_id])


def _context(requester: Requester, rows: Sequence[EventRow], latest: int, vocabulary: Vocabulary) -> UserContext:
    now = time.time()
    stored = [(job, KIND_CODES[kind], at) for job, kind, at, _ in rows if kind != "search"]
    viewed = [(job, EventKind.VIEW, now) for job in requester.viewed]
    if not requester.personalise:
        # What they applied for or dismissed still stays out of their lists.
        state = JobState.of(event[:2] for event in stored)
        return UserContext(skills=requester.given_skills, events=_events(viewed[-latest:], now), state=state)
    searched = [(query, min(at, now)) for _, kind, at, query in rows if kind == "search"]
    queries, times = [query for query, _ in searched], [at for _, at in searched]
    searches = Searches(np.zeros(len(times), int), queries, np.array(times))
    skills = {**_skill_names(requester.skill_ids, vocabulary), **requester.given_skills}
    profile = UserContext(requester.id, skills, requester.preferences)
    return profile.with_activity(_events(stored + viewed, now), searches, latest)


def _events(rows: Sequence[tuple[int, int, float]], now: float) -> Events:
    jobs, kinds, times = np.array(rows, float).reshape(-1, 3).T
    # A sender's clock may run ahead of ours.
    return Events(np.zeros(len(rows), int), jobs.astype(np.int64), kinds.astype(np.int8), np.minimum(times, now))


def _skill_names(skills: Sequence[int], vocabulary: Vocabulary) -> dict[int, str]:
    """By id. The vocabulary has most. A pending skill counts for its user too, and a hidden one does not."""
    names = {skill: vocabulary.entries[skill].name for skill in skills if skill in vocabulary.entries}
    others = [skill for skill in skills if skill not in names]
    return names | names_by_id(others)
