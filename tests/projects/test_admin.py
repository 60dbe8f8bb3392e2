import pytest
from django.contrib.auth.models import Permission

from accounts.models import User
from projects.models import Project
from tests.projects.drawings import full_adder, public, upload

ADMIN = "/admin/projects/project/"


@pytest.fixture
def staff(client, db):
    client.force_login(User.objects.create_superuser("admin@example.org"))
    return client


def test_staff_add_and_change_a_project_by_the_same_rules(staff, api):
    form = {"ref": "p1", "access": "public", "name": "Adder", "tags": "sum, carry"}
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
