"""How much interest each job has had lately, and how much the jobs with each term tend to get."""

import numpy as np

from recommender.engine.arrays import Floats, Ints, top
from recommender.engine.jobs.catalogue import Stock
from recommender.engine.jobs.data import DAY
from recommender.engine.jobs.log import Log, Touches
from recommender.engine.ragged import sums

_PEOPLE = {"day": 1, "3_days": 3, "week": 7, "month": 30, "ever": np.inf}
_APPLICANTS = {"3_days": 3, "ever": np.inf}
PULSE = (
    *(f"people_{window}" for window in _PEOPLE),
    *(f"applicants_{window}" for window in _APPLICANTS),
    "stir",  # people, each fading with the days since
    "regulars",  # people who have taken up other jobs too
    "takers_activity",  # how many jobs its people take up
)
DAY_COUNT, EVER, STIR, _REGULARS = map(PULSE.index, ("people_day", "people_ever", "stir", "regulars"))
_USUAL_JOBS = 50
_SETTLED_DAYS, _FADING_DAYS, _MOST_SETTLED = 2, 30, 20_000


def pulses(log: Log, activity: Ints, now: float) -> Floats:
    """As (jobs + 1, PULSE), in logarithms. The last row, of zeros, stands for any job that comes later."""
    # Someone who takes up very many jobs, as a recruiter does, says less about each.
    votes = np.minimum(1, _USUAL_JOBS / np.maximum(activity, 1))

    def total(touches: Touches, weights: Floats) -> Floats:
        return sums(touches.rows, weights, log.jobs + 1)

    def count(touches: Touches, days: float) -> Floats:
        recent = touches.between(now - days * DAY, now)
        return total(recent, votes[recent.people])

    touches = log.interest.between(-np.inf, now)
    own_votes, own_activity = votes[touches.people], activity[touches.people]
    columns = [
        *(count(touches, days) for days in _PEOPLE.values()),
        *(count(log.applications, days) for days in _APPLICANTS.values()),
        total(touches, own_votes / (0.5 + touches.ages(now))),
        total(touches, own_votes * (own_activity > 1)),
        total(touches, own_votes * own_activity) / np.maximum(1, total(touches, own_votes)),
    ]
    return np.log1p(np.column_stack(columns), dtype=np.float32)


def term_appeal(stock: Stock, pulse: Floats, now: float) -> Floats:
    """For each term, how far recent jobs with it beat the average. It is all that speaks for a brand-new job."""
    ages = (now - stock.columns.posted_at) / DAY
    settled = (ages > _SETTLED_DAYS).nonzero()[0]
    rows = settled[top(-ages[settled], _MOST_SETTLED)]
    vectors, weights, takers = stock.terms.by_job[rows], 1 / (1 + ages[rows] / _FADING_DAYS), pulse[rows, _REGULARS]
    surplus = takers - takers @ weights / max(weights.sum(), 1e-9)
    return ((surplus * weights) @ vectors / (weights @ vectors + 1)).astype(np.float32)
