"""Short walks through the graph: from jobs or skills, to the people who share them, to those people's jobs.

A walk reads a bounded number of the newest links, so its cost does not grow with the site.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from recommender.engine.arrays import Floats, Ints, rows_of, top
from recommender.engine.config import setting
from recommender.engine.jobs.ranker.graph import Graph
from recommender.engine.ragged import distinct, gather, lengths_of, places_of, sums, totals


@dataclass(frozen=True)
class WalksConfig:
    links: int = setting(3000, "The most links that one step of a walk reads. More slows a list.", low=10, high=10**6)
    people: int = setting(200, "How many of the most alike people are followed.", low=1, high=10_000)
    damping: float = setting(0.6, "How much less a busy job or person counts.", low=0, high=1)
    modesty: float = setting(0.35, "How far a walk holds back the jobs that everyone takes up.", low=0, high=1)


WALK_SCORES = (
    "walk",  # the pull of the people who lead there, with a famous job's advantage partly taken away
    "share",  # with all of that advantage taken away
    "near",  # from the closest people, mostly
    "lately",  # from what they did in the last days, mostly
    "backers",  # how many other people lead there
)
SHARE, BACKERS = WALK_SCORES.index("share"), WALK_SCORES.index("backers")


class Reach(NamedTuple):
    """The jobs that a walk reached."""

    rows: Ints
    scores: Floats  # (WALK_SCORES, rows)

    @property
    def walk(self) -> Floats:
        return self.scores[0]

    def at(self, rows: Ints) -> Floats:
        """The scores of those rows, 0 for any that was not reached, as (WALK_SCORES, rows)."""
        if not len(self.rows):
            return np.zeros((len(WALK_SCORES), len(rows)))
        places = places_of(self.rows, rows)
        return self.scores.take(places, axis=1) * (places >= 0)


NOWHERE = Reach(np.empty(0, np.intp), np.empty((len(WALK_SCORES), 0)))


class Walker:
    """Walks for one user, and never through that user's own links."""

    def __init__(self, graph: Graph, user: int | None, config: WalksConfig) -> None:
        self._graph, self._config = graph, config
        self._self = -1 if user is None else int(rows_of(graph.users, user))

    def from_jobs(self, rows: Ints, weights: Floats) -> Reach:
        return self._onward(*self._sharing(self._graph.by_job, rows, weights))

    def from_skills(self, skills: Ints) -> Reach:
        people, shared = self._sharing(self._graph.by_skill, skills, np.ones(len(skills)))
        return self._onward(people, shared / np.sqrt(self._graph.skills_held.take(people)))

    def _sharing(self, lists: csr_array, starts: Ints, weights: Floats) -> tuple[Ints, Floats]:
        if not len(starts):
            return starts, weights
        known = starts < lists.shape[0]
        starts = starts[known]
        links = gather(lists, starts, self._config.links // max(1, len(starts)) + 1)
        pull = weights[known] / np.maximum(1, lengths_of(lists, starts)) ** self._config.damping
        people, shared = totals(links.columns, pull.take(links.owners))
        others = people != self._self
        return people[others], shared[others]

    def _onward(self, people: Ints, shared: Floats) -> Reach:
        if not len(people):
            return NOWHERE
        likeness = shared / lengths_of(self._graph.by_person, people).astype(np.float32) ** self._config.damping
        closest = top(likeness, self._config.people)
        likeness = likeness[closest]
        links = gather(self._graph.by_person, people[closest], self._config.links // len(closest) + 1)
        rows, groups = distinct(links.columns)
        pull = likeness.take(links.owners)
        total, *others = (sums(groups, weight) for weight in (pull, pull**2, pull / (1 + links.values), None))
        fame = lengths_of(self._graph.by_job, rows).astype(np.float32)
        return Reach(rows, np.array([total / fame**self._config.modesty, total / fame, *others]))
