"""Who took up which jobs and who holds which skills, laid out for short walks, and what is summed from that."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from recommender.engine.arrays import Floats, Ints
from recommender.engine.jobs.catalogue import Stock
from recommender.engine.jobs.data import Holdings
from recommender.engine.jobs.log import Log
from recommender.engine.jobs.ranker.freshness import fading
from recommender.engine.jobs.ranker.low_rank import LowRank, LowRankConfig
from recommender.engine.jobs.ranker.pulse import STIR, pulses, term_appeal
from recommender.engine.ragged import places_of


@dataclass(frozen=True)
class Graph:
    """In each matrix a row lists its newest cells first. Between people and jobs, a cell holds its age in days."""

    users: Ints  # ids, ascending
    by_job: csr_array  # (jobs, people)
    by_person: csr_array  # (people, jobs)
    by_skill: csr_array  # (skill ids, people)
    skills_held: Ints  # by each person
    pulse: Floats
    trending: Ints  # the open jobs that anyone took up, the liveliest first
    fading: Floats
    low_rank: LowRank
    appeal: Floats

    @classmethod
    def of(cls, log: Log, stock: Stock, now: float, holdings: Holdings, config: LowRankConfig) -> "Graph":
        """As things stood just before `now`."""
        touches, people = log.interest.between(-np.inf, now), len(log.users)
        ages = touches.ages(now)
        by_person = _lists(touches.people, touches.rows, ages, (people, log.jobs))
        activity = np.diff(by_person.indptr)
        by_skill, skills_held = _holders(holdings, log.users, activity, now)
        pulse = pulses(log, activity, now)
        live = stock.newest[pulse[stock.newest, STIR] > 0]
        return cls(
            log.users,
            _lists(touches.rows, touches.people, ages, (log.jobs, people)),
            by_person,
            by_skill,
            skills_held,
            pulse,
            live[np.argsort(-pulse[live, STIR], kind="stable")],
            fading(touches, stock.columns),
            LowRank.fit(touches.with_open_jobs(stock.columns.closes_at, now), config),
            term_appeal(stock, pulse, now),
        )

    def pulse_of(self, rows: Ints) -> Floats:
        """As (PULSE, rows), on a scale of logarithms."""
        return self.pulse.take(rows, axis=0, mode="clip").T


def _holders(holdings: Holdings, users: Ints, activity: Ints, now: float) -> tuple[csr_array, Ints]:
    """Those who took up any job, by skill, and how many skills each person holds."""
    people = places_of(users, holdings.users)
    held = (holdings.added_at < now) & (np.pad(activity, (0, 1))[people] > 0)
    skills, people = holdings.skills[held], people[held]
    by_skill = _lists(skills, people, np.ones(len(skills), np.int8), (skills.max(initial=0) + 1, len(users)))
    return by_skill, np.bincount(people, minlength=len(users)).astype(np.int32)


def _lists(owners: Ints, members: Ints, cells: np.ndarray, shape: tuple[int, int]) -> csr_array:
    """Each owner's members, the last given first."""
    order = np.arange(len(owners), dtype=np.int32)
    # SciPy's conversion is a counting sort, several times quicker than `argsort`.
    lists = csr_array((cells[::-1], (owners[::-1].astype(np.int32), order)), (shape[0], len(order)))
    return csr_array((lists.data, members[::-1].astype(np.int32)[lists.indices], lists.indptr), shape)
