"""Who took up which jobs and who holds which skills, laid out for short walks, with each job's recent pulse."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from recommender.engine.arrays import Floats, Ints, rows_of
from recommender.engine.jobs.data import DAY, Holdings
from recommender.engine.jobs.log import Log, Touches

_WINDOWS = {"day": 1, "3_days": 3, "week": 7, "month": 30, "ever": np.inf}
PULSE = (
    *(f"people_{name}" for name in _WINDOWS),
    "applicants_3_days",
    "applicants_ever",
    "takers_activity",
    "stir",
    "regulars",
)
_USUAL_JOBS = 50


@dataclass(frozen=True)
class Graph:
    """In each matrix a row lists its newest cells first, and a cell holds its age in days."""

    users: Ints  # ids, ascending
    by_job: csr_array  # (jobs, people)
    by_person: csr_array  # (people, jobs)
    by_skill: csr_array  # (skill ids, people)
    skills_held: Ints  # by each person
    pulse: Floats  # (jobs + 1, PULSE); the last row, of zeros, stands for any job that came later
    trending: Ints  # the open jobs that anyone took up, the liveliest first

    @classmethod
    def of(cls, log: Log, holdings: Holdings, open_rows: Ints, now: float) -> "Graph":
        """As things stood just before `now`."""
        touches, people = log.interest.between(-np.inf, now), len(log.users)
        ages = _ages(touches.at, now)
        by_person = _lists(touches.people, touches.rows, ages, (people, log.jobs))
        activity = np.diff(by_person.indptr)
        holders = rows_of(log.users, holdings.users)
        held = ((holdings.added_at < now) & (np.append(activity, 0)[holders] > 0)).nonzero()[0]
        skills = holdings.skills[held]
        pulse = _pulse(log, activity, now)
        stir = pulse[:, PULSE.index("stir")]
        live = open_rows[stir[open_rows] > 0]
        return cls(
            log.users,
            _lists(touches.rows, touches.people, ages, (log.jobs, people)),
            by_person,
            _lists(skills, holders[held], _ages(holdings.added_at[held], now), (skills.max(initial=0) + 1, people)),
            np.bincount(holders[held], minlength=people).astype(np.int32),
            pulse,
            live[np.argsort(-stir[live], kind="stable")],
        )

    def pulse_of(self, rows: Ints) -> Floats:
        """As (PULSE, rows), on a scale of logarithms."""
        return self.pulse.take(rows, axis=0, mode="clip").T


def _ages(times: Floats, now: float) -> Floats:
    return ((now - times) / DAY).astype(np.float32)


def _lists(owners: Ints, members: Ints, ages: Floats, shape: tuple[int, int]) -> csr_array:
    """Each owner's members, the last given first."""
    order = np.arange(len(owners), dtype=np.int32)
    # SciPy's conversion is a counting sort, several times quicker than `argsort`.
    lists = csr_array((ages[::-1], (owners[::-1].astype(np.int32), order)), (shape[0], len(order)))
    return csr_array((lists.data, members[::-1].astype(np.int32)[lists.indices], lists.indptr), shape)


def _pulse(log: Log, activity: Ints, now: float) -> Floats:
    # Someone who takes up very many jobs, as a recruiter does, says less about each.
    votes = np.minimum(1, _USUAL_JOBS / np.maximum(activity, 1)) ** 0.5

    def total(touches: Touches, weights: Floats) -> Floats:
        return np.bincount(touches.rows, weights, log.jobs + 1)

    def count(touches: Touches, days: float) -> Floats:
        recent = touches.between(now - days * DAY, now)
        return total(recent, votes[recent.people])

    touches = log.interest.between(-np.inf, now)
    people = [count(touches, days) for days in _WINDOWS.values()]
    applicants = [count(log.applications, days) for days in (3, np.inf)]
    takers = total(touches, activity[touches.people]) / np.maximum(1, np.bincount(touches.rows, minlength=log.jobs + 1))
    stir = total(touches, votes[touches.people] / (0.5 + _ages(touches.at, now)))
    regulars = total(touches, activity[touches.people] > 1)
    return np.log1p(np.column_stack([*people, *applicants, takers, stir, regulars]), dtype=np.float32)
