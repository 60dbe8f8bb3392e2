"""Who a job list is for, as the database knows them at this moment."""

import time
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np
import orjson

from accounts.models import User
from core.db import sql
from jobs.standing import Standing, standing_from, standing_of
from recommender.datasets.jobs import KIND_CODES, wishes_of
from recommender.engine.jobs.data import Events, Filters, Kind, Person, Searches
from skills.profiles import skill_ids_sql
from skills.vocabulary import Vocabulary, names_by_id

LATEST_SEARCHES = 20


class Account(NamedTuple):
    id: int
    ref: str
    personalise: bool
    wishes: Filters
    skills: list[int]


class Known(NamedTuple):
    person: Person
    standing: Standing


def accounts_where(condition: str, params: Sequence[Any]) -> list[Account]:
    held = skill_ids_sql("u.id")
    columns = f"id, ref, personalise, {sql.document('locations')}, {sql.document('employment_types')}, {held}"
    found = sql.rows(f"SELECT {columns} FROM accounts_user u WHERE {condition}", params)
    return [
        Account(pk, ref, bool(followed), wishes_of(*map(orjson.loads, wishes)), list(map(int, skills.split())))
        for pk, ref, followed, *wishes, skills in found
    ]


@dataclass(frozen=True)
class Seeker:
    """A user, a visitor who gives skills and viewed jobs, or both. It is read once, so make one for each request."""

    account: Account | None = None
    skills: Mapping[int, str] = field(default_factory=dict)
    viewed: Sequence[int] = ()
    _read: dict[int, Known] = field(default_factory=dict, init=False, repr=False, compare=False)

    @classmethod
    def of(cls, user: User, skills: Iterable[int]) -> Self:
        """A user who has been read already, with the skills that they hold."""
        wishes = wishes_of(user.locations, user.employment_types)
        return cls(Account(user.pk, user.ref, user.personalise, wishes, list(skills)))

    @property
    def followed(self) -> Account | None:
        """The account, if what it does may shape lists and be measured."""
        return self.account if self.account and self.account.personalise else None

    def known(self, latest: int, words: Vocabulary) -> Known:
        """The user's skills and their `latest` events."""
        if latest not in self._read:
            self._read[latest] = self._from_database(latest, words)
        return self._read[latest]

    def _from_database(self, latest: int, words: Vocabulary) -> Known:
        if self.account is None:
            return self.knowing({}, [], standing_from([]), latest)
        user = self.account.id
        if not self.account.personalise:
            return self.knowing({}, [], standing_of(user), latest)
        most = latest + LATEST_SEARCHES
        query = f"SELECT {_event_columns()} FROM jobs_event WHERE user_id = %s ORDER BY at DESC, id DESC LIMIT %s"
        events = sql.rows(query, [user, most])[::-1]
        standing = standing_of(user) if len(events) == most else standing_from(event[:2] for event in events)
        return self.knowing(_named(self.account.skills, words), events, standing, latest)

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


def _named(skills: Sequence[int], words: Vocabulary) -> dict[int, str]:
    """Names by id. The vocabulary has most. A pending skill counts for its holder too, and a hidden one does not."""
    names = {skill: words.entries[skill].name for skill in skills if skill in words.entries}
    others = [skill for skill in skills if skill not in names]
    return names | names_by_id(others)


def known_together(accounts: Sequence[Account], latest: Sequence[int], words: Vocabulary) -> list[Known]:
    """What `Seeker.known` gives for each account, in one query for them all."""
    ids = [account.id for account in accounts]
    events: dict[int, list[Any]] = defaultdict(list)
    for user, *event in sql.rows_in(
        f"SELECT user_id, {_event_columns()} FROM jobs_event WHERE user_id IN ({{}}) ORDER BY at, id", ids
    ):
        events[user].append(event)
    return [
        Seeker(account).knowing(
            _named(account.skills, words) if account.personalise else {},
            events[account.id] if account.personalise else [],
            standing_from(event[:2] for event in events[account.id]),
            most,
        )
        for account, most in zip(accounts, latest, strict=True)
    ]
