"""Who a job list is for, as the database knows them at this moment."""

import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np
import orjson

from accounts.models import User
from accounts.records import sql
from jobs.standing import standing_from, standing_of
from recommender.builds.job_rows import KIND_CODES, wishes_of
from recommender.engine.jobs.data import Events, Filters, Kind, Person, Searches
from skills.profiles import skills_of

LATEST_SEARCHES = 20


class Account(NamedTuple):
    id: int
    ref: str
    personalise: bool
    wishes: Filters


class Known(NamedTuple):
    person: Person
    barred: list[int]


def accounts_where(condition: str, params: Sequence[Any]) -> list[Account]:
    columns = f"id, ref, personalise, {sql.document('locations')}, {sql.document('employment_types')}"
    return [
        Account(pk, ref, bool(personalise), wishes_of(orjson.loads(places), orjson.loads(types)))
        for pk, ref, personalise, places, types in sql.rows(
            f"SELECT {columns} FROM accounts_user WHERE {condition}", params
        )
    ]


@dataclass(frozen=True)
class Seeker:
    """A user, a visitor who gives skills and viewed jobs, or both."""

    account: Account | None = None
    skills: Mapping[int, str] = field(default_factory=dict)
    viewed: Sequence[int] = ()

    @classmethod
    def of(cls, user: User | None, skills: Mapping[int, str] | None = None, viewed: Sequence[int] = ()) -> Self:
        if user is None:
            return cls(None, skills or {}, viewed)
        account = Account(user.pk, user.ref, user.personalise, wishes_of(user.locations, user.employment_types))
        return cls(account, skills or {}, viewed)

    @property
    def followed(self) -> Account | None:
        """The account, if what it does may shape lists and be measured."""
        return self.account if self.account and self.account.personalise else None

    def known(self, latest: int) -> Known:
        """Reads the user's skills and their `latest` events."""
        if self.account is None:
            return self.knowing({}, [], [], latest)
        user = self.account.id
        if not self.account.personalise:
            return self.knowing({}, [], standing_of(user).barred, latest)
        most = latest + LATEST_SEARCHES
        query = f"SELECT {_event_columns()} FROM jobs_event WHERE user_id = %s ORDER BY at DESC, id DESC LIMIT %s"
        events = sql.rows(query, [user, most])[::-1]
        standing = standing_of(user) if len(events) == most else standing_from(event[:2] for event in events)
        return self.knowing(skills_of(user, hidden_too=False), events, standing.barred, latest)

    def knowing(self, skills: Mapping[int, str], events: Sequence[Any], barred: list[int], latest: int) -> Known:
        """From rows that have been read already: `events` are (job, kind, time, query), oldest first."""
        now, account = time.time(), self.followed
        events = events[-latest - LATEST_SEARCHES :]
        touches = [(job, KIND_CODES[kind], at) for job, kind, at, _ in events if kind != "search"]
        touches = [*touches, *((job, Kind.VIEW, now) for job in self.viewed)][-latest:]
        searches = [(query, at) for _, kind, at, query in events if kind == "search"][-LATEST_SEARCHES:]
        table, user = np.array(touches, float).reshape(-1, 3), account.id if account else -1
        person = Person(
            id=account.id if account else None,
            skills={**skills, **self.skills},
            events=Events(
                np.full(len(table), user),
                table[:, 0].astype(np.int64),
                table[:, 1].astype(np.int8),
                table[:, 2].clip(max=now),
            ),
            searches=Searches(
                np.full(len(searches), user),
                [query for query, _ in searches],
                np.array([min(at, now) for _, at in searches]),
            ),
            wishes=account.wishes if account else Filters(),
        )
        return Known(person, barred)


def _event_columns() -> str:
    return f"job_id, kind, {sql.epoch('at')}, query"


def known_together(accounts: Sequence[Account], latest: Sequence[int]) -> list[Known]:
    """What `Seeker.known` gives for each account, in two queries for them all."""
    ids = [account.id for account in accounts]
    skills: dict[int, dict[int, str]] = defaultdict(dict)
    query = (
        "SELECT h.user_id, s.id, s.name FROM skills_userskill h JOIN skills_skill s ON s.id = h.skill_id "
        "WHERE s.status <> 'hidden' AND h.user_id IN ({}) ORDER BY h.id"
    )
    for user, skill, name in sql.rows_in(query, ids):
        skills[user][skill] = name
    events: dict[int, list[Any]] = defaultdict(list)
    for user, *event in sql.rows_in(
        f"SELECT user_id, {_event_columns()} FROM jobs_event WHERE user_id IN ({{}}) ORDER BY at, id", ids
    ):
        events[user].append(event)
    return [
        Seeker(account).knowing(
            skills[account.id] if account.personalise else {},
            events[account.id] if account.personalise else [],
            standing_from(event[:2] for event in events[account.id]).barred,
            most,
        )
        for account, most in zip(accounts, latest, strict=True)
    ]
