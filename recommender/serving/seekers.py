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
from jobs.standing import Standing, standing_from, standing_of
from recommender.builds.job_rows import KIND_CODES, wishes_of
from recommender.engine.jobs.data import Events, Filters, Kind, Person, Searches

LATEST_SEARCHES = 20


class Account(NamedTuple):
    id: int
    ref: str
    personalise: bool
    wishes: Filters


class Known(NamedTuple):
    person: Person
    standing: Standing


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
    """A user, a visitor who gives skills and viewed jobs, or both. It is read once, so make one for each request."""

    account: Account | None = None
    skills: Mapping[int, str] = field(default_factory=dict)
    viewed: Sequence[int] = ()
    _read: dict[int, Known] = field(default_factory=dict, init=False, repr=False, compare=False)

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
        """The user's skills and their `latest` events."""
        if latest not in self._read:
            self._read[latest] = self._from_database(latest)
        return self._read[latest]

    def _from_database(self, latest: int) -> Known:
        if self.account is None:
            return self.knowing({}, [], standing_from([]), latest)
        user = self.account.id
        if not self.account.personalise:
            return self.knowing({}, [], standing_of(user), latest)
        most = latest + LATEST_SEARCHES
        query = f"SELECT {_event_columns()} FROM jobs_event WHERE user_id = %s ORDER BY at DESC, id DESC LIMIT %s"
        events = sql.rows(query, [user, most])[::-1]
        standing = standing_of(user) if len(events) == most else standing_from(event[:2] for event in events)
        return self.knowing(_skills_by_user([user])[user], events, standing, latest)

    def knowing(self, skills: Mapping[int, str], events: Sequence[Any], standing: Standing, latest: int) -> Known:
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
        return Known(person, standing)


def _event_columns() -> str:
    return f"job_id, kind, {sql.epoch('at')}, query"


def _skills_by_user(ids: Sequence[int]) -> dict[int, dict[int, str]]:
    """Names by skill id, less the hidden ones."""
    # A join would take longer to plan than this takes to run.
    name = "(SELECT name FROM skills_skill s WHERE s.id = skill_id AND status <> 'hidden')"
    query = f"SELECT user_id, skill_id, {name} FROM skills_userskill WHERE user_id IN ({{}}) ORDER BY id"
    skills: dict[int, dict[int, str]] = defaultdict(dict)
    for user, skill, shown in sql.rows_in(query, ids):
        if shown:
            skills[user][skill] = shown
    return skills


def known_together(accounts: Sequence[Account], latest: Sequence[int]) -> list[Known]:
    """What `Seeker.known` gives for each account, in two queries for them all."""
    ids = [account.id for account in accounts]
    skills = _skills_by_user(ids)
    events: dict[int, list[Any]] = defaultdict(list)
    for user, *event in sql.rows_in(
        f"SELECT user_id, {_event_columns()} FROM jobs_event WHERE user_id IN ({{}}) ORDER BY at, id", ids
    ):
        events[user].append(event)
    return [
        Seeker(account).knowing(
            skills[account.id] if account.personalise else {},
            events[account.id] if account.personalise else [],
            standing_from(event[:2] for event in events[account.id]),
            most,
        )
        for account, most in zip(accounts, latest, strict=True)
    ]
