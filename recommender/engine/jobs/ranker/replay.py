"""Puts the site back as it was, to ask what the ranker would have seen and what people did next."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.engine.config import setting
from recommender.engine.jobs.catalogue import Catalogue, Stock
from recommender.engine.jobs.data import DAY, JobData
from recommender.engine.jobs.log import Log, Touches
from recommender.engine.jobs.past import People
from recommender.engine.jobs.query import Query
from recommender.engine.jobs.ranker.graph import Graph
from recommender.engine.ragged import places_of

_FEWEST_MOMENTS = 6
_CELLS_READ = 60_000_000  # by all the moments together: each reads the log and the open jobs' terms
_COST_OF_FACTORS = 40  # for each touch of an open job, in cells
_ENOUGH_PEOPLE = 300
_HELD_OUT_DEPTH = 10
_MOST_GROUPS, _HIDDEN_SHARE = 5, 0.01  # groups keep the log nearly whole while some of it is hidden


@dataclass(frozen=True)
class ReplayConfig:
    lists: int = setting(3000, "The most lists that the ranker learns from. More slows a build.", low=0, high=10**6)
    days: int = setting(180, "How far back the replay goes. Less follows change sooner.", low=1, high=3650)
    moments: int = setting(60, "The most past moments that are replayed; a large site gets fewer.", low=1, high=1000)
    horizon: float = setting(14.0, "For how many days after a moment what people did counts.", low=0.1, high=365)


class Case(NamedTuple):
    """One person at one moment, and the jobs that they went on to take up."""

    query: Query
    graph: Graph
    wanted: Ints
    wanted_at: Floats


class Replay:
    """Iterates over cases, the latest first."""

    def __init__(
        self,
        data: JobData,
        stock: Stock,
        log: Log,
        graph_of: Callable[[Log, Stock, float], Graph],
        latest: int,
        config: ReplayConfig,
    ) -> None:
        self._graph_of = graph_of
        self._data, self._stock, self._log, self._config = data, stock, log, config
        self._people = People(data, latest)
        self._rng = np.random.default_rng(0)
        sequels = self._sequels()
        takers = [np.unique(sequel.people) for sequel in sequels.values()]
        returning = len(np.unique(np.concatenate([np.empty(0, int), *takers])))
        self.is_timed = returning >= max(1, min(_ENOUGH_PEOPLE, len(self._held_out(0).at) / 4))
        held_out = (self._held_out(depth).people for depth in range(_HELD_OUT_DEPTH))
        offered = sum(map(len, takers if self.is_timed else held_out))
        self.count = min(offered, config.lists)
        self._moments = [
            (moment, sequel, self._rng.permutation(people)[: -(-len(people) * self.count // max(1, offered))])
            for (moment, sequel), people in zip(sequels.items(), takers, strict=True)
        ]

    def __iter__(self) -> Iterator[Case]:
        return self._replayed() if self.is_timed else self._holding_out()

    def _sequels(self) -> dict[float, Touches]:
        """For each moment, what people whom the site knew went on to do with the jobs that it had."""
        data, touches, config = self._data, self._log.interest, self._config
        if not len(touches.at):
            return {}
        # The young site of the log's first quarter says little about today's.
        days = int(min(config.days, (data.now - touches.at[len(touches.at) // 4]) / DAY))
        known_since, columns = self._known_since(), self._stock.columns
        on_open_jobs = len(touches.with_open_jobs(columns.closes_at, data.now).at)
        cells = len(touches.at) + self._stock.terms.by_term.nnz + _COST_OF_FACTORS * on_open_jobs
        count = min(days, config.moments, max(_FEWEST_MOMENTS, _CELLS_READ // cells))
        sequels = {}
        # Whole days back, so that a log dated by day shows as much of a job's first day as it does now.
        for moment in (data.now - DAY * np.linspace(1, days, max(0, count)).round()).tolist():
            later = touches.between(moment, moment + config.horizon * DAY)
            was_open = (columns.posted_at[later.rows] <= moment) & (moment < columns.closes_at[later.rows])
            sequels[moment] = later.where(was_open & (known_since[later.people] < moment))
        return sequels

    def _known_since(self) -> Floats:
        """When each person first did, searched for or claimed anything."""
        data, log = self._data, self._log
        since = np.full(len(log.users) + 1, np.inf)  # the spare place takes the users who have no events
        np.minimum.at(since, log.interest.people, log.interest.at)
        np.minimum.at(since, places_of(log.users, data.holdings.users), data.holdings.added_at)
        np.minimum.at(since, places_of(log.users, data.searches.users), data.searches.at)
        return since

    def _replayed(self) -> Iterator[Case]:
        for moment, sequel, people in self._moments:
            if not len(people):
                continue
            stock = self._stock.as_of(moment)
            catalogue, graph = Catalogue(stock), self._graph_of(self._log, stock, moment)
            sampled = sequel.where(np.isin(sequel.people, people))
            for person in people:
                own = sampled.where(sampled.people == person)
                yield Case(self._people.query(self._log.users.item(person), catalogue, moment), graph, own.rows, own.at)

    def _held_out(self, depth: int) -> Touches:
        return self._log.nth_latest(depth).with_open_jobs(self._stock.columns.closes_at, self._data.now)

    def _holding_out(self) -> Iterator[Case]:
        """For a log too short or too coarse to replay: people lose their latest job, then the one before, and so on."""
        catalogue, left = Catalogue(self._stock), self.count
        for held in map(self._held_out, range(_HELD_OUT_DEPTH)):
            chosen = self._rng.permutation(len(held.at))[:left]
            left -= len(chosen)
            groups = min(_MOST_GROUPS, 1 + int(len(chosen) / (1 + _HIDDEN_SHARE * len(self._log.interest.at))))
            for group in filter(len, np.array_split(chosen, groups)):
                yield from self._without(held.where(group), catalogue)

    def _without(self, held: Touches, catalogue: Catalogue) -> Iterator[Case]:
        log, now = self._log, self._data.now
        rest = replace(log, interest=log.interest.without(held), applications=log.applications.without(held))
        graph = self._graph_of(rest, self._stock, now)
        for person, row, at in zip(held.people, held.rows, held.at, strict=True):
            query = self._people.query_without(log.users.item(person), catalogue.columns.ids.item(row), catalogue, now)
            yield Case(query, graph, np.array([row]), np.array([at]))
