import pytest
from django.contrib.auth.models import Permission

from accounts.models import User
from projects.feed import PROJECT_FEED
from projects.models import Project
from tests.projects.drawings import full_adder, public, upload
from tests.support.forms import form_on

ADMIN = "/admin/projects/project/"


@pytest.fixture
def staff(client, db):
    client.force_login(User.objects.create_superuser("admin@example.org"))
    return client


def test_staff_add_and_change_a_project_by_the_same_rules(staff, api):
    form = {"ref": "p1", "access": "public", "name": "Adder", "tags": "sum\r\ncarry"}
    assert "is not a saved CircuitVerse circuit" in staff.post(f"{ADMIN}add/", form | {"circuit": upload([])}).text
    assert staff.post(f"{ADMIN}add/", form | {"circuit": upload(full_adder())}).status_code == 302
    change = f"{ADMIN}{Project.objects.get().pk}/change/"
    assert "2 × XOR gate" in staff.get(change).text
    staff.post(change, form | {"name": "Summer", "ref": "other"})
    stored = api.get("projects/p1/")
    assert (stored["name"], stored["tags"], stored["circuit"]) == ("Summer", ["sum", "carry"], full_adder())
    assert "p1" in staff.get(ADMIN, {"q": "summer"}).text


@pytest.mark.parametrize("action", ["make_private", "delete_selected"])
def test_an_original_that_staff_remove_hands_its_place_to_a_copy(staff, api, action):
    api.post("projects/", [public(ref, circuit=full_adder()) for ref in ("original", "copy")])
    staff.post(ADMIN, {"action": action, "post": "yes", "_selected_action": Project.objects.get(ref="original").pk})
    assert Project.objects.listable().get().ref == "copy"


def test_staff_who_may_only_look_see_the_project(client, api):
    api.post("projects/", public("p1", "Adder", circuit=full_adder()))
    user = User.objects.create_user("reader@example.org", is_staff=True)
    user.user_permissions.add(Permission.objects.get(codename="view_project"))
    client.force_login(user)
    assert "2 × XOR gate" in client.get(f"{ADMIN}{Project.objects.get().pk}/change/").text


def test_addresses_follow_the_records_rule(staff, api):
    form = {"ref": "p1", "access": "public"}
    assert "must be an http" in staff.post(f"{ADMIN}add/", form | {"url": "example.com/p/1"}).text
    staff.post(f"{ADMIN}add/", form | {"url": "https://my_lab.example.com/p/1"})
    assert api.get("projects/p1/")["url"] == "https://my_lab.example.com/p/1"
    assert "already exists" in staff.post(f"{ADMIN}add/", form).text


def test_correcting_a_project_that_its_feed_withdrew_does_not_publish_it(staff, api):
    api.post("projects/", public("p1", "Addr", tags=["sum, carry"]))
    PROJECT_FEED.brought(["p1"])
    PROJECT_FEED.withdraw(["p1"])
    change = f"{ADMIN}{Project.objects.get().pk}/change/"

    staff.post(change, form_on(staff.get(change)) | {"name": "Adder"})

    project = Project.objects.with_is_public().get()
    assert (project.name, project.is_public, project.tags) == ("Adder", False, ["sum, carry"])


def test_a_project_made_private_while_its_form_was_open_stays_private(staff, api):
    api.post("projects/", public("p1", "Addr", circuit=full_adder()))
    change = f"{ADMIN}{Project.objects.get().pk}/change/"
    form = form_on(staff.get(change))
    api.ok("PATCH", "projects/p1/", {"access": "private"})

    refused = staff.post(change, form | {"name": "Adder", "remove_circuit": "on"})
    assert api.get("projects/p1/")["name"] == "Addr"
    staff.post(change, form_on(refused))

    stored = api.get("projects/p1/")
    assert (stored["name"], stored["access"], stored["circuit"]) == ("Adder", "private", None)


def test_staff_search_private_projects_too_and_by_id_or_author(staff, api):
    private = public("private", "Homework", author="al", circuit=full_adder()) | {"access": "private"}
    api.post("projects/", [public("open", "XOR gates"), public("other", "Latch"), private])
    for query, expected in [("xor gate", {"open", "private"}), ("al", {"private"}), ("other", {"other"})]:
        assert {project.ref for project in staff.get(ADMIN, {"q": query}).context["cl"].result_list} == expected
