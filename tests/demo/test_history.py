from demo import history, loading
from demo.world import Size, World
from jobs.models import Event
from recommender.experiments.models import Experiment, Impression
from recommender.experiments.report import Report
from tests.support.traffic import counted, staff


def test_the_demo_has_lists_onboarding_and_a_running_experiment(db, settings, monkeypatch):
    settings.KINDRED_FEATURES = frozenset({"jobs", "pages"})
    monkeypatch.setattr(loading, "SIZE", Size(users=60, open_jobs=40, events=1500))
    loading.load()
    funnel = counted()
    assert funnel.shown > funnel.views > funnel.applications > 0
    assert funnel.views == Event.objects.exclude(list_id=None).count()
    assert Report.of(Experiment.objects.running().get()).sample_ratio == "ok"
    assert "Median time" in staff("all").get("/admin/").text

    lists = Impression.objects.count()
    history.add(World(loading.SIZE))
    assert Impression.objects.count() == lists
