import numpy as np
import pytest
from sklearn.tree import DecisionTreeRegressor

from recommender.engine.jobs.ranking.boosting import DEPTH, BoostingConfig, boost


def fitted(table, target, **config):
    """By squared error."""
    config = BoostingConfig(**{"trees": 1, "rate": 1, "feature_share": 1} | config)
    return boost(table.astype(np.float32), lambda scores: (scores - target, np.ones_like(scores)), config)


@pytest.mark.parametrize("seed", range(4))
def test_one_unpenalised_tree_is_scikit_learns_regression_tree(seed):
    rng = np.random.default_rng(seed)
    table = rng.integers(-4, 8, (600, 5)).astype(np.float32)
    target = table[:, 0] * (table[:, 1] > 3) + table[:, 2] + rng.normal(size=600)
    forest = fitted(table, target, l2_penalty=1e-9, min_hessian=3)
    tree = DecisionTreeRegressor(max_depth=DEPTH, min_samples_leaf=3).fit(table, target)
    np.testing.assert_allclose(forest.scores(table.T), tree.predict(table), atol=1e-4)


def test_a_leaf_is_a_penalised_newton_step():
    table = np.repeat([[0], [1]], [30, 20], axis=0)
    forest = fitted(table, np.repeat([-1, 4], [30, 20]), rate=0.5, l2_penalty=20)
    assert forest.scores(np.array([[-9, 0.9, 1, 9]])) == pytest.approx([-0.3, -0.3, 1, 1])


def test_no_split_sets_apart_a_few_rows_or_a_constant_feature():
    table = np.repeat([[0, 7], [1, 7]], [78, 2], axis=0)
    forest = fitted(table, np.repeat([0, 50], [78, 2]), l2_penalty=20)
    assert forest.scores(np.array([[0, 1, 1e30], [7, 7, 1e30]])) == pytest.approx([1, 1, 1])


def test_sampled_rows_and_features_still_find_a_rare_interaction_and_always_the_same_trees():
    def sample(seed):
        rng = np.random.default_rng(seed)
        table = rng.normal(size=(20_000, 4))
        table[:, 1] *= rng.random(20_000) < 0.02
        return table, 2.0 * ((table[:, 0] > 0) & (table[:, 1] > 0)) + np.sin(table[:, 2])

    forest, again = (fitted(*sample(0), trees=60, rate=0.3, feature_share=0.75, sampled_rows=2000) for _ in range(2))
    table, target = sample(1)
    errors = np.abs(forest.scores(table.T) - target)
    assert errors.mean() < 0.06
    assert np.median(errors[(table[:, 0] > 0) & (table[:, 1] > 0)]) < 0.2
    np.testing.assert_array_equal(forest.leaves, again.leaves)
