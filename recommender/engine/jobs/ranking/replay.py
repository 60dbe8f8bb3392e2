"""Puts the site back as it was: what would the ranker have seen, and what happened next?"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.engine.config import setting
from recommender.engine.jobs.data import DAY, Events, Filters, JobData, ListRequest, Searches, UserSkills, select
from recommender.engine.jobs.index.als import ALSConfig
from recommender.engine.jobs.index.graph import Graph
from recommender.engine.jobs.index.interactions import InteractionLog, Interactions
from recommender.engine.jobs.index.jobs import JobIndex, Segment
from recommender.engine.jobs.query import Query
from recommender.engine.jobs.user import UserContext
from recommender.engine.ragged import positions_of

PAGE = 10
_MIN_MOMENTS = 6
_CELL_BUDGET = 60_000_000  # for all moments: each reads the log and the open jobs' terms
_COST_OF_ALS = 40  # for each interaction with an open job, in cells
_ENOUGH_USERS = 300
_HOLD_OUT_DEPTH = 10
_MAX_FOLDS, _FOLD_SHARE = 5, 0.01  # folds keep the log nearly whole while some is hidden


@dataclass(frozen=True)
class ReplayConfig:
    lists: int = setting(3000, "The most lists that the ranker learns from. More slows a build.", low=0, high=10**6)
    days: int = setting(180, "How far back the replay goes. Less follows change sooner.", low=1, high=3650)
    moments: int = setting(60, "The most past moments that are replayed; a large site gets fewer.", low=1, high=1000)
    horizon: float = setting(14.0, "For how many days after a moment an event is a label.", low=0.1, high=365)


class _ByUser:
    def __init__(self, table: Events | Searches | UserSkills) -> None:
        self._order = np.argsort(table.users, kind="stable")
        self._users, self._times = table.users[self._order], table.at

    def before(self, user: int, moment: float) -> Ints:
        """The positions of the user's records from before the moment, in their order."""
        start, stop = self._users.searchsorted(np.array([user, user + 1], self._users.dtype))
        own = self._order[start:stop]
        return own[self._times[own] < moment]


class PastUsers:
    """Users as a request at an earlier moment would have brought them."""

    def __init__(self, data: JobData, latest: int) -> None:
        self._data, self._latest = data, latest
        self._events, self._searches = _ByUser(data.events), _ByUser(data.searches)
        self._skills = _ByUser(data.user_skills)

    def at(self, user: int, moment: float) -> UserContext:
        return self._context(user, self._events.before(user, moment), moment)

    def before_job(self, user: int, job: int) -> tuple[UserContext, list[int]]:
        """Just short of their first event with that job, and their other jobs after it."""
        events, own = self._data.events, self._events.before(user, np.inf)
        stop = (events.jobs[own] == job).argmax()
        later = set(events.jobs[own[stop:]].tolist()) - {job}
        return self._context(user, own[:stop], events.at[own[stop]]), list(later)

    def _context(self, user: int, events: Ints, moment: float) -> UserContext:
        data = self._data
        skills = data.user_skills.skills[self._skills.before(user, moment)].tolist()
        names = {skill: data.skill_names.get(skill, "") for skill in skills}
        searches = select(data.searches, self._searches.before(user, moment))
        profile = UserContext(user, names, data.preferences.get(user, Filters()))
        return profile.with_activity(select(data.events, events), searches, self._latest)


class ReplayedList(NamedTuple):
    query: Query
    graph: Graph
    positives: Interactions  # what the user went on to do


class Replay:
    """Iterates over lists, the latest first."""

    def __init__(
        self, data: JobData, segment: Segment, log: InteractionLog, als: ALSConfig, latest: int, config: ReplayConfig
    ) -> None:
        self._data, self._segment, self._log, self._als = data, segment, log, als
        self._past_users = PastUsers(data, latest)
        self._rng = np.random.default_rng(0)
        self._positives = self._positives_by_moment(config)
        active = [np.unique(positives.users) for positives in self._positives.values()]
        returning = len(np.unique(np.concatenate([np.empty(0, int), *active])))
        self.is_timed = returning >= max(1, min(_ENOUGH_USERS, len(self._hold_out(0).at) / 4))
        held_out = (self._hold_out(depth).users for depth in range(_HOLD_OUT_DEPTH))
        available = sum(map(len, active if self.is_timed else held_out))
        self.count = min(available, config.lists)
        self._samples = []
        for users in active:
            size = -(-len(users) * self.count // max(1, available))  # rounded up
            self._samples.append(self._rng.permutation(users)[:size])

    def __iter__(self) -> Iterator[ReplayedList]:
        return self._timed() if self.is_timed else self._leave_last_out()

    def _positives_by_moment(self, config: ReplayConfig) -> dict[float, Interactions]:
        """What the users whom the site knew went on to do with the jobs that it had."""
        now, every, columns = self._data.now, self._log.interactions, self._segment.columns
        if not len(every.at):
            return {}
        # The young site of the log's first quarter says little about today's.
        days = int(min(config.days, (now - every.at[len(every.at) // 4]) / DAY))
        als_cost = _COST_OF_ALS * len(every.on_open_jobs(columns.ends_at, now).at)
        cells = len(every.at) + self._segment.terms.by_term.nnz + als_cost
        count = min(days, config.moments, max(_MIN_MOMENTS, _CELL_BUDGET // cells))
        known_since, positives = self._known_since(), {}
        # Whole days back, so a log dated by day shows as much of a job's first day as now.
        for moment in (now - DAY * np.linspace(1, days, max(0, count)).round()).tolist():
            later = every.between(moment, moment + config.horizon * DAY)
            later = later.on_open_jobs(columns.ends_at, moment)
            was_posted = columns.posted_at[later.rows] <= moment
            positives[moment] = later.where(was_posted & (known_since[later.users] < moment))
        return positives

    def _known_since(self) -> Floats:
        """When each user first interacted, searched or added a skill."""
        log = self._log
        since = np.full(len(log.users) + 1, np.inf)  # the spare is for users without events
        np.minimum.at(since, log.interactions.users, log.interactions.at)
        for table in self._data.user_skills, self._data.searches:
            np.minimum.at(since, positions_of(log.users, table.users), table.at)
        return since

    def _timed(self) -> Iterator[ReplayedList]:
        for (moment, positives), users in zip(self._positives.items(), self._samples, strict=True):
            if not len(users):
                continue
            segment = self._segment.as_of(moment)
            index, request = JobIndex(segment), ListRequest(moment, PAGE)
            graph = Graph.of(self._log, segment, moment, self._data.user_skills, self._als)
            sampled = positives.where(np.isin(positives.users, users))
            for user in users:
                context = self._past_users.at(self._log.users.item(user), moment)
                own = sampled.where(sampled.users == user)
                yield ReplayedList(Query(index, context, request), graph, own)

    def _hold_out(self, depth: int) -> Interactions:
        return self._log.hold_out(depth).on_open_jobs(self._data.jobs.ends_at, self._data.now)

    def _leave_last_out(self) -> Iterator[ReplayedList]:
        """For a log too short or coarse: users lose their last job, then the one before."""
        index, left = JobIndex(self._segment), self.count
        fold_size = 1 + _FOLD_SHARE * len(self._log.interactions.at)
        for held_out in map(self._hold_out, range(_HOLD_OUT_DEPTH)):
            chosen = self._rng.permutation(len(held_out.at))[:left]
            left -= len(chosen)
            folds = min(_MAX_FOLDS, 1 + int(len(chosen) / fold_size))
            for fold in filter(len, np.array_split(chosen, folds)):
                yield from self._without(held_out.where(fold), index)

    def _without(self, fold: Interactions, index: JobIndex) -> Iterator[ReplayedList]:
        log, now = self._log, self._data.now
        rest = replace(log, interactions=log.interactions.without(fold), applications=log.applications.without(fold))
        graph = Graph.of(rest, self._segment, now, self._data.user_skills, self._als)
        users, jobs = log.users[fold.users].tolist(), index.columns.ids[fold.rows].tolist()
        for place, (user, job) in enumerate(zip(users, jobs, strict=True)):
            context, later = self._past_users.before_job(user, job)
            # Their later jobs are neither positives nor negatives.
            query = Query(index, context, ListRequest(now, PAGE, closed=later))
            yield ReplayedList(query, graph, fold.where(np.array([place])))
