import numpy as np
import pytest

from recommender.engine import stored
from recommender.engine.config import with_overrides
from recommender.engine.skills.build import SkillBuild, SkillSettings
from recommender.engine.skills.data import SkillReason
from recommender.engine.skills.retriever import conditional_mean

WEB = ["Python", "Django", "HTML", "CSS"]
DATA = ["Python", "Pandas", "Statistics"]
NURSING = ["Triage", "Wound Care", "Phlebotomy"]
KITCHEN = ["Baking", "Food Safety", "Menu Planning"]


def changed(**values):
    return with_overrides(SkillSettings(), {name.replace("__", "."): value for name, value in values.items()})


@pytest.fixture(scope="module")
def site(make_site):
    postings = [("Staff Nurse", NURSING), ("Pastry Chef", KITCHEN)]
    return make_site([WEB] * 40 + [DATA] * 12 + [NURSING] * 5 + [KITCHEN] * 5, postings)


def test_passing_over_a_skill_lowers_those_that_go_with_it(site):
    assert site.suggested("guided", ["Python"], limit=1)[0] in WEB
    assert set(site.suggested("guided", ["Python"], skipped=["Django", "HTML"], limit=2)) == {"Pandas", "Statistics"}


def test_a_second_pick_settles_the_field(site):
    assert site.suggested("guided", ["Python", "Pandas"], limit=1) == ["Statistics"]


def test_postings_alone_are_enough(make_site):
    site = make_site(postings=[("Nurse", NURSING), ("Chef", KITCHEN), ("Developer", WEB)])
    assert set(site.suggested("guided", ["Triage"], limit=2)) == {"Wound Care", "Phlebotomy"}


def test_an_advert_posted_many_times_votes_once(make_site):
    postings = [("Cook", ["Baking", "Spam"])] * 30 + [("Baker", ["Baking", "Pastry", extra]) for extra in "abc"]
    assert make_site(postings=postings).suggested("guided", ["Baking"], limit=1) == ["Pastry"]


def test_with_no_picks_the_fields_take_turns(site):
    first = set(site.suggested("guided", limit=4))
    assert [len(first & {*field} - {"Python"}) for field in (WEB, DATA, NURSING, KITCHEN)] == [1, 1, 1, 1]


def test_a_few_jobs_outrank_an_alphabetical_vocabulary(make_site):
    categories = dict.fromkeys(["Abacus", "Accents", "Acting"], "") | dict.fromkeys([*NURSING, "Vital Signs"], "Care")
    site = make_site(postings=[("Nurse", NURSING), ("Cook", ["Baking"])], categories=categories)
    *first, following = site.suggested("guided", limit=5)
    assert (set(first), following) == ({*NURSING, "Baking"}, "Vital Signs")


def test_with_no_jobs_the_broadest_names_lead_an_alphabetical_vocabulary(make_site):
    names = ["Abacus", "Acting", "Arc Welding", "Retail Sales", "Sales", "TIG Welding", "Welding"]
    assert make_site(categories=dict.fromkeys(names, "")).suggested("guided", limit=2) == ["Welding", "Sales"]


def test_a_title_gives_a_start_despite_a_typo(site):
    ranked = site.ask("guided", title="senior staff nurs", limit=3)
    assert {(scored.skill, scored.reason) for scored in ranked} == {(name, SkillReason.TITLE) for name in NURSING}


def test_a_title_that_matches_nothing_changes_nothing(site):
    assert site.ask("guided", title="zzz ***") == site.ask("guided")


def test_the_list_is_filled_when_the_evidence_runs_out(site):
    ranked = site.ask("guided", ["Triage"], limit=100)
    assert len(ranked) == len(site.ids) - 1
    assert {(scored.reason, scored.cause) for scored in ranked[:2]} == {(SkillReason.OFTEN_TOGETHER, "Triage")}
    assert {(scored.reason, scored.cause) for scored in ranked[2:]} == {(SkillReason.POPULAR, None)}


def test_a_reason_names_the_pick_behind_the_skill(site):
    causes = {scored.skill: scored.cause for scored in site.ask("guided", ["Triage", "Baking"], limit=4)}
    assert causes == {
        "Wound Care": "Triage",
        "Phlebotomy": "Triage",
        "Food Safety": "Baking",
        "Menu Planning": "Baking",
    }


def test_one_basket_is_neither_often_nor_popular(four_profiles):
    ranked = four_profiles.ask("guided", ["Figma"], limit=2)
    assert [(scored.reason, scored.cause) for scored in ranked] == [
        (SkillReason.TOGETHER, "Figma"),
        (SkillReason.OTHER, None),
    ]


def test_a_hidden_pick_still_counts_but_is_not_named(site):
    ranked = site.ask("guided", ["Triage"], hidden=["Triage", "Phlebotomy"], limit=1)
    assert [(scored.skill, scored.reason, scored.cause) for scored in ranked] == [
        ("Wound Care", SkillReason.SIMILAR_BASKETS, None)
    ]


def test_a_persons_own_wording_finds_the_known_name(site):
    [scored] = site.ask("guided", unknown=["baking bread"], limit=1)
    assert (scored.skill, scored.reason) == ("Baking", SkillReason.SIMILAR_NAME)


def test_a_vocabulary_alone_works_by_category(make_site):
    fields = {"Software": WEB, "Nursing": NURSING, "Catering": KITCHEN}
    categories = {name: field for field, names in fields.items() for name in names}
    site = make_site(categories=categories)
    assert {categories[name] for name in site.suggested("guided", limit=3)} == set(fields)
    assert set(site.suggested("guided", title="Nurse", limit=3)) == set(NURSING)
    ranked = site.ask("guided", ["Triage"], limit=2)
    assert {scored.skill for scored in ranked} == {"Wound Care", "Phlebotomy"}
    assert {(scored.reason, scored.cause) for scored in ranked} == {(SkillReason.SAME_CATEGORY, "Triage")}


def test_variety_makes_room_for_a_second_reading_of_the_pick(make_site):
    profiles = [["Python", "Django", "HTML"]] * 11 + [DATA] * 9
    plain = make_site(profiles, settings=changed(guided__variety=0))
    assert set(plain.suggested("guided", ["Python"], limit=2)) == {"Django", "HTML"}
    assert make_site(profiles).suggested("guided", ["Python"], limit=2) == ["Django", "Pandas"]


def test_a_rare_skill_survives_the_cap_on_baskets(make_site):
    site = make_site([WEB] * 500 + [["Farriery", "Forging"]], settings=changed(neighbours__max_baskets=10))
    assert site.build.models.guided.retriever.basket_count == 10
    assert site.ask("guided", ["Farriery"], limit=1)[0][::2] == ("Forging", SkillReason.TOGETHER)


def test_conditioning_matches_the_textbook_formula():
    # Means 1 and 2, variance 4, covariance 3: seeing 3 gives 2 + 3 / (4 + ridge) * (3 - 1).
    expected = conditional_mean(np.array([1.0, 2.0]), np.array([[4.0, 3.0]]), np.array([3.0]), ridge=2)
    assert expected.tolist() == [3.0]


@pytest.fixture(scope="module")
def misleading_site(make_site):
    """Every posting asks for "Synergy", which no person lists."""
    rng = np.random.default_rng(0)
    lists = [[f"{row % 4}-{skill}" for skill in rng.choice(12, 5, replace=False)] for row in range(1500)]
    postings = [("Job", [*skills, "Synergy"]) for skills in lists[500:]]
    learning = changed(ranker__min_hold_out=50, ranker__epochs=20)
    return make_site(lists[:500], postings, settings=learning)


def test_the_ranker_learns_from_held_out_profiles(misleading_site):
    learned = misleading_site
    summary = learned.build.summary()
    assert summary["weights"] == "learned"
    assert summary["learned_ndcg"] > summary["fixed_ndcg"]
    assert "Synergy" not in learned.suggested("guided", ["0-1", "0-2"], limit=5)


def test_a_learned_ranker_is_saved_whole(misleading_site, tmp_path):
    site = misleading_site
    stored.save(site.build, tmp_path)
    request = {"picked": [site.ids["0-1"]], "skipped": [site.ids["0-2"]]}
    loaded = stored.load(SkillBuild, tmp_path)
    assert loaded.suggest("guided", site.settings, **request) == site.build.suggest("guided", site.settings, **request)


def test_a_small_site_keeps_the_fixed_weights(site):
    assert (site.build.summary()["weights"], site.build.summary()["learned_ndcg"]) == ("fixed", None)
