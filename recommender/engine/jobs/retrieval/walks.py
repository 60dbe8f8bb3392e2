"""Collaborative retrieval by RP3beta: from jobs or skills, to users, to their jobs.

A walk reads a bounded number of the newest edges, so it costs no more on a large site.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from recommender.engine.arrays import Floats, Ints, sorted_positions, top
from recommender.engine.config import setting
from recommender.engine.jobs.index.graph import Graph
from recommender.engine.jobs.index.vectors import Hits
from recommender.engine.jobs.query import Query
from recommender.engine.jobs.retrieval.history import HistorySource
from recommender.engine.ragged import distinct, gather, lengths_of, positions_of, share_of_max, sum_by_group, sum_by_key


@dataclass(frozen=True)
class WalksConfig:
    edges: int = setting(3000, "The most edges that one step of a walk reads. More slows a list.", low=10, high=10**6)
    neighbours: int = setting(200, "How many of the most similar users are followed.", low=1, high=10_000)
    damping: float = setting(0.6, "How much less a busy job or user counts.", low=0, high=1)
    popularity_penalty: float = setting(0.35, "How far a walk holds back popular jobs (RP3beta's beta).", low=0, high=1)


class WalkScores(NamedTuple):
    rp3beta: Floats  # the neighbours' weight, less a part of the job's popularity
    per_user: Floats  # less all of it
    nearest: Floats  # mostly from the nearest neighbours
    recent: Floats  # mostly from what they did in the last days
    support: Floats  # how many neighbours lead there


class Walk(NamedTuple):
    rows: Ints  # the jobs that it reached
    scores: Floats  # (WalkScores, rows)

    @property
    def hits(self) -> Hits:
        return self.rows, WalkScores(*self.scores).rp3beta

    def at(self, rows: Ints) -> WalkScores:
        """0 for a row that was not reached."""
        if not len(self.rows):
            return WalkScores(*np.zeros((len(self.scores), len(rows))))
        positions = positions_of(self.rows, rows)
        return WalkScores(*self.scores.take(positions, axis=1) * (positions >= 0))


class Walker:
    """Walks for one user, and never through that user's own edges."""

    def __init__(self, graph: Graph, user: int | None, config: WalksConfig) -> None:
        self._graph, self._config = graph, config
        self._own = -1 if user is None else int(sorted_positions(graph.users, user))

    def from_jobs(self, rows: Ints, weights: Floats) -> Walk:
        return self._to_jobs(*self._to_users(self._graph.by_job, rows, weights))

    def from_skills(self, skills: Ints) -> Walk:
        users, shared = self._to_users(self._graph.by_skill, skills, np.ones(len(skills)))
        return self._to_jobs(users, shared / np.sqrt(self._graph.skill_counts.take(users)))

    def _to_users(self, adjacency: csr_array, starts: Ints, weights: Floats) -> tuple[Ints, Floats]:
        if not len(starts):
            return starts, weights
        known = starts < adjacency.shape[0]
        starts = starts[known]
        edges = gather(adjacency, starts, self._config.edges // max(1, len(starts)) + 1)
        degrees = np.maximum(1, lengths_of(adjacency, starts))
        weights = weights[known] / degrees**self._config.damping
        users, shared = sum_by_key(edges.columns, weights.take(edges.owners))
        others = users != self._own
        return users[others], shared[others]

    def _to_jobs(self, users: Ints, shared: Floats) -> Walk:
        if not len(users):
            return Walk(np.empty(0, np.intp), np.empty((len(WalkScores._fields), 0)))
        graph, config = self._graph, self._config
        degrees = lengths_of(graph.by_user, users).astype(np.float32)
        similarity = shared / degrees**config.damping
        nearest = top(similarity, config.neighbours)
        edges = gather(graph.by_user, users[nearest], config.edges // len(nearest) + 1)
        rows, groups = distinct(edges.columns)
        weights = similarity[nearest].take(edges.owners)
        total = sum_by_group(groups, weights)
        popularity = lengths_of(graph.by_job, rows).astype(np.float32)
        scores = WalkScores(
            rp3beta=total / popularity**config.popularity_penalty,
            per_user=total / popularity,
            nearest=sum_by_group(groups, weights**2),
            recent=sum_by_group(groups, weights / (1 + edges.values)),
            support=sum_by_group(groups, None),
        )
        return Walk(rows, np.array(scores))


class WalkSource:
    """Walks from the history, from that and the first walk's best, and from the skills."""

    def __init__(self, query: Query, history: HistorySource, walker: Walker, seeds: int, feedback_jobs: int) -> None:
        self.from_history = walker.from_jobs(history.rows, np.sqrt(history.weights))
        rows, scores = self.from_history.hits
        unseen = (positions_of(query.history_rows, rows) < 0).nonzero()[0]
        best = unseen[top(scores[unseen], seeds)]
        rows, weights = rows[best], share_of_max(scores[best])
        starts = np.concatenate([history.rows, rows])
        self.expanded = walker.from_jobs(starts, np.concatenate([history.weights, weights]))
        self.from_skills = walker.from_skills(query.skills)
        self.centroid = query.index.terms.centroid(rows[:feedback_jobs], weights)
