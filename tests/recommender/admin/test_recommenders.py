import pytest
from django.contrib import admin
from django.contrib.auth.models import Permission
from django.urls import reverse

from accounts.models import User
from recommender.builds.models import Recommender, SettingsChange
from recommender.training.rebuild import rebuild
from skills.models import NoiseSkill, PendingSkill

PAGE = "/admin/builds/recommender/"


@pytest.fixture
def board(api):
    api.post(
        "jobs/", [{"id": f"j{n}", "title": f"Cook {n}", "skills": ["Baking"], "location": "York"} for n in range(14)]
    )
    api.post("users/", {"id": "ann", "skills": ["Baking"]})
    return api


def test_button_requests_a_rebuild(admin_client):
    admin_client.post(f"{PAGE}projects/rebuild/")

    assert [site.name for site in Recommender.objects.exclude(pending_since=None)] == ["projects"]
    assert "A rebuild is waiting for the worker." in admin_client.get(PAGE).text


def test_rollback_holds_until_it_is_released(admin_client, board):
    first, _second = rebuild("jobs"), rebuild("jobs")

    admin_client.post(f"{PAGE}jobs/roll-back/")
    newest = [rebuild("jobs") for _ in range(3)][-1]

    assert Recommender.named("jobs").live == first
    assert len(board.ids("jobs", user="ann")) == 10
    admin_client.post(f"{PAGE}jobs/release/")
    assert Recommender.named("jobs").live == newest


def test_settings_are_checked_kept_in_the_history_and_served(admin_client, board):
    refused = admin_client.post(f"{PAGE}jobs/settings/", {"default_model": "hybrid", "history.days": "-3"})
    assert "Nothing was saved" in refused.text

    admin_client.post(f"{PAGE}jobs/settings/", {"default_model": "hybrid", "history.days": "30", "note": "Trial"})

    change = SettingsChange.objects.get()
    assert (change.overrides, change.note, change.by.is_staff) == ({"history.days": 30}, "Trial", True)
    assert Recommender.named("jobs").pending_since
    assert board.get("recommendations/jobs/")["model"] == "hybrid"


@pytest.mark.parametrize(
    ("job", "more", "verdict"),
    [
        ("j1", {}, "The user applied for it."),
        ("j2", {}, "Closed."),
        ("j3", {}, "The user dismissed it"),
        ("j4", {"location": "Hull"}, "Filtered out."),
        ("j4", {}, "Never a candidate"),
        ("j4", {}, "Ranked "),
    ],
)
def test_inspector_says_why_a_job_is_not_shown(admin_client, board, job, more, verdict):
    board.post(
        "events/", [{"user": "ann", "kind": "apply", "job": "j1"}, {"user": "ann", "kind": "dismiss", "job": "j3"}]
    )
    board.ok("PATCH", "jobs/j2/", {"status": "closed"})

    assert verdict in admin_client.get(f"{PAGE}inspector/", {"user": "ann", "job": job} | more).text


def test_staff_who_may_only_view_cannot_act_or_inspect(client, db):
    viewer = User.objects.create_user("viewer@example.com", is_staff=True)
    viewer.user_permissions.add(Permission.objects.get(codename="view_recommender"))
    client.force_login(viewer)

    assert "Rebuild now" not in client.get(PAGE).text
    assert client.post(f"{PAGE}jobs/rebuild/").status_code == 403
    assert client.get(f"{PAGE}jobs/settings/").status_code == 403
    assert client.get(f"{PAGE}inspector/").status_code == 403


def test_every_admin_page_passes_djangos_checks():
    assert Recommender in admin.site._registry
    assert admin.site.check(None) == []


def test_every_list_opens_and_takes_any_search(admin_client, board):
    board.post("events/", [{"user": "ann", "kind": kind, "job": "j1"} for kind in ("view", "apply")])
    rebuild("jobs")

    for model in admin.site._registry:
        address = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        for query in ({}, {"q": "ann"}, {"q": "\"'%* OR ("}):
            assert admin_client.get(address, query).status_code == 200, (address, query)
        if (row := model._default_manager.first()) and model not in (Recommender, PendingSkill, NoiseSkill):
            assert admin_client.get(f"{address}{row.pk}/change/").status_code == 200, address
