import math

import numpy as np
import pytest

from recommender.engine.metrics import clearly_worse, estimate, score_list, summarise


def test_a_user_with_an_empty_list_counts():
    means = {name: value.mean for name, value in summarise([score_list([7, 8], {7}), score_list([], {9})]).items()}
    assert means == {"precision": 0.05, "recall": 0.5, "ndcg": 0.5, "hit_rate": 0.5}


def test_a_repeat_scores_once_and_the_list_is_cut_at_k():
    assert score_list("xaayb", {"a", "b"}, k=3) == pytest.approx((1 / 3, 1 / 2, 1 / (math.log2(3) + 1), 1))


def test_the_interval_for_yes_or_no_scores_is_wilsons():
    assert estimate([1] * 8 + [0] * 2) == pytest.approx((0.8, 0.4902, 0.9433), abs=1e-4)
    assert estimate([0] * 10) == pytest.approx((0, 0, 0.2775), abs=1e-4)
    assert estimate([]) == (0, 0, 1)


def test_the_interval_covers_the_true_mean_95_times_in_100():
    intervals = [estimate(sample) for sample in np.random.default_rng(0).beta(0.2, 0.8, (400, 200))]
    assert 0.93 <= np.mean([low <= 0.2 <= high for _, low, high in intervals]) < 1


def test_only_a_steady_loss_is_clearly_worse():
    assert clearly_worse([0.1, 0.5, 0.8, 0.3], [0.2, 0.6, 0.95, 0.4])
    assert not clearly_worse([0.1, 0.9, 0.2, 0.3], [0.6, 0.2, 0.8, 0.4])
    assert not clearly_worse([0], [1])
