"""An erasure and an opt-out outlast the next load."""

import pytest

from accounts.models import User
from jobs.models import Event
from projects.models import Project
from skills.models import Skill

PROFILES = "id,skills\nann,Her Own Words\nbob,SQL\n"
EVENTS = "user,job,kind,at\nann,j1,view,2024-05-17\nbob,j1,view,2024-05-17\n"
PROJECTS = "id,access,author\np1,public,ann\np2,public,bob\n"


@pytest.fixture
def erased(ingest, api):
    ingest("jobs", "id,title\nj1,Nurse\n")
    for kind, text in (("profiles", PROFILES), ("events", EVENTS), ("projects", PROJECTS)):
        ingest(kind, text)
    api.ok("DELETE", "users/ann/")


def test_last_nights_files_do_not_bring_an_erased_user_back(ingest, erased):
    profiles = ingest("profiles", PROFILES).out
    assert "1 unchanged, 1 dropped because their users were erased" in profiles
    assert "--readmit" in profiles
    assert "1 unchanged, 1 dropped because their users were erased" in ingest("events", EVENTS).out
    assert "1 kept without their erased authors" in ingest("projects", PROJECTS).out

    assert list(User.objects.values_list("ref", flat=True)) == ["bob"]
    assert list(Skill.objects.values_list("name", flat=True)) == ["SQL"]
    assert dict(Project.objects.values_list("ref", "author")) == {"p1": "", "p2": "bob"}
    assert Event.objects.count() == 1


def test_api_does_not_bring_an_erased_user_back(api, erased):
    reply = api.post("users/", [{"id": "ann", "skills": ["Welding"]}, {"id": "cy"}])

    assert (reply["created"], reply["dropped"]) == (1, 1)
    assert api.call("PATCH", "users/ann/", {"skills": ["Welding"]}).status_code == 404
    assert api.post("projects/", {"id": "p1", "author": "ann"})["erased_authors"] == 1


def test_readmit_lets_only_the_loaded_ids_return(ingest, api, erased):
    api.ok("DELETE", "users/bob/")
    ingest("profiles", PROFILES, "--readmit", "--dry-run")

    assert "1 created" in ingest("profiles", "id\nann\n", "--readmit").out
    assert "1 created, 0 updated, 0 unchanged, 1 dropped" in ingest("events", EVENTS).out
    assert Event.objects.get().user.ref == "ann"
    assert "--readmit is for profiles" in ingest.refused("events", EVENTS, "--readmit")


@pytest.mark.parametrize(
    ("text", "name", "options"),
    [
        ("id,personalise\nann,\nbob,\n", "a.csv", []),
        ("id,personalise\nann,no\nann, \nbob,\n", "a.csv", []),
        ('[{"id": "ann", "personalise": null}, {"id": "bob", "personalise": ""}]', "a.json", []),
        ("id\nann\nbob\n", "a.csv", ["--set", "personalise="]),
    ],
)
def test_empty_personalise_keeps_an_opt_out_and_is_on_for_a_new_user(ingest, api, text, name, options):
    api.post("users/", {"id": "ann", "personalise": False})

    ingest("profiles", text, *options, name=name)

    assert dict(User.objects.values_list("ref", "personalise")) == {"ann": False, "bob": True}


def test_only_a_stated_true_undoes_an_opt_out_through_the_api(api):
    api.post("users/", {"id": "ann", "personalise": False})

    assert api.ok("PATCH", "users/ann/", {"personalise": None})["personalise"] is False
    assert api.ok("PATCH", "users/ann/", {"personalise": True})["personalise"] is True


def test_views_of_someone_who_opted_out_are_counted_and_not_stored(ingest):
    ingest("jobs", "id,title\nj1,Nurse\n")
    ingest("profiles", "id,personalise\nann,false\n")

    assert "1 dropped because their users turned personalisation off." in ingest("events", EVENTS).out
    assert Event.objects.get().user.ref == "bob"
