"""How much interest jobs get: by job, by term, and by a job's age."""

from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Floats, Ints, top
from recommender.engine.jobs.data import DAY
from recommender.engine.jobs.index.columns import Columns
from recommender.engine.jobs.index.interactions import InteractionLog, Interactions
from recommender.engine.jobs.index.jobs import Segment
from recommender.engine.ragged import sum_by_group

_WINDOWS = {"day": 1, "3_days": 3, "week": 7, "month": 30, "ever": np.inf}
_MAX_VOTES = 50  # a user with more jobs, such as a recruiter, says less about each
_SETTLED_DAYS, _DECAY_DAYS, _MAX_SETTLED = 2, 30, 20_000

_AGE_EDGES = np.array([0, 1, 2, 3, 5, 7, 10, 14, 21, 30, 45, 60, 90, 10**5]) * DAY
_AGES = np.minimum((_AGE_EDGES[:-1] + _AGE_EDGES[1:]) / 2, _AGE_EDGES[-2])
_PRIOR_DECAY = 1 / (1 + _AGES / (30 * DAY))
_PRIOR_WEIGHT = 200  # with so many interactions, the site's curve counts as much
_MAX_INTERACTIONS, _MIN_FRESHNESS = 200_000, 0.01
_MIN_EXPECTED = 10  # a band of ages is judged if the mean rate would give it so many


@dataclass(frozen=True)
class Popularity:
    names: list[str]
    table: Floats  # (jobs + 1, names), in logarithms; the last row is for later jobs
    trending: Ints  # the open jobs with any interaction, by decayed count
    by_term: Floats
    decay: Floats  # for each of _AGES

    @classmethod
    def fit(cls, log: InteractionLog, segment: Segment, activity: Ints, now: float) -> "Popularity":
        """`activity` is each user's number of jobs."""
        past = log.interactions.between(-np.inf, now)
        counts = _counts(log, past, activity, now)
        table = np.log1p(np.column_stack(list(counts.values())), dtype=np.float32)
        logs = dict(zip(counts, table.T, strict=True))
        active = segment.newest[logs["decayed"][segment.newest] > 0]
        trending = active[np.argsort(-logs["decayed"][active], kind="stable")]
        by_term = _target_encoding(segment, logs["returning_users"], now)
        return cls(list(counts), table, trending, by_term, _decay(past, segment.columns))

    def of(self, rows: Ints) -> dict[str, Floats]:
        return dict(zip(self.names, self.table.take(rows, axis=0, mode="clip").T, strict=True))

    def freshness(self, ages: Floats) -> Floats:
        """For ages in seconds: the interest that a job gets, as a share of a new job's."""
        return np.interp(ages, _AGES, self.decay)


def _counts(log: InteractionLog, past: Interactions, activity: Ints, now: float) -> dict[str, Floats]:
    user_votes = np.minimum(1, _MAX_VOTES / np.maximum(activity, 1))

    def recent(interactions: Interactions, window: str) -> Floats:
        kept = interactions.between(now - _WINDOWS[window] * DAY, now)
        return sum_by_group(kept.rows, user_votes[kept.users], log.job_count + 1)

    def total(weights: Floats) -> Floats:
        return sum_by_group(past.rows, weights, log.job_count + 1)

    votes, jobs = user_votes[past.users], activity[past.users]
    return {
        **{f"users_{window}": recent(past, window) for window in _WINDOWS},
        "applicants_3_days": recent(log.applications, "3_days"),
        "applicants_ever": recent(log.applications, "ever"),
        "decayed": total(votes / (0.5 + past.ages(now))),
        "returning_users": total(votes * (jobs > 1)),
        "mean_user_activity": total(votes * jobs) / np.maximum(1, total(votes)),
    }


def _target_encoding(segment: Segment, target: Floats, now: float) -> Floats:
    """How far recent jobs with each term beat the mean. Only it speaks for a new job."""
    ages = (now - segment.columns.posted_at) / DAY
    settled = (ages > _SETTLED_DAYS).nonzero()[0]
    rows = settled[top(-ages[settled], _MAX_SETTLED)]
    vectors, weights = segment.terms.by_job[rows], 1 / (1 + ages[rows] / _DECAY_DAYS)
    surplus = target[rows] - target[rows] @ weights / max(weights.sum(), 1e-9)
    return ((surplus * weights) @ vectors / (weights @ vectors + 1)).astype(np.float32)


def _decay(past: Interactions, columns: Columns) -> Floats:
    """The interaction rate by a job's age: isotonic regression, shrunk to a prior."""
    from scipy.optimize import isotonic_regression

    latest = past.where(slice(-_MAX_INTERACTIONS, None))
    latest = latest.where(latest.at < columns.ends_at[latest.rows])
    counts = np.histogram(latest.at - columns.posted_at[latest.rows], _AGE_EDGES)[0]
    # Exposure is how long jobs spent in each band of ages while the log ran.
    first = latest.at.min(initial=np.inf) - columns.posted_at
    last = np.minimum(columns.ends_at, latest.at.max(initial=0)) - columns.posted_at
    first, last = first[last > first], last[last > first]
    spans = (np.minimum(last, edge) - np.minimum(first, edge) for edge in _AGE_EDGES)
    exposure = np.diff([span.sum() for span in spans])
    judged = (exposure > 0) & (exposure * counts.sum() >= _MIN_EXPECTED * exposure.sum())
    if not counts[judged].any():
        return _PRIOR_DECAY
    rates = counts[judged] / exposure[judged]
    rates = isotonic_regression(rates, weights=exposure[judged], increasing=False).x
    curve = np.interp(_AGES, _AGES[judged], np.maximum(rates / rates[0], _MIN_FRESHNESS))
    trust = counts.sum() / (counts.sum() + _PRIOR_WEIGHT)
    return curve**trust * _PRIOR_DECAY ** (1 - trust)
