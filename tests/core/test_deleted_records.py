"""An edit that meets a deletion never brings the record back."""

import itertools
from functools import partial

import pytest
from django.contrib.auth.models import Group
from django.db import connection

from accounts.models import User
from jobs.models import Job
from projects.models import Project
from skills.merging import merge_skills
from skills.models import Skill
from tests.support.api import Api
from tests.support.races import at_once, interrupted
from tests.support.traffic import staff

pytestmark = pytest.mark.usefixtures("transactional_db")

FIELDS = {"title": "Nurse", "name": "Adder", "access": "public", "location": "Leeds"}
CHANGES = {"title": "Senior Nurse", "name": "Summer", "access": "limited", "location": "York"}
MODELS = {"jobs": Job, "projects": Project}


def admin_page(kind):
    return f"/admin/{kind}/{kind[:-1]}/"


def patch(api, client, kind, ref):
    return partial(Api(api.key).call, "PATCH", f"{kind}/{ref}/", CHANGES)


def partial_post(api, client, kind, ref):
    return partial(Api(api.key).call, "POST", f"{kind}/", {"id": ref, "description": "New"}, skip_invalid="true")


def admin_form(api, client, kind, ref):
    pk = MODELS[kind].objects.get(ref=ref).pk
    return partial(
        client.post, f"{admin_page(kind)}{pk}/change/", CHANGES | {"status": "open", "salary_period": "year"}
    )


def admin_action(api, client, kind, ref):
    pk = MODELS[kind].objects.get(ref=ref).pk
    action = "close" if kind == "jobs" else "make_private"
    return partial(client.post, admin_page(kind), {"action": action, "_selected_action": pk})


def site_form(api, client, kind, ref):
    Project.objects.filter(ref=ref).update(owner=User.objects.get(is_staff=True))
    return partial(client.post, f"/edit-project/{ref}/", CHANGES)


EDITS = [*itertools.product(MODELS, (patch, partial_post, admin_form, admin_action)), ("projects", site_form)]


@pytest.mark.parametrize(("kind", "edit"), EDITS)
def test_record_stays_deleted_wherever_in_an_edit_it_is_deleted(api, kind, edit):
    client = staff("all")
    for moment in itertools.count():
        path = f"{kind}/r{moment}/"
        api.post(f"{kind}/", FIELDS | {"id": f"r{moment}"})
        stored = api.get(path)
        delete = partial(Api(api.key).ok, "DELETE", path)
        reply, was_deleted = interrupted(edit(api, client, kind, f"r{moment}"), delete, before=moment)
        if not was_deleted:
            break
        assert reply.status_code in (200, 302, 404), moment
        assert api.call("GET", path).status_code == 404, moment
    assert api.get(path) != stored


@pytest.mark.parametrize(("kind", "edit"), [*EDITS, ("users", patch)])
def test_record_is_gone_after_an_edit_and_a_deletion_sent_at_once(api, kind, edit):
    client = staff("all")
    for number in range(6):
        path = f"{kind}/r{number}/"
        api.post(f"{kind}/", FIELDS | {"id": f"r{number}"})
        reply, _ = at_once(edit(api, client, kind, f"r{number}"), partial(Api(api.key).ok, "DELETE", path))
        assert reply.status_code in (200, 302, 404)
        assert api.call("GET", path).status_code == 404


def test_admin_does_not_insert_a_row_that_was_deleted_while_its_form_was_checked():
    if connection.vendor == "sqlite":
        pytest.skip("SQLite has one writer at a time.")
    client, group = staff("all"), Group.objects.create(name="Cooks")

    def delete_first(execute, query, params, *rest):
        if "Chefs" in (params or ()):  # first in the check that the name is free
            at_once(Group.objects.filter(pk=group.pk).delete)
        return execute(query, params, *rest)

    with connection.execute_wrapper(delete_first):
        reply = client.post(f"/admin/auth/group/{group.pk}/change/", {"name": "Chefs"})
    assert reply.status_code == 404
    assert not Group.objects.filter(pk=group.pk).exists()


def test_admin_does_not_bring_back_a_skill_that_was_merged_while_its_form_was_checked(api):
    if connection.vendor == "sqlite":
        pytest.skip("SQLite has one writer at a time.")
    api.post("skills/", [{"name": "Cookery"}, {"name": "Cooking"}])
    client, (source, target) = staff("all"), Skill.objects.order_by("name")

    def merge_first(execute, query, params, *rest):
        if "vocabulary" in (params or ()):  # as the edit takes the vocabulary's lock
            at_once(partial(merge_skills, [source.pk], into=target.pk))
        return execute(query, params, *rest)

    with connection.execute_wrapper(merge_first):
        reply = client.post(f"/admin/skills/skill/{source.pk}/change/", {"name": "Baking", "status": source.status})
    assert reply.status_code == 404
    assert list(Skill.objects.all()) == [target]
