from importlib import import_module

import pytest
from django.contrib.auth.models import Permission
from django.db.migrations.loader import MigrationLoader

from accounts.models import User
from jobs.reextraction import reextract, stale_batches
from skills.models import Skill, UserSkill
from tests.support.forms import form_on

SKILLS, QUEUE = "/admin/skills/skill/", "/admin/skills/pendingskill/"


@pytest.fixture(autouse=True)
def site(api):
    api.post("skills/", [{"name": "Node.js"}, {"name": "NodeJS"}, {"name": "Welding", "aliases": ["Brazing"]}])
    api.post("users/", {"id": "ann", "skills": ["NodeJS", "Weldng", "<b>Busking</b>"]})
    api.post("jobs/", {"id": "j", "title": "Soldering technician"})


@pytest.fixture
def staff(client):
    def sign_in(*permissions):
        user = User.objects.create_user("staff@example.org", is_staff=True)
        user.user_permissions.set(Permission.objects.filter(codename__in=permissions))
        client.force_login(user)
        return client

    return sign_in


@pytest.fixture
def keeper(staff):
    return staff("add_skill", "change_skill", "delete_skill", "view_userskill", "add_userskill")


def pk(name):
    return Skill.objects.get(name=name).pk


def edit(client, skill, **values):
    return client.post(f"{SKILLS}{pk(skill)}/change/", {"name": skill, "status": "active"} | values)


def act(client, url, action, *names):
    return client.post(url, {"action": action, "_selected_action": [pk(name) for name in names]}, follow=True)


def merge_url(*names):
    return f"{SKILLS}merge/?" + "&".join(f"skill={pk(name)}" for name in names)


def test_a_new_alias_makes_jobs_stale_and_is_then_read_from_them(api, keeper):
    assert not stale_batches()
    edit(keeper, "Welding", alias_names="Brazing\r\nSoldering")
    reextract(*stale_batches())
    assert api.get("jobs/j/")["extracted_skills"] == ["Welding"]


def test_an_admins_alias_outlasts_a_reload_of_the_vocabulary(api, keeper):
    edit(keeper, "Welding", alias_names="Brazing\nSoldering")
    api.post("skills/", {"name": "Welding", "aliases": []})
    assert api.get("skills/", q="welding")["results"][0]["aliases"] == ["Soldering"]


def test_a_renamed_skill_keeps_its_old_name_as_an_alias(api, keeper):
    edit(keeper, "Welding", name="Brazing", alias_names="Brazing")
    assert api.get("skills/", q="welding")["results"] == [{"name": "Brazing", "aliases": ["Welding"], "category": ""}]


def test_a_name_that_another_skill_has_is_refused(keeper):
    assert "already names the skill “Node.js”" in edit(keeper, "Welding", alias_names="NODE.JS").text
    assert "already names the skill “Welding”" in keeper.post(f"{SKILLS}add/", {"name": "brazing"}).text


def test_an_added_skill_can_be_searched_for_at_once(api, keeper):
    keeper.post(f"{SKILLS}add/", {"name": "Glazing", "alias_names": "Glasswork", "status": "active"})
    assert api.get("skills/", q="glassw")["results"][0]["name"] == "Glazing"


def test_a_hidden_skill_is_gone_from_search_and_stays_hidden_when_a_job_is_tagged_with_it(api, keeper):
    act(keeper, SKILLS, "hide", "Welding")
    api.post("jobs/", {"id": "k", "title": "Welder", "skills": ["Welding"]})
    assert api.get("skills/", q="welding")["results"] == []


def test_the_list_is_searched_through_aliases(keeper):
    assert [skill.name for skill in keeper.get(SKILLS, {"q": "BRAZ"}).context["cl"].result_list] == ["Welding"]


def test_a_merge_happens_only_once_confirmed(api, keeper):
    confirmation = act(keeper, SKILLS, "merge", "Node.js", "NodeJS")
    assert "cannot be undone" in confirmation.text
    assert api.get("users/ann/")["skills"][0] == "NodeJS"
    url, keep = confirmation.redirect_chain[0][0], pk("Node.js")
    assert "Merged NodeJS into Node.js" in keeper.post(url, {"keep": keep}, follow=True).text
    assert api.get("users/ann/")["skills"][0] == "Node.js"
    assert "skills that still exist" in keeper.post(url, {"keep": keep}, follow=True).text


def test_one_skill_is_offered_others_to_merge_with(keeper):
    page = keeper.get(f"{SKILLS}{pk('NodeJS')}/merge_one/", follow=True)
    assert [name for name, _ in page.context["others"]] == ["Node.js"]


def test_a_pair_leaves_the_likely_duplicates_once_it_is_said_to_differ(keeper):
    assert "1 likely duplicate" in keeper.get(f"{SKILLS}duplicates/").text
    page = keeper.post(f"{SKILLS}duplicates/", {"skill": [pk("NodeJS"), pk("Node.js")]}, follow=True)
    assert "0 likely duplicates" in page.text


def test_the_queue_lists_pending_names_as_text_until_they_are_approved(api, keeper):
    page = keeper.get(QUEUE).text
    assert "&lt;b&gt;Busking" in page
    assert "Merge into Welding" in page
    queue = act(keeper, QUEUE, "approve", "<b>Busking</b>").context["cl"].result_list
    assert [skill.name for skill in queue] == ["Weldng"]
    assert api.get("skills/", q="busking")["results"][0]["name"] == "<b>Busking</b>"


def test_peoples_skills_are_added_and_found_by_person_or_skill(keeper):
    url = "/admin/skills/userskill/"
    keeper.post(f"{url}add/", {"user": User.objects.get(ref="ann").pk, "skill": pk("Welding")})
    assert keeper.get(url, {"q": "ann"}).context["cl"].result_count == 4
    assert list(keeper.get(url, {"q": "brazing"}).context["cl"].result_list) == [UserSkill.objects.latest("pk")]


def test_a_pending_name_goes_when_staff_take_it_from_its_last_holder(staff):
    client, url = staff("view_userskill", "delete_userskill"), "/admin/skills/userskill/"
    held = dict(UserSkill.objects.values_list("skill__name", "pk"))
    client.post(f"{url}{held.pop('Weldng')}/delete/", {"post": "yes"})
    client.post(url, {"action": "delete_selected", "post": "yes", "_selected_action": list(held.values())})
    assert set(Skill.objects.values_list("name", flat=True)) == {"Node.js", "NodeJS", "Welding"}


@pytest.mark.parametrize(
    ("permissions", "views", "changes"),
    [([], 403, False), (["view_skill"], 200, False), (["change_skill"], 200, True), (["delete_skill"], 403, False)],
)
def test_staff_do_only_what_their_permissions_allow(staff, permissions, views, changes):
    client = staff(*permissions)
    for url in (SKILLS, QUEUE, f"{SKILLS}duplicates/", f"{SKILLS}{pk('Welding')}/change/"):
        assert client.get(url).status_code == views
    assert client.post(merge_url("Node.js", "NodeJS"), {"keep": pk("Node.js")}).status_code == 403
    assert client.post(f"{SKILLS}{pk('Welding')}/delete/", {"post": "yes"}).status_code == 403
    assert client.post(f"{SKILLS}duplicates/").status_code == (302 if changes else 403)
    act(client, QUEUE, "hide", "Weldng")
    assert (Skill.objects.get(name="Weldng").status == "hidden") == changes


def hide_by_form(keeper, name):
    url = f"{SKILLS}{pk(name)}/change/"
    assert keeper.post(url, form_on(keeper.get(url)) | {"status": "hidden"}).status_code == 302


@pytest.mark.parametrize("hide", [lambda keeper, name: act(keeper, SKILLS, "hide", name), hide_by_form])
def test_hidden_wording_is_erased_with_its_last_holder_and_a_hidden_skill_stays(api, keeper, hide):
    api.post("users/", {"id": "bo", "skills": ["Weldng"]})
    for name in ("Weldng", "NodeJS", "Weldng"):
        hide(keeper, name)
    hidden = Skill.objects.filter(status="hidden").order_by("name").values_list("name", flat=True)
    api.ok("DELETE", "users/ann/")
    assert list(hidden.all()) == ["NodeJS", "Weldng"]
    api.ok("DELETE", "users/bo/")
    assert list(hidden.all()) == ["NodeJS"]


def test_wording_that_was_hidden_and_then_approved_is_the_sites(api, keeper):
    act(keeper, SKILLS, "hide", "Weldng")
    act(keeper, SKILLS, "approve", "Weldng")
    api.ok("DELETE", "users/ann/")
    assert Skill.objects.get(name="Weldng").status == "active"


def test_wording_hidden_before_an_upgrade_is_erased_too(api):
    api.post("users/", {"id": "ann", "skills": ["Weldng", "Welding"]})
    Skill.objects.update(status="hidden")
    apps = MigrationLoader(None).project_state(("skills", "0002_hidden_while_pending")).apps
    import_module("skills.migrations.0002_hidden_while_pending").mark_own_wording(apps, None)
    api.ok("DELETE", "users/ann/")
    assert sorted(Skill.objects.values_list("name", flat=True)) == ["Node.js", "NodeJS", "Welding"]
