"""Simulated A/B tests, read daily through the product's own statistics.

    python -m benchmarks.experiment_trials [--trials 1000]

Users are generated, and very unequal: each has a rate of applying drawn from a long-tailed distribution,
a spell of job hunting that starts and ends at random, and good and bad days within it.
"""

import argparse
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.experiments import statistics
from recommender.experiments.statistics import Sample, SampleRatio

DAYS = 30
DAYS_BEFORE = 28
DAILY_APPLICATIONS = 0.08  # of an average user, while hunting
SPELL_DAYS = 45


class Scenario(NamedTuple):
    name: str
    users: int = 5000
    weights: Sequence[int] = (50, 50)
    lift: float = 0.0  # of the last arm
    tail: str = "lognormal"
    history: bool = True  # whether the site has events from before the test


class Outcome(NamedTuple):
    """What happened on any of a test's days."""

    named: bool  # an arm was called better or worse than the control, or was stopped
    found: bool  # the last arm was called better, or worse, as it truly is
    day: float  # on which it first was
    covered: bool  # every interval held the true lift
    alarm: bool
    naive: bool  # an ordinary 95% interval on the last arm left out 0


SCENARIOS = (
    Scenario("A/A"),
    Scenario("A/A, 300 users", users=300),
    Scenario("A/A, 50,000 users", users=50_000),
    Scenario("A/A, Pareto tail", tail="pareto"),
    Scenario("A/A, Pareto tail, 90/10", tail="pareto", weights=(90, 10)),
    Scenario("A/A, no earlier events", history=False),
    Scenario("A/A/A/A", weights=(25, 25, 25, 25)),
    Scenario("+50%", lift=0.5),
    Scenario("+20%, 50,000 users", users=50_000, lift=0.2),
    Scenario("+20%, 50,000 users, no earlier events", users=50_000, lift=0.2, history=False),
    Scenario("+10%, 50,000 users", users=50_000, lift=0.1),
    Scenario("-40%", lift=-0.4),
)


def _rates(scenario: Scenario, rng: np.random.Generator) -> Floats:
    """Applications a day. The keenest 1% make about a fifth of them, or more with the Pareto tail."""
    if scenario.tail == "pareto":
        return DAILY_APPLICATIONS * 0.5 * rng.pareto(1.5, scenario.users)
    return DAILY_APPLICATIONS * rng.lognormal(-(1.5**2) / 2, 1.5, scenario.users)


def _readings(scenario: Scenario, rng: np.random.Generator) -> Iterator[list[Sample]]:
    users, weights = scenario.users, np.array(scenario.weights)
    rates = _rates(scenario, rng)
    arms = rng.choice(len(weights), users, p=weights / weights.sum())
    # Half were hunting already, and come back within days. The others arrive new, through the month.
    known = rng.random(users) < 0.5
    joined = np.where(known, rng.geometric(0.25, users) - 1, rng.integers(DAYS, size=users))
    left = joined + rng.exponential(SPELL_DAYS, users)
    days_before = known * np.minimum(DAYS_BEFORE, rng.exponential(SPELL_DAYS, users)) * scenario.history
    before = rng.poisson(rates * days_before * rng.gamma(4, 1 / 4, users))
    rates = rates * np.where(arms == len(weights) - 1, 1 + scenario.lift, 1)
    after: Ints = np.zeros(users, np.int64)
    for day in range(DAYS):
        hunting = np.flatnonzero((joined <= day) & (day < left))
        after[hunting] += rng.poisson(rates[hunting] * rng.exponential(size=len(hunting)))
        members = [np.flatnonzero((arms == arm) & (joined <= day)) for arm in range(len(weights))]
        yield [Sample.of(len(rows), after[rows], before[rows]) for rows in members]


def _naive(control: Sample, arm: Sample) -> bool:
    if not control.users or not arm.users:
        return False
    error = math.sqrt(sum(sample.moments()[0] / sample.users for sample in (control, arm)))
    return abs(arm.after / arm.users - control.after / control.users) > 1.96 * error


def trial(scenario: Scenario, rng: np.random.Generator) -> Outcome:
    truths = [0.0] * (len(scenario.weights) - 2) + [scenario.lift]
    named = missed = alarm = naive = False
    first = math.inf
    for day, (control, *others) in enumerate(_readings(scenario, rng), 1):
        lifts = [statistics.compare(control, other, len(others)) for other in others]
        named |= any(lift.better or lift.worse for lift in lifts)
        if statistics.winner(lifts) == (len(others) if scenario.lift > 0 else 0):
            first = min(first, day)
        for lift, truth in zip(lifts, truths, strict=True):
            missed |= truth < lift.low or (lift.high is not None and truth > lift.high)
        alarm |= (
            statistics.check_sample_ratio([s.users for s in (control, *others)], scenario.weights)
            == SampleRatio.MISMATCH
        )
        naive |= _naive(control, others[-1])
    return Outcome(named, math.isfinite(first), first, not missed, alarm, naive)


def run(scenario: Scenario, trials: int, seed: int = 0) -> Outcome:
    """The share of the trials for each outcome, and the median day on which the effect was found."""
    rng = np.random.default_rng(seed)
    outcomes = np.array([trial(scenario, rng) for _ in range(trials)])
    return Outcome(*outcomes.mean(axis=0))._replace(day=float(np.median(outcomes[:, 2])))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1000)
    trials = parser.parse_args().trials
    print("| Test | Ever named a winner | Median day found | Always covered | False alarm | Ordinary interval |")
    print("|---|---|---|---|---|---|")
    for scenario in SCENARIOS:
        shares = run(scenario, trials)
        named = shares.found if scenario.lift else shares.named
        day = f"{shares.day:.0f}" if math.isfinite(shares.day) else ""
        cells = f"{named:.1%}", day, f"{shares.covered:.1%}", f"{shares.alarm:.1%}", f"{shares.naive:.1%}"
        print("|", " | ".join((scenario.name, *cells)), "|", flush=True)


if __name__ == "__main__":
    main()
