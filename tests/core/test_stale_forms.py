"""A form that was opened before someone else's change cannot undo it."""

import pytest
from django.contrib import admin
from django.contrib.auth.models import Group, Permission
from django.urls import reverse
from django_celery_beat.models import PeriodicTask
from hypothesis import given
from hypothesis import strategies as st

from accounts.models import ApiKey, User
from core.admin.base import ModelAdmin
from jobs.models import Job
from portal.projects.forms import ProjectForm
from projects.models import Project
from recommender.builds.models import Recommender
from recommender.experiments.models import Experiment
from skills.models import Skill
from tests.support.forms import form_on
from tests.support.site import fill_board, make_member, words

STALE = "this was changed after you opened the page"


def change_url(row):
    return reverse(f"admin:{row._meta.app_label}_{row._meta.model_name}_change", args=[row.pk])


def refused_then_saved(client, url, first, second):
    """Two tabs open the form, and save in turn. The second is refused, and saves again what it then shows."""
    tabs = [form_on(client.get(url)) for _ in range(2)]
    saved = client.post(url, {name: value for name, value in (tabs[0] | first).items() if value is not None})
    assert saved.status_code == 302
    refused = client.post(url, tabs[1] | second)
    assert STALE in words(refused).lower()
    assert client.post(url, form_on(refused)).status_code == 302
    return words(refused)


@pytest.fixture
def project(api, client):
    client.force_login(make_member(api))
    client.post("/new-project/", {"name": "Addr", "description": "One\r\nTwo", "tags": "a, b", "access": "public"})
    return Project.objects.get()


def test_a_project_made_private_in_one_tab_stays_private(client, project):
    refused_then_saved(client, f"/edit-project/{project.ref}/", {"access": "private"}, {"name": "Adder"})

    assert Project.objects.values_list("name", "access", "description").get() == ("Adder", "private", "One\nTwo")


def test_two_changes_to_one_field_show_both_before_the_later_one_wins(client, project):
    page = refused_then_saved(client, f"/edit-project/{project.ref}/", {"access": "private"}, {"access": "limited"})

    assert "This was changed to “Only me”" in page
    assert Project.objects.get().access == "limited"


def test_the_same_change_twice_is_not_stale(client, project):
    url = f"/edit-project/{project.ref}/"
    form = form_on(client.get(url)) | {"name": "Adder"}

    assert [client.post(url, form).status_code for _ in range(2)] == [302, 302]


def test_model_settings_keep_both_changes(admin_client):
    url = "/admin/builds/recommender/jobs/settings/"
    refused_then_saved(admin_client, url, {"views.min_views": "3", "default_model": "hybrid"}, {"history.days": "30"})

    site = Recommender.named("jobs")
    assert (site.overrides, site.default_model) == ({"views.min_views": 3, "history.days": 30}, "hybrid")


def test_a_skill_keeps_an_alias_that_was_added_meanwhile(admin_client, api):
    api.post("skills/", {"name": "PostgreSQL", "aliases": ["psql"]})
    skill = Skill.objects.get()

    refused_then_saved(admin_client, change_url(skill), {"alias_names": "psql\r\nPostgres"}, {"category": "Data"})

    assert sorted(skill.aliases.values_list("name", flat=True)) == ["Postgres", "psql"]
    assert Skill.objects.get().category == "Data"


def test_a_power_that_was_taken_away_is_not_given_back(admin_client):
    user = User.objects.create_user("bo@example.org", "pw", is_staff=True)
    user.user_permissions.set(Permission.objects.filter(codename__in=["view_job", "change_job"]))
    group = Group.objects.create(name="Readers")

    taken = {"is_staff": None, "user_permissions": None}
    refused_then_saved(admin_client, change_url(user), taken, {"groups": group.pk})

    user.refresh_from_db()
    assert (user.is_staff, user.user_permissions.count(), user.groups.get()) == (False, 0, group)


def test_a_job_keeps_a_date_that_was_set_meanwhile(admin_client, api):
    api.post("jobs/", {"id": "j1", "title": "Cook", "expires_at": "2099-01-02T10:00:00Z", "skills": ["Baking"]})

    refused_then_saved(admin_client, change_url(Job.objects.get()), {"expires_at_0": "2098-05-06"}, {"title": "Chef"})

    job = Job.objects.get()
    assert (job.title, job.expires_at.isoformat()) == ("Chef", "2098-05-06T10:00:00+00:00")


def test_a_schedule_that_was_switched_off_stays_off(admin_client):
    task = PeriodicTask.objects.filter(args='["jobs"]', enabled=True).first()

    refused_then_saved(admin_client, change_url(task), {"enabled": None}, {})

    task.refresh_from_db()
    assert not task.enabled


def test_a_key_keeps_the_name_that_it_was_given_meanwhile(admin_client, api):
    refused_then_saved(admin_client, change_url(ApiKey.objects.get()), {"name": "Careers"}, {})

    assert ApiKey.objects.get().name == "Careers"


@pytest.fixture
def experiment(admin_client):
    url = "/admin/experiments/experiment/add/"
    admin_client.post(url, form_on(admin_client.get(url)) | {"name": "Trial"})
    return Experiment.objects.get()


def test_an_arm_keeps_its_new_weight(admin_client, experiment):
    refused_then_saved(admin_client, change_url(experiment), {"arms-1-weight": "7"}, {"question": "Better?"})

    assert (experiment.arms.get(name="Challenger").weight, Experiment.objects.get().question) == (7, "Better?")


def test_changes_to_arms_are_refused_once_the_experiment_has_started(admin_client, experiment):
    form = form_on(admin_client.get(change_url(experiment))) | {"arms-1-weight": "7", "name": "Other"}
    Experiment.objects.update(status=Experiment.Status.RUNNING)

    reply = admin_client.post(change_url(experiment), form)

    assert "the experiment started after you opened" in words(admin_client.get("/admin/experiments/experiment/"))
    assert (reply.status_code, Experiment.objects.get().name) == (302, "Trial")


def test_a_place_chosen_in_another_tab_is_kept(api, client):
    fill_board(api)
    client.force_login(make_member(api))

    refused_then_saved(client, "/onboarding/work/", {"location": "York"}, {"employment_type": "Part Time"})

    assert User.objects.values_list("locations", "employment_types").get() == (["York"], ["Part Time"])


def test_every_admin_has_the_guard():
    assert [model for model, page in admin.site._registry.items() if not isinstance(page, ModelAdmin)] == []


texts = st.text(st.sampled_from('ab <&"é\n'), max_size=8).map(str.strip)


@given(shown=texts, stored=texts, sent=texts)
def test_a_form_is_refused_exactly_when_it_would_replace_an_unseen_value(shown, stored, sent):
    version = ProjectForm(initial={"description": shown}).version
    data = {"description": sent.replace("\n", "\r\n"), "access": "public", "version": version}

    form = ProjectForm(data, initial={"description": stored})

    assert form.is_valid() == (stored in (shown, sent))
    assert form["description"].value().replace("\r\n", "\n") == (stored if sent == shown else sent)
