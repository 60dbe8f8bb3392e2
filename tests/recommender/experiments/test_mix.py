import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from core.cache import ProcessCache
from recommender.experiments import figures
from recommender.experiments.figures import FigureKey, Funnel
from recommender.experiments.mix import learn_shares, measured_shares
from recommender.experiments.rollup import roll_up
from recommender.training.rebuild import rebuild
from tests.support.traffic import JOBS, event, show, small_board, started

STARTING = {"applications": 0.5, "views": 0.3, "skills": 0.2}
ALL = "applications views skills"
TURNS = [ALL.split()[part] for part in (0, 1, 2, 0, 0, 1, 0, 2, 1, 0)]


def observations(effects, lists, turns=TURNS, source_mix=ALL, base_rate=0.02):
    """Each part always has the same positions, and attention halves from the first position to the second."""
    return {
        (part, source_mix, position): Funnel(lists, 0, round(lists * base_rate * effects[part] / position))
        for position, part in enumerate(turns, 1)
    }


def test_equal_parts_get_equal_shares_though_one_has_the_best_places():
    shares = learn_shares(observations(dict.fromkeys(STARTING, 1), 1_000_000), STARTING)
    assert list(shares.values()) == pytest.approx([1 / 3] * 3, abs=0.01)


def test_shares_follow_the_true_rates():
    shares = learn_shares(observations({"applications": 1, "views": 1, "skills": 3}, 1_000_000), STARTING)
    assert list(shares.values()) == pytest.approx([0.2, 0.2, 0.6], abs=0.01)


def test_a_part_is_not_blamed_for_serving_less_keen_users():
    equal = dict.fromkeys(STARTING, 1)
    idle = observations(equal, 9_000_000, ["skills", "views"] * 5, "views skills", base_rate=0.002)
    shares = learn_shares(observations(equal, 1_000_000) | idle, STARTING)
    assert list(shares.values()) == pytest.approx([1 / 3] * 3, abs=0.01)


def test_little_evidence_moves_little():
    few = {key: Funnel(20, 0, int(key[0] == "skills")) for key in observations(STARTING, 20)}
    assert 0.2 < learn_shares(few, STARTING)["skills"] < 0.22


@given(st.lists(st.tuples(st.integers(1, 10**7), st.floats(0, 1)), min_size=10, max_size=10))
def test_no_part_is_ever_starved(cells):
    counts = [Funnel(shown, 0, int(shown * rate)) for shown, rate in cells]
    counts[0] = counts[0]._replace(applications=max(1, counts[0].applications))
    shares = learn_shares(dict(zip(observations(STARTING, 1), counts, strict=True)), STARTING)
    assert sum(shares.values()) == pytest.approx(1)
    assert min(shares.values()) >= 0.1 - 1e-9


def test_only_pages_that_parts_shared_are_evidence(api):
    small_board(api)
    api.post("events/", event("ann", "apply", "j0", show("ann", model="hybrid", sources=["skills"] * 4)))
    roll_up()
    assert measured_shares() == {}
    api.post("events/", event("bea", "apply", "j1", show("bea", model="hybrid", sources=["views", "skills"] * 2)))
    roll_up()
    ProcessCache.forget_all()
    assert measured_shares()["skills"] > STARTING["skills"]


def test_the_served_mix_follows_what_was_measured(api):
    small_board(api)
    api.post("jobs/", [{"id": f"d{n}", "title": f"Driver {n}", "company": f"d{n}"} for n in range(9)])
    api.post("events/", [event(user, "apply", f"d{n}") for user in ("bea", "cat", "dan") for n in range(9)])
    api.post("events/", event("ann", "apply", "d0"))
    rebuild("jobs")

    def by_skills():
        return sum(ref in JOBS for ref in api.ids("jobs", user="ann", model="hybrid", log="false"))

    assert by_skills() == 3
    for (part, source_mix, position), funnel in observations(
        {"applications": 1, "views": 1, "skills": 4}, 100_000
    ).items():
        figures.add(FigureKey(timezone.localdate(), "personal", "hybrid", part, source_mix, 0, position), funnel)
    roll_up()
    ProcessCache.forget_all()
    assert by_skills() == 8

    started(*[{"model": "hybrid", "overrides": {"hybrid.applications": 0.9, "hybrid.skills": 0.1}}] * 2)
    assert sum(ref in JOBS for ref in api.ids("jobs", user="ann")) == 2  # one by its share, one once the rest run out
