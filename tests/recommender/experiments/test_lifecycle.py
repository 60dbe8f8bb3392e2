from collections import Counter

import pytest
from django.utils import timezone

from accounts.models import User
from core import revisions
from recommender.builds.models import Recommender, SettingsChange
from recommender.builds.settings import change_settings
from recommender.experiments import lifecycle, readings
from recommender.experiments.assignment import arm_for, bucket
from recommender.experiments.models import Enrolment, Impression
from recommender.experiments.report import Report
from recommender.tasks import measure_lists
from tests.support.traffic import counted, draft, event, fill, small_board, started, with_results

THREE = ({}, {"model": "popular"}, {"model": "skills"})


@pytest.fixture(autouse=True)
def _board(api):
    small_board(api)


def models_served(api, **query):
    api.post("users/", [{"id": f"u{n}"} for n in range(20)])
    return [api.get("recommendations/jobs/", user=f"u{n}", **query)["model"] for n in range(20)]


def test_buckets_follow_the_weights_and_differ_between_experiments():
    pairs = Counter((bucket("a", f"u{n}", [80, 0, 20]), bucket("b", f"u{n}", [1, 1])) for n in range(20_000))
    assert pairs == pytest.approx({(0, 0): 8000, (0, 1): 8000, (2, 0): 2000, (2, 1): 2000}, abs=220)


def test_no_query_is_made_while_no_experiment_runs(django_assert_num_queries):
    draft()
    revs = revisions.current()
    arm_for(1, "ann", revs, enrol=True)
    with django_assert_num_queries(0):
        assert arm_for(1, "ann", revs, enrol=True) is None


def test_users_keep_their_arm_until_the_end(api):
    experiment = started()
    first = models_served(api)
    assert set(first) == {"ranker", "popular"}
    assert models_served(api) == first
    assert Enrolment.objects.count() == 20
    assert counted(arm_id=experiment.arms.first().pk).shown == 2 * 10 * first.count("ranker")
    lifecycle.end(experiment)
    assert set(models_served(api)) == {"ranker"}


def test_the_pages_and_the_api_give_a_user_the_same_arm(api, client):
    started()
    served = models_served(api, log="false")
    for model in ("ranker", "popular"):
        user = User.objects.get(ref=f"u{served.index(model)}")
        api.post("users/", {"id": user.ref, "skills": ["Triage"]})
        User.objects.filter(pk=user.pk).update(onboarded_at=timezone.now())
        client.force_login(user)
        client.get(
            "/", headers={"User-Agent": "Mozilla/5.0 (X11; Linux x86_64; rv:130.0) Gecko/20100101 Firefox/130.0"}
        )
        assert user.impressions.get().model == user.enrolments.get().arm.model == model


def test_unlogged_lists_named_models_and_users_who_opted_out_join_nothing(api):
    started()
    assert "popular" in models_served(api, log="false")
    assert set(models_served(api, model="skills")) == {"skills"}
    api.post("users/", {"id": "ann", "personalise": False})
    api.get("recommendations/jobs/", user="ann")
    assert not Enrolment.objects.exists()
    assert not Impression.objects.exclude(arm_id=None).exists()


def test_a_reading_counts_every_application_since_the_user_joined(api):
    experiment = started()
    control, other = experiment.arms.all()
    fill(api, control, 3, 2)
    user = f"{control.pk}-0"
    times = {"j1": {"minutes": 30}, "j2": {"hours": 3}, "j3": {"days": 2}, "j4": {"days": 40}, "j5": {"hours": -3}}
    api.post("events/", [event(user, "apply", job, **when) for job, when in times.items()])
    api.post("events/", [event(user, "view", "j6"), event("ann", "apply", "j0")])
    found = [readings.sample_of(arm, experiment.started_at, timezone.now()) for arm in [control, other]]
    assert found == [(3, 2 + 1, 4 + 1, 1, 1, 2), (0, 0, 0, 0, 0, 0)]


@pytest.mark.parametrize(
    ("applicants", "headline", "finding"),
    [
        ((60, 150), "“B” wins.", "“B” brings between "),
        ((0, 90), "“B” wins.", "“B” brings at least "),
        ((100, 110), "No winner yet.", "“B” cannot be told from “A”"),
        ((1, 3), "No winner yet.", "There are too few applications"),
        ((150, 60), "“A” wins.", "“B” was stopped"),
    ],
)
def test_the_verdict_is_in_plain_words(api, applicants, headline, finding):
    report = Report.of(with_results(api, *applicants))
    assert report.headline == headline
    assert report.findings[0].startswith(finding)


def test_a_bad_split_withholds_the_verdict(api):
    experiment = started(*THREE)
    assert Report.of(experiment).headline.startswith("No data")
    for arm, applicants in zip(experiment.arms.all(), (50, 300), strict=False):
        fill(api, arm, 500, applicants)
    lifecycle.take_reading(experiment)
    report = Report.of(experiment)
    assert report.headline.startswith("Sample-ratio alarm")
    assert (report.winner, report.findings) == (None, [])


def test_the_worker_stops_an_arm_that_hurts_and_the_others_go_on(api):
    experiment = started(*THREE)
    before = models_served(api, log="false")
    for arm, applicants in zip(experiment.arms.all(), (150, 30, 150), strict=True):
        fill(api, arm, 300, applicants)
    measure_lists()
    assert [bool(arm.stopped_at) for arm in experiment.arms.all()] == [False, True, False]
    assert "popular" in before
    assert models_served(api) == [model.replace("popular", "ranker") for model in before]

    for arm in experiment.arms.filter(stopped_at=None):
        Enrolment.objects.bulk_create(Enrolment(arm=arm, user=u, at=timezone.now()) for u in users(arm.name, 400))
    lifecycle.take_reading(experiment)
    report = Report.of(experiment)
    assert report.headline == "No winner yet."
    assert report.results[1][1:3] == (300, 30)


def users(prefix, count):
    return User.objects.bulk_create(User(ref=f"{prefix}{n}") for n in range(count))


def test_it_ends_when_only_the_control_is_left(api):
    assert with_results(api, 150, 30).status == "ended"
    assert set(models_served(api)) == {"ranker"}


def test_promotion_adds_the_winners_settings_to_the_sites(api):
    change_settings("jobs", overrides={"hybrid.views": 0.1}, default_model="", by=None)
    experiment = with_results(api, 60, 150, arms=({}, {"model": "popular", "overrides": {"lists.spacing": 3}}))
    control, challenger = experiment.arms.all()
    ann = User.objects.get(ref="ann")
    with pytest.raises(lifecycle.TransitionError, match="not the winner"):
        lifecycle.promote(control, by=ann)
    lifecycle.promote(challenger, by=ann)
    assert Recommender.named("jobs").overrides == {"hybrid.views": 0.1, "lists.spacing": 3}
    assert SettingsChange.objects.latest("id").by == ann
    assert set(models_served(api)) == {"popular"}


def test_an_ended_experiments_result_outlasts_erasure(api):
    experiment = with_results(api, 60, 150)
    lifecycle.end(experiment)
    before = Report.of(experiment).results
    api.ok("DELETE", f"users/{experiment.arms.last().pk}-0/")
    lifecycle.take_reading(experiment)
    assert Report.of(experiment).results == before


def test_a_start_is_refused_without_scores_twice_or_beside_another():
    with pytest.raises(lifecycle.TransitionError, match="yet to score"):
        started({}, {"scores": None})
    with pytest.raises(lifecycle.TransitionError, match="started already"):
        lifecycle.start(started(name="First"))
    with pytest.raises(lifecycle.TransitionError, match="“First” is under way"):
        started(name="Second")
