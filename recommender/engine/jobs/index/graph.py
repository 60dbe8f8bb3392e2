"""The graph of users, jobs and skills at one moment, and what is fitted to it."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from recommender.engine.arrays import Ints
from recommender.engine.jobs.data import UserSkills
from recommender.engine.jobs.index.als import ALS, ALSConfig
from recommender.engine.jobs.index.interactions import InteractionLog
from recommender.engine.jobs.index.jobs import Segment
from recommender.engine.jobs.index.popularity import Popularity
from recommender.engine.ragged import positions_of


@dataclass(frozen=True)
class Graph:
    """A row lists its newest edges first. A user-job edge holds its age in days."""

    users: Ints  # ids, ascending
    by_job: csr_array  # (jobs, users)
    by_user: csr_array  # (users, jobs)
    by_skill: csr_array  # (skill ids, users): only users with an interaction
    skill_counts: Ints  # of each user
    popularity: Popularity
    als: ALS

    @classmethod
    def of(cls, log: InteractionLog, segment: Segment, now: float, skills: UserSkills, config: ALSConfig) -> "Graph":
        """As things stood just before `now`."""
        edges, user_count = log.interactions.between(-np.inf, now), len(log.users)
        ages = edges.ages(now)
        by_job = _adjacency(edges.rows, edges.users, ages, (log.job_count, user_count))
        by_user = _adjacency(edges.users, edges.rows, ages, (user_count, log.job_count))
        activity = np.diff(by_user.indptr)

        users = positions_of(log.users, skills.users)
        counted = (skills.at < now) & (np.pad(activity, (0, 1))[users] > 0)
        skill_ids, users = skills.skills[counted], users[counted]
        shape = skill_ids.max(initial=0) + 1, user_count
        by_skill = _adjacency(skill_ids, users, np.ones(len(users), np.int8), shape)
        skill_counts = np.bincount(users, minlength=user_count).astype(np.int32)

        popularity = Popularity.fit(log, segment, activity, now)
        als = ALS.fit(edges.on_open_jobs(segment.columns.ends_at, now), config)
        return cls(log.users, by_job, by_user, by_skill, skill_counts, popularity, als)


def _adjacency(sources: Ints, targets: Ints, values: np.ndarray, shape: tuple[int, int]) -> csr_array:
    """Each source's targets, the last given first."""
    # SciPy's conversion is a counting sort, several times quicker than `argsort`.
    cells = sources[::-1].astype(np.int32), np.arange(len(sources), dtype=np.int32)
    lists = csr_array((values[::-1], cells), (shape[0], len(sources)))
    targets = targets[::-1].astype(np.int32)[lists.indices]
    return csr_array((lists.data, targets, lists.indptr), shape)
