import json

import pytest

from recommender.engine.skills.build import MODELS
from recommender.engine.skills.evaluation import evaluate
from recommender.engine.skills.holdout import simulate_onboarding


def test_a_predictable_site_is_scored_in_full(make_site):
    site = make_site([["a", "b", "c", "d"]] * 25 + [["w", "x", "y", "z"]] * 25)
    results = json.loads(json.dumps(evaluate(site.data, site.settings, list(MODELS))))
    assert set(results) == set(MODELS)
    for measures in results.values():
        means = [measures[name]["mean"] for name in ("precision", "recall", "ndcg", "found_share")]
        assert means == pytest.approx([0.2, 1, 1, 1])
        assert measures["recall"]["low"] < 1
        assert (measures["users"], measures["users_covered"]) == (10, 1)


def test_a_held_out_profile_is_not_learned_from_and_its_empty_list_counts(make_site):
    site = make_site([[f"{person}-{skill}" for skill in range(4)] for person in range(20)])
    measures = evaluate(site.data, site.settings, list(MODELS))["cooccurrence"]
    assert (measures["recall"]["mean"], measures["users_covered"], measures["users"]) == (0, 0, 4)


def test_without_profiles_each_distinct_posting_is_tested_once(make_site):
    site = make_site(postings=[("Job", ["a", "b", f"own {job}"]) for job in range(10)] * 3)
    assert evaluate(site.data, site.settings, list(MODELS))["guided"]["users"] == 2


def test_too_little_data_gives_no_results(four_profiles):
    assert evaluate(four_profiles.data, four_profiles.settings, list(MODELS)) == {}


def test_a_session_picks_hits_and_passes_over_the_rest():
    asked = []

    def suggest(picked, skipped):
        asked.append((list(picked), list(skipped)))
        return [[2, 9], [3, 8]][len(asked) - 1]

    assert simulate_onboarding(suggest, [1, 2, 3, 4, 5], rounds=2) == 0.5
    assert asked == [([1], []), ([1, 2], [9])]
