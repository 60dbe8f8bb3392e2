import pytest

from recommender.builds.models import Recommender
from recommender.experiments.models import Arm, Experiment
from tests.support.traffic import draft, small_board, staff, started, with_results

pytestmark = pytest.mark.django_db
BASE = "/admin/experiments/experiment"


def form(*arms, saved=()):
    data = {"name": "Trial", "arms-TOTAL_FORMS": len(arms), "arms-INITIAL_FORMS": len(saved)}
    for n, arm in enumerate(arms):
        values = {"name": ("Control", "Challenger", "Third")[n], "model": "ranker", "weight": 50, "overrides": ""} | arm
        data |= {f"arms-{n}-{field}": value for field, value in values.items()}
    return data | {f"arms-{n}-id": arm.pk for n, arm in enumerate(saved)}


def test_arms_are_saved_as_filled_in_with_their_settings():
    settings = "views.min_views = 3\r\n\r\n hybrid.views=1"
    reply = staff("add_experiment", "view_experiment").post(
        f"{BASE}/add/", form({}, {"overrides": settings}), follow=True
    )
    assert [(arm.name, arm.overrides) for arm in Arm.objects.all()] == [
        ("Control", {}),
        ("Challenger", {"views.min_views": 3, "hybrid.views": 1.0}),
    ]
    assert "Waiting for a worker" in reply.text
    assert "its own build" in reply.text


@pytest.mark.parametrize(
    ("arms", "message"),
    [
        (({}, {"overrides": "views.nothing = 1"}), "views.nothing is not a setting"),
        (({}, {"overrides": "views.min_views = -1"}), "must be a number from"),
        (({}, {"overrides": "views.min_views = nan"}), "must be a number from"),
        (({}, {"overrides": "views.min_views = 2.5"}), "whole number"),
        (({}, {"overrides": "<b>lots"}), "&lt;b&gt;lots” is not of the form"),
        (({}, {"overrides": "similar.anything = 1"}), "experiments leave alone"),
        (({}, {"model": "oracle"}), "valid choice"),
        (({}, {"name": "control"}), "a name of its own"),
        (({}, {"weight": 0}), "weight above 0"),
        (({"weight": 0}, {}, {}), "weight above 0"),
        (({},), "weight above 0"),
        ((), "weight above 0"),
    ],
)
def test_a_bad_arm_is_refused_with_its_cause(arms, message):
    assert message in staff("all").post(f"{BASE}/add/", form(*arms)).text
    assert not Experiment.objects.exists()


def test_editing_an_arm_requests_new_scores_for_that_arm_only():
    experiment = draft({"overrides": {"hybrid.views": 0.5}}, {})
    changes = form({"weight": 10, "overrides": "hybrid.views = 0.5"}, {"model": "skills"}, saved=experiment.arms.all())
    staff("all").post(f"{BASE}/{experiment.pk}/change/", changes)
    assert [(arm.weight, arm.scores) for arm in experiment.arms.all()] == [(10, {}), (50, None)]


def test_saving_a_draft_tries_a_failed_arm_again():
    experiment = draft({}, {"error": "MemoryError"})
    staff("all").post(f"{BASE}/{experiment.pk}/change/", form({}, {}, saved=experiment.arms.all()))
    assert [(arm.scores, arm.error) for arm in experiment.arms.all()] == [({}, ""), (None, "")]


def test_a_running_experiment_keeps_its_arms_and_cannot_be_deleted():
    experiment, admin = started(), staff("all")
    admin.post(f"{BASE}/{experiment.pk}/change/", form({"weight": 1}, {"model": "views"}, saved=experiment.arms.all()))
    assert [(arm.weight, arm.model) for arm in experiment.arms.all()] == [(50, "ranker"), (50, "popular")]
    assert "End it first" in admin.post(f"{BASE}/{experiment.pk}/delete/", {"post": "yes"}).text
    selected = {"action": "delete_selected", "_selected_action": experiment.pk, "post": "yes"}
    assert "End it first" in admin.post(f"{BASE}/", selected).text
    admin.post(f"{BASE}/{experiment.pk}/do/end/")
    admin.post(f"{BASE}/{experiment.pk}/delete/", {"post": "yes"})
    assert not Experiment.objects.exists()


def test_each_page_and_step_asks_for_its_permission(api):
    small_board(api)
    experiment = with_results(api, 60, 150)
    report, winner = f"{BASE}/{experiment.pk}/report/", {"arm": experiment.arms.last().pk}
    step = f"{BASE}/{experiment.pk}/do/{{}}/".format
    nobody, reader, runner = staff(), staff("view_experiment"), staff("change_experiment")
    for url in (report, f"{BASE}/", f"{BASE}/add/", "/admin/experiments/dailyfigure/"):
        assert nobody.get(url).status_code == 403
    assert "“B” wins." in reader.get(report).text
    assert "/do/" not in reader.get(report).text
    assert {reader.post(step(name), winner).status_code for name in ("start", "read", "end", "promote")} == {403}
    assert runner.post(step("promote"), winner).status_code == 403
    assert runner.get(step("end")).status_code == 405
    assert runner.post(step("other")).status_code == 404
    assert Experiment.objects.running().exists()
    staff("change_experiment", "change_recommender").post(step("promote"), winner)
    assert Recommender.named("jobs").default_model == "popular"


def test_a_refused_step_says_why():
    started(name="First")
    assert "“First” is under way" in staff("all").post(f"{BASE}/{draft().pk}/do/start/", follow=True).text


def test_names_stay_text():
    experiment, admin = started({}, {"name": "<i>B"}, name="<i>Trial"), staff("all")
    for url in ("/admin/", f"{BASE}/?q=trial", f"{BASE}/{experiment.pk}/report/"):
        text = admin.get(url).text
        assert "&lt;i&gt;Trial" in text
        assert "<i>" not in text
