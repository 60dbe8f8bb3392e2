"""Who asks for a job list, and their `UserContext` as the database has it now."""

import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from accounts.models import User
from jobs.events import ids_by_ref
from jobs.rows import EventRow, events_by_user, state_events, user_events
from recommender.datasets.jobs import KIND_CODES, preferences_of
from recommender.engine.jobs.data import EventKind, Events, Searches
from recommender.engine.jobs.user import JobState, UserContext
from skills import vocabulary
from skills.models import UserSkill
from skills.profiles import profile_row
from skills.vocabulary import Vocabulary, names_by_id


def job_state(user_id: int) -> JobState:
    return JobState.of((job, KIND_CODES[kind]) for job, kind in state_events(user_id))


@dataclass(frozen=True)
class Requester:
    """A user, a visitor who gives skills and viewed jobs, or both.

    It caches its `context`, so make one for each request.
    """

    id: int | None = None
    ref: str = ""
    personalise: bool = False  # whether what they do may shape lists and be measured
    locations: Sequence[str] = ()
    employment_types: Sequence[str] = ()
    skill_ids: Sequence[int] = ()  # of their profile
    given_skills: Mapping[int, str] = field(default_factory=dict)
    viewed: Sequence[int] = ()
    _contexts: dict[int, UserContext] = field(default_factory=dict, init=False, compare=False)

    @classmethod
    def of(cls, user: User, skill_ids: Iterable[int]) -> Self:
        preferences = user.locations, user.employment_types
        return cls(user.pk, user.ref, user.personalise, *preferences, list(skill_ids))

    @classmethod
    def find(cls, ref: str | None, skills: Sequence[str] = (), viewed: Sequence[str] = ()) -> Self:
        """From the API's names. An unknown user is a visitor, and unknown skills and jobs are passed over."""
        entries = map(vocabulary.current().find, skills) if skills else ()
        given_skills = {entry.id: entry.name for entry in entries if entry}
        job_ids = ids_by_ref(viewed) if viewed else {}
        jobs = [job_ids[job] for job in viewed if job in job_ids]
        if ref and (profile := profile_row(ref)):
            return cls(*profile, given_skills, jobs)
        return cls(given_skills=given_skills, viewed=jobs)

    def context(self, latest: int, vocab: Vocabulary) -> UserContext:
        """With their `latest` events and searches."""
        if latest not in self._contexts:
            rows = [] if self.id is None else user_events(self.id, latest)
            pending = _pending_skills(self.skill_ids, vocab)
            self._contexts[latest] = _context(self, rows, latest, vocab, pending)
        return self._contexts[latest]


def requesters_between(first_id: int, last_id: int) -> list[Requester]:
    """The active users with ids in that range, in order."""
    user_skills = UserSkill.objects.filter(user__pk__range=(first_id, last_id))
    skill_ids = defaultdict(list)
    for user_id, skill_id in user_skills.order_by("pk").values_list("user", "skill"):
        skill_ids[user_id].append(skill_id)
    users = User.objects.filter(pk__range=(first_id, last_id), is_active=True)
    users = users.only("ref", "personalise", "locations", "employment_types")
    return [Requester.of(user, skill_ids[user.pk]) for user in users.order_by("pk")]


def contexts_of(users: Sequence[Requester], latest: Sequence[int], vocab: Vocabulary) -> list[UserContext]:
    """What `Requester.context` gives for each, in two queries for them all."""
    rows = events_by_user([user.id for user in users if user.id])
    pending = _pending_skills({pk for user in users for pk in user.skill_ids}, vocab)
    return [
        _context(user, rows[user.id or 0], count, vocab, pending) for user, count in zip(users, latest, strict=True)
    ]


def _pending_skills(skill_ids: Collection[int], vocab: Vocabulary) -> dict[int, str]:
    """Names by id. The vocabulary lacks a pending skill, but it counts for the users who have it."""
    return names_by_id([pk for pk in skill_ids if pk not in vocab.entries])


def _context(
    requester: Requester, rows: Sequence[EventRow], latest: int, vocab: Vocabulary, pending: Mapping[int, str]
) -> UserContext:
    now = time.time()
    stored = [(job, KIND_CODES[kind], at) for job, kind, at, _ in rows if kind != "search"]
    viewed = [(job, EventKind.VIEW, now) for job in requester.viewed]
    if not requester.personalise:
        # What they applied for or dismissed still stays out of their lists.
        state = JobState.of(event[:2] for event in stored)
        events = _events(viewed[-latest:], now)
        return UserContext(skills=requester.given_skills, events=events, state=state)
    own = requester.skill_ids
    skills = {pk: vocab.entries[pk].name for pk in own if pk in vocab.entries}
    skills |= {pk: name for pk, name in pending.items() if pk in own}
    skills |= requester.given_skills
    preferences = preferences_of(requester.locations, requester.employment_types)
    profile = UserContext(requester.id, skills, preferences)
    return profile.with_activity(_events(stored + viewed, now), _searches(rows, now), latest)


def _events(rows: Sequence[tuple[int, int, float]], now: float) -> Events:
    jobs, kinds, times = np.array(rows, float).reshape(-1, 3).T
    times = np.minimum(times, now)  # a sender's clock may run ahead of ours
    return Events(np.zeros(len(rows), int), jobs.astype(np.int64), kinds.astype(np.int8), times)


def _searches(rows: Sequence[EventRow], now: float) -> Searches:
    searches = [row for row in rows if row[1] == "search"]
    queries = [query for _, _, _, query in searches]
    times = np.array([min(at, now) for _, _, at, _ in searches])
    return Searches(np.zeros(len(times), int), queries, times)
