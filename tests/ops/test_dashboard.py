from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from django.utils.html import strip_tags

from accounts.models import User
from core import heartbeat, incidents
from core.models import Heartbeat, Incident
from recommender.builds.models import Build, Evaluation
from recommender.experiments import figures
from recommender.experiments.figures import FigureKey, Funnel
from recommender.experiments.rollup import roll_up
from recommender.training.rebuild import rebuild
from skills.models import UserSkill
from tests.support.traffic import JOBS, event, show, small_board, staff, with_results

pytestmark = pytest.mark.django_db
RESULTS = "/admin/experiments/dailyfigure/"


def words(client, url="/admin/"):
    reply = client.get(url)
    assert reply.status_code == 200
    return " ".join(strip_tags(reply.text).split())


def warnings(client=None):
    return [alert.title for alert in (client or staff("all")).get("/admin/").context["alerts"]]


@pytest.fixture
def healthy(api):
    small_board(api)
    shown = show("ann", JOBS[:8])
    api.post("events/", [event("ann", "view", job, shown) for job in JOBS[:4]])
    api.post("events/", [event("ann", "apply", "j0"), event("ann", "apply", "j1"), event("ann", "hire", "j1")])
    heartbeat.beat()
    roll_up()


def test_a_new_site_is_told_what_it_lacks():
    expected = [
        "No worker has been seen.",
        "The vocabulary is empty.",
        "No job is open.",
        "No events have arrived yet.",
    ]
    assert warnings() == expected
    assert "Nothing to show yet" in words(staff("all"), RESULTS)


def test_the_funnel_and_coverage_are_shown(healthy):
    assert warnings() == []
    funnel = "ranker for users 8 50.0% viewed: 4 25.00% applied: 2 12.500% hired: 1"
    assert funnel in words(staff("all"))
    assert "All lists 100% 1 of 1 67% 8 of 12" in words(staff("all"))
    assert funnel in words(staff("view_dailyfigure"), f"{RESULTS}?days=nonsense")


def test_results_follow_the_period(healthy):
    show("ann", days_ago=10)
    roll_up()
    assert "for users 8 " in words(staff("all"), f"{RESULTS}?days=7")
    assert "for users 12 " in words(staff("all"), f"{RESULTS}?days=30")


def test_onboarding_time_and_taps(healthy):
    now = timezone.now()
    for ref, seconds, source in (("ann", 50, "suggestion"), ("bea", 100, "search")):
        User.objects.filter(ref=ref).update(onboarding_started_at=now - timedelta(seconds=seconds), onboarded_at=now)
        UserSkill.objects.filter(user__ref=ref).update(source=source)
    assert "Median time1 min 15 s Skills added by a tap50%" in words(staff("all")).replace("sSkills", "s Skills")


def test_the_live_build_and_its_offline_scores(healthy):
    build = rebuild("jobs")
    scores = {"ranker": {"users": 9, "ndcg": {"mean": 0.25}}, "popular": {"users": 9, "ndcg": {"mean": 0.125}}}
    Evaluation.objects.create(recommender="jobs", scores=scores)
    Evaluation.objects.create(recommender="jobs", variant="arm-1", scores={})
    text = words(staff("view_build"))
    assert all(part in text for part in (f"build {build.pk}", "0.250", "popular 0.125", "Skills guided None yet"))


def test_failed_and_unreadable_builds_are_warned_of_until_a_good_one(healthy):
    Build.objects.filter(pk=rebuild("jobs").pk).update(error="A file is damaged.")
    Build.objects.create(recommender="jobs", status="failed", error="The disk is full.")
    assert warnings() == ["The last jobs build failed.", "The live jobs build cannot be read."]
    assert "The disk is full." in words(staff("all"))
    rebuild("jobs")
    assert warnings() == []


def test_silence_is_warned_of(api):
    small_board(api)
    api.post("events/", event("ann", "view", "j0", days=3, minutes=1))
    heartbeat.beat()
    Heartbeat.objects.update(at=timezone.now() - timedelta(minutes=10, seconds=1))
    figures.add(FigureKey(timezone.localdate(), "personal", "ranker", "ranker", "", 0, 1), Funnel(shown=5000))
    assert warnings() == [
        "The worker has been silent for 10\xa0minutes.",
        "Events have stopped: the latest is 3\xa0days old.",
        "Lists are shown, but no event names one.",
    ]


def test_a_stopped_arm_is_news(api, healthy):
    with_results(api, 150, 30)
    assert warnings() == ["The arm “B” was stopped."]


def test_staff_see_only_what_they_may(api, healthy):
    with_results(api, 60, 150)
    Heartbeat.objects.all().delete()
    parts = {"view_dailyfigure": "From shown to hired", "view_experiment": "“B” wins.", "view_build": "No worker"}
    for permission in (*parts, "view_skill"):
        text = words(staff(permission))
        assert {key for key, part in parts.items() if part in text} == {permission} & parts.keys()


def test_a_circuit_site_has_no_trace_of_jobs(settings):
    settings.KINDRED_FEATURES = frozenset({"projects", "pages"})
    admin = staff("all")
    context = admin.get("/admin/").context
    assert warnings(admin) == ["No worker has been seen."]
    assert [row[0].text for row in context["recommenders"].rows] == ["Projects"]
    assert not {"results", "onboarding", "reports"} & context.keys()


def test_a_circuit_site_has_no_pages_of_results_or_experiments(instance):
    instance.env["KINDRED_FEATURES"] = "projects,pages"
    code = "from config.urls import admin; print(*(url.pattern for url in admin.site.urls[0]))"
    routes = instance.run("shell", "--no-imports", "-c", code).stdout.split()
    assert "builds/recommender/" in routes
    assert not [route for route in routes if route.startswith("experiments/")]


def test_the_page_reads_no_list_and_asks_no_more_as_data_grows(api, healthy):
    admin = staff("all")

    def queries():
        with CaptureQueriesContext(connection) as captured:
            admin.get("/admin/")
        return [query["sql"] for query in captured]

    queries()
    before = queries()
    for days in range(5):
        api.post("events/", event("bea", "view", "j0", show("bea", days_ago=days, model="skills"), days=days))
    roll_up()
    assert len(queries()) == len(before)
    assert not [query for query in before if "shownlist" in query]


def test_an_encoder_that_is_off_is_noted_and_no_alarm(healthy):
    incidents.record(Incident.Kind.ENCODER, "", "No network.")
    rebuild("jobs")
    assert warnings() == []
    assert "The encoder is off" in words(staff("all"))


def test_a_missing_encoder_warns_with_its_cause_until_a_build_has_one(healthy, settings, tmp_path, request):
    rebuild("jobs")
    settings.KINDRED_ENCODER = str(tmp_path)
    assert warnings() == ["A live build was made without the encoder."]
    rebuild("jobs")
    assert warnings() == ["The encoder could not be loaded, so Kindred went by words alone."]
    assert f"The folder {tmp_path} holds none of" in words(staff("all"))
    request.getfixturevalue("encoder")
    rebuild("jobs")
    assert "encoder" not in words(staff("all"))
