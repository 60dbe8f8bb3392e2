from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender.engine.config import with_overrides
from recommender.engine.skills.build import SkillSettings
from recommender.engine.skills.data import SkillReason, basket_matrix
from recommender.engine.skills.pairs import PairCounts


def scores(ranked):
    return {scored.skill: scored.score for scored in ranked}


def test_cooccurrence_gives_the_published_worked_example(four_profiles):
    ranked = four_profiles.ask("cooccurrence", ["NextJS"])
    assert scores(ranked) == {"JavaScript": 2, "TypeScript": 2, "ReactJS": 1, "NodeJS": 1, "Redux": 1}
    assert [scored.score for scored in ranked] == [2, 2, 1, 1, 1]
    assert {(scored.reason, scored.cause) for scored in ranked} == {(SkillReason.TOGETHER, "NextJS")}


def test_cooccurrence_adds_up_the_rows_of_the_picks(four_profiles):
    ranked = four_profiles.ask("cooccurrence", ["NextJS", "Redux", "Figma"])
    assert scores(ranked) == {"JavaScript": 3, "TypeScript": 3, "NodeJS": 2, "ReactJS": 1, "Sketch": 1}
    assert ranked[-1].cause == "Figma"


def test_cosine_divides_by_the_root_of_both_totals(four_profiles):
    half = pytest.approx(0.5**0.5)
    assert scores(four_profiles.ask("cosine", ["Redux"])) == {
        "NodeJS": pytest.approx(1),
        "JavaScript": half,
        "NextJS": half,
        "TypeScript": half,
    }


@pytest.mark.parametrize("model", ["cooccurrence", "cosine"])
def test_postings_are_not_counted(make_site, model):
    site = make_site([["SQL", "Python"]], [("Analyst", ["SQL", "Excel"])])
    assert site.suggested(model, ["SQL"]) == ["Python"]


@pytest.mark.parametrize("model", ["cooccurrence", "cosine"])
def test_pairs_below_the_minimum_count_are_ignored(make_site, model):
    strict = with_overrides(SkillSettings(), {f"{model}.min_count": 2})
    site = make_site([["SQL", "Python", "R"], ["SQL", "Python"]], settings=strict)
    assert site.suggested(model, ["SQL"]) == ["Python"]


def test_counts_add_up_across_batches(monkeypatch, four_profiles):
    monkeypatch.setattr("recommender.engine.skills.pairs._PAIRS_AT_ONCE", 4)
    profiles = four_profiles.data.profiles
    assert (PairCounts.of(profiles).counts.toarray() == (profiles.T @ profiles).toarray()).all()


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.lists(st.integers(0, 7), max_size=9), max_size=12))
def test_counts_match_nested_loops(lists):
    skills = np.arange(8)
    owners = [owner for owner, skill_ids in enumerate(lists) for _ in skill_ids]
    skill_ids = [skill for one in lists for skill in one]
    pairs = PairCounts.of(basket_matrix(owners, skill_ids, owner_ids=np.arange(len(lists)), skill_ids=skills))
    expected = Counter(pair for one in lists for pair in product(set(one), repeat=2))
    assert pairs.between(skills, skills).tolist() == [[expected[a, b] for b in range(8)] for a in range(8)]
    assert pairs.frequency.tolist() == [expected[a, a] for a in range(8)]
