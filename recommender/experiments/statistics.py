"""Sequential statistics for an A/B test, valid however often they are read.

The interval is a normal-mixture confidence sequence, the inverse of a mixture
sequential probability ratio test (mSPRT). CUPED reduces its variance, and Fieller's
method gives the ratio of two arms. A user's count keeps growing after they join, so
readings are more alike than fresh samples would be, and the test is conservative.
"""

import math
import operator
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from recommender.engine.arrays import Ints

# The chance that a test of equal arms ever names a winner.
ALPHA = 0.05
# The chance of ever reporting a sample ratio mismatch (SRM) where there is none.
SRM_ALPHA = 0.001
# In applications squared. Less finds huge effects sooner, and trusts thinner evidence.
_MIXTURE_SCALE = 50.0
# The Dirichlet prior's, in users: how near to the plan a faulty split is thought to be.
_SRM_CONCENTRATION = 100.0


class Sample(NamedTuple):
    """An arm's sufficient statistics, of applications `before` and `after` joining."""

    users: int = 0
    after: float = 0
    after_squares: float = 0
    before: float = 0
    before_squares: float = 0
    products: float = 0

    @classmethod
    def of(cls, users: int, after: Ints, before: Ints) -> "Sample":
        """From counts (users,). Users whose counts are both 0 may be left out."""
        sums = after.sum(), after @ after, before.sum(), before @ before, after @ before
        return cls(users, *map(int, sums))

    def moments(self) -> tuple[float, float, float]:
        """The variance of `after`, that of `before`, and their covariance."""
        after, before = self.after / self.users, self.before / self.users
        return (
            self.after_squares / self.users - after**2,
            self.before_squares / self.users - before**2,
            self.products / self.users - after * before,
        )

    def residual_variance(self, theta: float) -> float:
        """The variance of `after - theta × before`."""
        after, before, covariance = self.moments()
        return max(0.0, after - 2 * theta * covariance + theta**2 * before)


class Lift(NamedTuple):
    """The relative gain in applications per user over the control: 0.1 is 10% more."""

    estimate: float | None = None  # None while the control has no application
    low: float = -1.0
    high: float | None = None  # None while no upper limit can be given

    @property
    def better(self) -> bool:
        return self.low > 0

    @property
    def worse(self) -> bool:
        return self.high is not None and self.high < 0


class SampleRatio(StrEnum):
    NO_DATA = "no data"
    OK = "ok"
    MISMATCH = "mismatch"


def compare(control: Sample, arm: Sample, comparisons: int = 1) -> Lift:
    """The arm's lift, with a Bonferroni correction for that many comparisons."""
    if min(control.users, arm.users) < 2:
        return Lift()
    pooled = Sample._make(map(operator.add, control, arm))
    _, before_variance, covariance = pooled.moments()
    # CUPED: what users did before they joined explains part of the gap between arms.
    theta = covariance / before_variance if before_variance > 0 else 0.0
    centre = theta * pooled.before / pooled.users
    means, variances = [], []
    for sample in (control, arm):
        residual = (sample.after - theta * sample.before) / sample.users
        means.append(max(0.0, residual + centre))
        # An arm that drew none of the few very keen users looks steadier than it is.
        variance = max(sample.residual_variance(theta), pooled.residual_variance(theta))
        variances.append(variance / sample.users)
    information = sum(variances) * (control.users * arm.users / pooled.users) ** 2
    if information <= 0:
        return Lift()
    z_squared = _mixture_boundary(information, ALPHA / comparisons)
    return _fieller(means, [z_squared * variance for variance in variances])


def _mixture_boundary(information: float, alpha: float) -> float:
    """The squared critical value, where a fixed-horizon test would use 1.96²."""
    log_ratio = math.log((1 + information / _MIXTURE_SCALE) / alpha**2)
    return (1 + _MIXTURE_SCALE / information) * log_ratio


def _fieller(means: Sequence[float], squared_margins: Sequence[float]) -> Lift:
    """Fieller's interval: each r with (arm - r × control)² ≤ margin² + r² × the control's."""
    control, arm = means
    a, b, c = control**2 - squared_margins[0], arm * control, arm**2 - squared_margins[1]
    root = math.sqrt(max(0.0, b**2 - a * c))  # for a r² - 2 b r + c = 0
    return Lift(
        estimate=arm / control - 1 if control else None,
        low=c / (b + root) - 1 if c > 0 else -1.0,
        high=(b + root) / a - 1 if a > 0 else None,
    )


def check_sample_ratio(users: Sequence[int], weights: Sequence[int]) -> SampleRatio:
    """A sequential test for sample ratio mismatch, by a Dirichlet-multinomial Bayes factor."""
    counts, planned = np.array(users), np.array(weights) > 0
    if not counts.any():
        return SampleRatio.NO_DATA
    if counts[~planned].any():
        return SampleRatio.MISMATCH
    counts, shares = counts[planned], np.array(weights)[planned] / sum(weights)
    prior = _SRM_CONCENTRATION * shares
    log_marginal = _log_beta((prior + counts).tolist()) - _log_beta(prior.tolist())
    is_mismatch = log_marginal - counts @ np.log(shares) > -math.log(SRM_ALPHA)
    return SampleRatio.MISMATCH if is_mismatch else SampleRatio.OK


def _log_beta(values: Sequence[float]) -> float:
    return sum(map(math.lgamma, values)) - math.lgamma(sum(values))


def winner(lifts: Sequence[Lift]) -> int | None:
    """The winner's index, from the other arms' lifts. 0 is the control, if it beat all."""
    if ahead := [index for index, lift in enumerate(lifts) if lift.better]:
        return 1 + max(ahead, key=lambda index: lifts[index].low)
    return 0 if lifts and all(lift.worse for lift in lifts) else None
