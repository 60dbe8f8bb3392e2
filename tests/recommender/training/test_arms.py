import pytest

from recommender.builds.models import Build, Recommender
from recommender.engine.jobs import evaluation
from recommender.engine.jobs.build import JobBuild
from recommender.experiments import lifecycle
from recommender.training import arms
from recommender.training.rebuild import rebuild
from tests.support.traffic import JOBS, draft, event, small_board, started

# Only the challenger's model takes users who have viewed just two jobs.
LOOSE = ({"model": "views", "weight": 1}, {"model": "views", "overrides": {"views.min_views": 2}, "weight": 1000})


@pytest.fixture(autouse=True)
def _board(api):
    small_board(api)
    api.post("events/", [event(f"u{n}", "view", job, hours=n + 1) for n in range(8) for job in JOBS[n % 2 :][:4]])
    api.post("events/", [event("ann", "view", job) for job in JOBS[:2]])
    rebuild("jobs")


def broken(*args):
    raise MemoryError("no room")


def test_a_drafts_arms_are_scored_offline():
    experiment = draft({"model": "views", "scores": None}, LOOSE[1] | {"scores": None})
    assert arms.has_pending_work()
    arms.prepare()
    strict, loose = (arm.scores for arm in experiment.arms.all())
    assert strict["users_covered"] == 0 < loose["users_covered"]
    assert not arms.has_pending_work()


def test_an_arm_gets_its_own_build_which_follows_the_live_one_and_goes_at_the_end(api):
    live = Recommender.named("jobs").live_id
    experiment = started(*LOOSE)
    assert experiment.status == "starting"
    arms.prepare()
    control, challenger = experiment.arms.all()
    assert (control.build_id, Recommender.named("jobs").live_id) == (None, live)
    assert api.ids("jobs", user="ann")
    assert not api.ids("jobs", user="ann", model="views")
    assert not arms.has_pending_work()

    newer = rebuild("jobs")
    arms.prepare()
    assert experiment.arms.last().build_id > newer.pk > challenger.build_id

    lifecycle.end(experiment)
    assert arms.has_pending_work()
    arms.prepare()
    assert set(Build.objects.filter(variant=challenger.variant).values_list("status", flat=True)) == {"discarded"}


def test_a_failed_build_keeps_the_experiment_from_starting(monkeypatch):
    experiment = started(*LOOSE)
    monkeypatch.setattr(JobBuild, "fit", broken)
    arms.prepare()
    experiment.refresh_from_db()
    assert (experiment.status, experiment.arms.last().error) == ("draft", "MemoryError: no room")
    assert not arms.has_pending_work()


def test_scoring_that_fails_is_reported_and_not_tried_for_ever(monkeypatch):
    experiment = draft({}, {"scores": None})
    monkeypatch.setattr(evaluation, "evaluate", broken)
    arms.prepare()
    assert experiment.arms.last().error == "MemoryError: no room"
    assert not arms.has_pending_work()
