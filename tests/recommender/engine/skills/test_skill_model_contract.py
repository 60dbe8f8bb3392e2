"""What every skill model promises."""

import dataclasses
import json
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender.engine import stored
from recommender.engine.skills.build import MODELS, SkillBuild

every_model = pytest.mark.parametrize("model", MODELS)
some_skills = st.lists(st.sampled_from("abcdefgh"), max_size=5)


@every_model
def test_no_data_gives_an_empty_list(make_site, model):
    site = make_site()
    site.build.check()
    assert site.build.suggest(model, site.settings, picked=[1], skipped=[2], title="Nurse") == []


@every_model
def test_one_profile_is_enough(make_site, model):
    site = make_site([["SQL", "Python"]])
    site.build.check()
    assert site.suggested(model, ["SQL"]) == ["Python"]


@every_model
def test_unknown_and_repeated_ids_change_nothing(four_profiles, model):
    site, known = four_profiles, four_profiles.ids["NextJS"]
    ranked = site.build.suggest(model, site.settings, picked=[known, 0, known, 10**9], skipped=[6, known])
    assert ranked
    assert ranked == site.build.suggest(model, site.settings, picked=[known])


@every_model
def test_same_data_gives_the_same_list(make_site, model):
    profiles = [["a", "b", "c"], ["a", "c"], ["b", "d"]]
    assert make_site(profiles).ask(model, ["a", "b"]) == make_site(profiles).ask(model, ["b", "a"])


@every_model
def test_saved_build_answers_alike(four_profiles, model, tmp_path):
    site = four_profiles
    stored.save(site.build, tmp_path)
    request = {"picked": [site.ids["NextJS"]], "skipped": [site.ids["Redux"]], "title": "Python developer"}
    loaded = stored.load(SkillBuild, tmp_path)
    assert loaded.suggest(model, site.settings, **request) == site.build.suggest(model, site.settings, **request)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(some_skills, max_size=8), some_skills, some_skills, some_skills, st.integers(1, 9))
def test_lists_are_distinct_eligible_and_finite(make_site, profiles, picked, skipped, hidden, limit):
    site = make_site(profiles, categories=dict.fromkeys("abcdefgh", ""))
    for model in MODELS:
        ranked = site.ask(model, picked, skipped, hidden, limit=limit)
        names = {scored.skill for scored in ranked}
        assert len(names) == len(ranked) <= limit
        assert names.isdisjoint(picked + skipped + hidden)
        assert all(math.isfinite(scored.score) for scored in ranked)
        assert [scored.score for scored in ranked] == sorted((scored.score for scored in ranked), reverse=True)
        assert {scored.cause for scored in ranked} <= {None, *picked} - {*hidden}


def test_check_refuses_scores_that_are_not_finite(four_profiles):
    pairs = four_profiles.build.profile_pairs
    broken = dataclasses.replace(pairs, counts=pairs.counts * np.inf)
    with pytest.raises(stored.BrokenBuild, match="not finite"):
        dataclasses.replace(four_profiles.build, profile_pairs=broken).check()


def test_summary_is_json_and_counts_the_data(four_profiles):
    summary = json.loads(json.dumps(four_profiles.build.summary()))
    assert (summary["skills"], summary["profiles"], summary["postings"]) == (12, 4, 0)
