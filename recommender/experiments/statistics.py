"""The statistics of an A/B test, made to be read every day. Nothing here knows of Django.

The interval is a normal-mixture confidence sequence, with Fieller's method for the ratio of two arms.
A user's count keeps growing after they join, so readings are more alike than those of fresh samples
would be, and the boundary is crossed less often than its level allows.
"""

import math
import operator
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from recommender.engine.arrays import Ints

# The chance that a test of equal arms ever names a winner, however often it is read.
ALPHA = 0.05
# The chance that a sound split ever raises the sample-ratio alarm.
SPLIT_ALPHA = 0.001
# The mixture's width, in applications squared. Less finds huge effects sooner, and trusts thinner evidence.
_MIXTURE = 50.0
# How near to the planned split a faulty one is expected to lie, as a number of users.
_SPLIT_PRIOR = 100.0


class Sample(NamedTuple):
    """Sums over an arm's users of their applications since they joined (`after`), and in the weeks `before`."""

    users: int = 0
    after: float = 0
    after_squares: float = 0
    before: float = 0
    before_squares: float = 0
    products: float = 0

    @classmethod
    def of(cls, users: int, after: Ints, before: Ints) -> "Sample":
        """From one pair of counts a user. Users whose counts are both 0 may be left out of the arrays."""
        return cls(users, *map(int, (after.sum(), after @ after, before.sum(), before @ before, after @ before)))

    def spread(self) -> tuple[float, float, float]:
        """The variance of `after`, that of `before`, and their covariance."""
        after, before = self.after / self.users, self.before / self.users
        return (
            self.after_squares / self.users - after**2,
            self.before_squares / self.users - before**2,
            self.products / self.users - after * before,
        )


class Lift(NamedTuple):
    """How many more applications a user makes than in the control, as a share: 0.1 is 10% more."""

    estimate: float | None = None  # None while the control has no application
    low: float = -1.0
    high: float | None = None  # None while no upper limit can be given

    @property
    def better(self) -> bool:
        return self.low > 0

    @property
    def worse(self) -> bool:
        return self.high is not None and self.high < 0


class Split(StrEnum):
    NO_DATA = "no data"
    SOUND = "sound"
    ALARM = "alarm"


def compare(control: Sample, arm: Sample, comparisons: int = 1) -> Lift:
    """The arm against the control, as one of that many comparisons which share the chance of an error."""
    if min(control.users, arm.users) < 2:
        return Lift()
    both = Sample._make(map(operator.add, control, arm))
    _, before_variance, covariance = both.spread()
    # Keen applicants stay keen, so what users did before they joined explains part of the gap between arms.
    slope = covariance / before_variance if before_variance > 0 else 0.0
    means = [
        max(0.0, (s.after - slope * s.before) / s.users + slope * both.before / both.users) for s in (control, arm)
    ]
    # An arm that drew none of the few very keen users looks steadier than it is.
    errors = [max(_unexplained(s, slope), _unexplained(both, slope)) / s.users for s in (control, arm)]
    information = sum(errors) * (control.users * arm.users / both.users) ** 2
    if information <= 0:
        return Lift()
    width = _squared_width(information, ALPHA / comparisons)
    return _ratio(means[0], width * errors[0], means[1], width * errors[1])


def _unexplained(sample: Sample, slope: float) -> float:
    after, before, covariance = sample.spread()
    return max(0.0, after - 2 * slope * covariance + slope**2 * before)


def _squared_width(information: float, alpha: float) -> float:
    """The square of the number of standard errors that a gap must pass, where a single reading would ask 1.96."""
    return (1 + _MIXTURE / information) * math.log((1 + information / _MIXTURE) / alpha**2)


def _ratio(control: float, control_slack: float, arm: float, arm_slack: float) -> Lift:
    """Every ratio r for which (arm - r × control)² is within arm_slack + r² × control_slack."""
    square, cross, constant = control**2 - control_slack, arm * control, arm**2 - arm_slack
    root = math.sqrt(max(0.0, cross**2 - square * constant))
    return Lift(
        arm / control - 1 if control else None,
        constant / (cross + root) - 1 if constant > 0 else -1.0,
        (cross + root) / square - 1 if square > 0 else None,
    )


def check_split(users: Sequence[int], weights: Sequence[int]) -> Split:
    """Whether the arms' sizes fit their weights, by a Dirichlet mixture's likelihood ratio, which may be read daily."""
    counts, planned = np.array(users), np.array(weights) > 0
    if not counts.any():
        return Split.NO_DATA
    if counts[~planned].any():
        return Split.ALARM
    counts, shares = counts[planned], np.array(weights)[planned] / sum(weights)
    prior = _SPLIT_PRIOR * shares
    evidence = _log_beta((prior + counts).tolist()) - _log_beta(prior.tolist()) - counts @ np.log(shares)
    return Split.ALARM if evidence > -math.log(SPLIT_ALPHA) else Split.SOUND


def _log_beta(values: Sequence[float]) -> float:
    return sum(map(math.lgamma, values)) - math.lgamma(sum(values))


def winner(lifts: Sequence[Lift]) -> int | None:
    """Given the other arms' lifts, the winner's index among all arms: 0 is the control, if it beat every one."""
    if ahead := [index for index, lift in enumerate(lifts) if lift.better]:
        return 1 + max(ahead, key=lambda index: lifts[index].low)
    return 0 if lifts and all(lift.worse for lift in lifts) else None
