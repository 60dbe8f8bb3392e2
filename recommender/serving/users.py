"""Who asks for a job list, and their `UserContext` as the database has it now."""

import time
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from accounts.models import User
from core.work import Level
from jobs.events import ids_by_ref
from jobs.filters import JobFilters, company_key
from jobs.levels import level_of_title
from jobs.rows import EventRow, state_events
from recommender.datasets.jobs import KIND_CODES, company_code, engine_filters
from recommender.engine.jobs.data import EventKind, Events, Searches
from recommender.engine.jobs.user import JobState, UserContext
from skills import vocabulary
from skills.models import UserSkill
from skills.preferences import COLUMNS, StatedPreferences
from skills.profiles import profile_row
from skills.vocabulary import Vocabulary, names_by_id


def job_state(user_id: int) -> JobState:
    events = [(job, KIND_CODES[kind], reason) for job, kind, reason in state_events(user_id)]
    return JobState.of(event[:2] for event in events).with_reasons(events)


@dataclass(frozen=True)
class Requester:
    """A user, a visitor who gives skills, titles and viewed jobs, or both."""

    id: int | None = None
    ref: str = ""
    personalise: bool = False  # whether what they do may shape lists and be measured
    preferences: StatedPreferences = field(default_factory=StatedPreferences)
    skill_ids: Sequence[int] = ()  # of their profile
    given_skills: Mapping[int, str] = field(default_factory=dict)
    viewed: Sequence[int] = ()
    given_titles: Sequence[str] = ()
    unknown_skills: Sequence[str] = ()  # that were given, and that the vocabulary lacks

    @classmethod
    def of(cls, user: User, skill_ids: Iterable[int]) -> Self:
        return cls(user.pk, user.ref, user.personalise, StatedPreferences.of(user), list(skill_ids))

    @classmethod
    def find(
        cls, ref: str | None, skills: Sequence[str] = (), viewed: Sequence[str] = (), titles: Sequence[str] = ()
    ) -> Self:
        """From the API's names. An unknown user is a visitor, and unknown skills and jobs are passed over."""
        entries = dict(zip(skills, map(vocabulary.current().find, skills), strict=True)) if skills else {}
        job_ids = ids_by_ref(viewed) if viewed else {}
        given: dict[str, Any] = {
            "given_skills": {entry.id: entry.name for entry in entries.values() if entry},
            "viewed": [job_ids[job] for job in viewed if job in job_ids],
            "given_titles": titles,
            "unknown_skills": [name for name, entry in entries.items() if name and not entry],
        }
        if ref and (profile := profile_row(ref)):
            return cls(*profile, **given)
        return cls(**given)

    @property
    def in_force(self) -> StatedPreferences:
        """The preferences that shape their lists. With personalisation off, only hidden employers do."""
        stated = self.preferences
        if self.id and not self.personalise:
            stated = StatedPreferences(hidden_companies=stated.hidden_companies)
        if not self.given_titles:
            return stated
        return stated._replace(titles=tuple(dict.fromkeys([*filter(None, self.given_titles), *stated.titles])))

    def context(
        self, latest: int, vocab: Vocabulary, rows: Sequence[EventRow], pending: Mapping[int, str], wanted: JobFilters
    ) -> UserContext:
        """With the `latest` of their event `rows`, and those `pending_skills` that they have."""
        now, stated = time.time(), self.in_force
        stored = [(job, KIND_CODES[kind], at) for job, kind, at, _ in rows if kind != "search"]
        viewed = [(job, EventKind.VIEW, now) for job in self.viewed]
        profile = UserContext(
            skills=self.given_skills,
            preferences=engine_filters(wanted),
            titles=[_without_rank(title, stated.level) for title in stated.titles],
            hidden_companies=[company_code(company_key(name)) for name in stated.hidden_companies],
        )
        if not self.personalise:
            # What they applied for or dismissed still stays out of their lists.
            state = JobState.of(event[:2] for event in stored)
            return replace(profile, events=_events(viewed[-latest:], now), state=state)
        skills = {pk: vocab.entries[pk].name for pk in self.skill_ids if pk in vocab.entries}
        skills |= {pk: name for pk, name in pending.items() if pk in self.skill_ids}
        profile = replace(profile, id=self.id, skills={**skills, **self.given_skills})
        context = profile.with_activity(_events(stored + viewed, now), _searches(rows, now), latest)
        if not context.state.dismissed:
            return context
        reasons = ((job, KIND_CODES[kind], reason) for job, kind, _, reason in rows if kind != "search")
        return replace(context, state=context.state.with_reasons(reasons))


def requesters_between(first_id: int, last_id: int) -> list[Requester]:
    """The active users with ids in that range, in order."""
    user_skills = UserSkill.objects.filter(user__pk__range=(first_id, last_id))
    skill_ids = defaultdict(list)
    for user_id, skill_id in user_skills.order_by("pk").values_list("user", "skill"):
        skill_ids[user_id].append(skill_id)
    users = User.objects.filter(pk__range=(first_id, last_id), is_active=True)
    users = users.only("ref", "personalise", *COLUMNS.values())
    return [Requester.of(user, skill_ids[user.pk]) for user in users.order_by("pk")]


def pending_skills(requesters: Iterable[Requester], vocab: Vocabulary) -> dict[int, str]:
    """Names by id. The vocabulary lacks a pending skill, but it counts for those who have it."""
    skill_ids = {pk for user in requesters if user.personalise for pk in user.skill_ids}
    return names_by_id([pk for pk in skill_ids if pk not in vocab.entries])


def _without_rank(title: str, level: str) -> str:
    """For someone who asks for the senior level, "Senior" in a title would only make all senior jobs alike."""
    first, _, rest = title.partition(" ")
    is_rank = level in (Level.ENTRY, Level.MID, Level.SENIOR) and level_of_title(first) == level
    return rest if rest and is_rank else title


def _events(rows: Sequence[tuple[int, int, float]], now: float) -> Events:
    jobs, kinds, times = np.array(rows, float).reshape(-1, 3).T
    times = np.minimum(times, now)  # a sender's clock may run ahead of ours
    return Events(np.zeros(len(rows), int), jobs.astype(np.int64), kinds.astype(np.int8), times)


def _searches(rows: Sequence[EventRow], now: float) -> Searches:
    searches = [row for row in rows if row[1] == "search"]
    queries = [query for _, _, _, query in searches]
    times = np.array([min(at, now) for _, _, at, _ in searches])
    return Searches(np.zeros(len(times), int), queries, times)
