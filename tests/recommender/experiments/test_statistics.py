import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.experiment_trials import Scenario, run
from recommender.experiments.statistics import Lift, Sample, SampleRatio, check_sample_ratio, compare, winner


def sample(after, before=None):
    return Sample.of(len(after), np.array(after, int), np.array(before or [0] * len(after), int))


def applying(users, applicants):
    return sample([1] * applicants + [0] * (users - applicants))


@pytest.mark.parametrize(
    ("users", "weights", "expected"),
    [
        ([500, 500, 0], [1, 1, 1], SampleRatio.MISMATCH),
        ([500, 500, 0], [50, 50, 0], SampleRatio.OK),
        ([0, 0, 0], [1, 1, 1], SampleRatio.NO_DATA),
        ([500, 500, 1], [50, 50, 0], SampleRatio.MISMATCH),
        ([9030, 970], [90, 10], SampleRatio.OK),
        ([51_000, 49_000], [50, 50], SampleRatio.MISMATCH),
        ([3, 0], [50, 50], SampleRatio.OK),
    ],
)
def test_sample_ratio_alarm(users, weights, expected):
    assert check_sample_ratio(users, weights) == expected


def test_interval_matches_one_worked_by_hand():
    # Variances 0.1275 (pooled, as it is the larger) and 0.16; information 71.875; so 11.679 squared errors.
    # The roots of (0.2 - 0.1 r)² = 11.679 × (0.00016 + 0.0001275 r²) are 1.3286 and 3.3713.
    assert compare(applying(1000, 100), applying(1000, 200)) == pytest.approx((1, 0.3286, 2.3713), abs=0.002)


def test_one_very_keen_user_does_not_win_a_test():
    assert not compare(applying(1000, 100), sample([1] * 100 + [5000] + [0] * 899)).better


def test_keener_users_in_one_arm_are_not_taken_for_a_lift():
    control, arm = [4] * 400 + [0] * 600, [4] * 600 + [0] * 400
    assert compare(sample(control), sample(arm)).better
    noise = [0, 1] * 500
    fair = compare(*(sample(np.add(keen, noise).tolist(), keen) for keen in (control, arm)))
    assert fair.estimate == pytest.approx(0, abs=0.01)


def test_more_arms_widen_each_interval():
    alone, one_of_five = (compare(applying(1000, 100), applying(1000, 200), n) for n in (1, 5))
    assert one_of_five.low < alone.low < alone.high < one_of_five.high


def test_an_arm_with_no_applications_is_found_to_hurt():
    assert compare(applying(500, 80), applying(500, 0)).worse
    assert compare(applying(500, 0), applying(500, 80)).better


def test_winner_is_the_surest_gain_or_a_control_that_beat_all():
    ahead, far_ahead, unclear, behind = (
        Lift(0.5, 0.01, 1),
        Lift(0.3, 0.2, 0.4),
        Lift(0, -0.1, 0.1),
        Lift(-0.3, -0.4, -0.2),
    )
    assert [winner(lifts) for lifts in ([ahead, far_ahead], [behind, unclear], [behind, behind])] == [2, None, 0]


users = st.lists(st.tuples(st.integers(0, 300), st.integers(0, 300)), max_size=40)


@given(users, users)
def test_interval_holds_its_estimate_and_agrees_from_either_side(one, other):
    control, arm = (sample([pair[0] for pair in group], [pair[1] for pair in group]) for group in (one, other))
    lift = compare(control, arm)
    if lift.estimate is not None:
        assert lift.low - 1e-9 <= lift.estimate <= (np.inf if lift.high is None else lift.high) + 1e-9
    assert lift.better == compare(arm, control).worse


def test_equal_arms_read_daily_seldom_name_a_winner():
    shares = run(Scenario("A/A", users=2000, tail="pareto"), trials=150)
    assert shares.named <= 0.05
    assert shares.naive > 0.05  # so the simulation is one that a careless method fails


def test_a_true_lift_is_found_and_covered():
    shares = run(Scenario("+60%", lift=0.6), trials=40)
    assert shares.found >= 0.9
    assert shares.covered >= 0.95
