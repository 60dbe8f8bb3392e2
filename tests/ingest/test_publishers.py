"""Files laid out as ESCO, O*NET and CircuitVerse lay out theirs, with made-up content."""

import json

import pytest

from projects.models import Project
from skills.models import Skill

CIRCUIT = {"name": "Lone gate", "scopes": [{"id": 1, "allNodes": [], "AndGate": [{"x": 0, "y": 0}]}]}


def vocabulary():
    return {
        skill.name: (skill.category, sorted(alias.name for alias in skill.aliases.all()))
        for skill in Skill.objects.prefetch_related("aliases")
    }


@pytest.mark.parametrize("between", [" | ", "\n"])
def test_esco(ingest, between):
    ingest(
        "skills",
        "conceptType,preferredLabel,altLabels,status,broaderConceptPT\n"
        f'Skill,bake bread,"make loaves{between}knead, prove and bake",released,baking | food work\n'
        'Skill,ice cakes,"coat, glaze or ice cakes",released,baking\n',
    )
    assert vocabulary() == {
        "bake bread": ("baking", ["knead, prove and bake", "make loaves"]),
        "ice cakes": ("baking", ["coat, glaze or ice cakes"]),
    }


@pytest.mark.parametrize("names", ["Example\tCommodity Title", "Workplace Example\tElement Name"])
def test_onet_names_a_skill_once_for_each_occupation(ingest, names):
    text = f"O*NET-SOC Code\t{names}\r\n1\tLedgerPro\tAccounts\r\n2\tLEDGERPRO\tAccounts\r\n2\tPlan, Do\tPlans\r\n"
    assert "2 created, 0 updated, 0 unchanged, 1 repeated" in ingest("skills", text, name="Skills.txt").out
    assert vocabulary() == {"LedgerPro": ("Accounts", []), "Plan, Do": ("Plans", [])}


def test_skill_that_an_earlier_row_lists_as_an_alias_stays_a_skill_of_its_own(ingest):
    between = "".join(f"skill {n},,\n" for n in range(1000))
    ingest("skills", f"name,aliases,category\nbake,roast|cook in an oven,bread\n{between}roast,,meat\n")
    skills = vocabulary()
    assert (skills["bake"], skills["roast"]) == (("bread", ["cook in an oven"]), ("meat", []))


def test_own_name_beats_a_publishers(ingest):
    ingest("skills", "name,example\nWelding,Joining two pipes\n")
    assert list(vocabulary()) == ["Welding"]


def test_circuitverse_table(ingest):
    ingest(
        "projects",
        "id,name,author_id,view,stars_count,project_access_type,forked_project_id,tag_names\n"
        '1,Adder,9,40,3,Public,,"adder,logic"\n2,Copy,8,1,0,Limited access,1,\n3,Mine,8,0,0,Private,,\n',
    )
    columns = ("author", "views", "stars", "access", "forked_from", "tags")
    assert list(Project.objects.order_by("ref").values_list(*columns)) == [
        ("9", 40, 3, "public", "", ["adder", "logic"]),
        ("8", 1, 0, "limited", "1", []),
        ("8", 0, 0, "private", "", []),
    ]


@pytest.mark.parametrize("one_or_many", [lambda resource: resource, lambda resource: [resource]])
def test_circuitverse_api_reply(ingest, one_or_many):
    attributes = {"name": "Adder", "project_access_type": "Public", "view": 7, "tags": [{"id": 4, "name": "logic"}]}
    author = {"author": {"data": {"id": "9", "type": "author"}}}
    resource = {"id": "12", "type": "project", "attributes": attributes, "relationships": author}
    ingest("projects", json.dumps({"data": one_or_many(resource), "links": {}}), name="page.json")
    columns = ("ref", "name", "access", "views", "tags", "author")
    assert Project.objects.values_list(*columns).get() == ("12", "Adder", "public", 7, ["logic"], "9")


def test_saved_circuit_takes_its_files_name_as_id_and_needs_an_access(ingest):
    assert "--set access=" in ingest.refused("projects", json.dumps(CIRCUIT), name="gate.cv")
    ingest("projects", json.dumps(CIRCUIT), "--set", "access=public", name="gate.cv")
    project = Project.objects.get()
    assert (project.ref, project.name, json.loads(project.circuit.source)) == ("gate", "Lone gate", CIRCUIT)


def test_circuit_in_a_cell(ingest):
    quoted = json.dumps(CIRCUIT | {"padding": "x" * 200_000}).replace('"', '""')
    ingest("projects", f'id,access,circuit\np1,public,"{quoted}"\n')
    assert json.loads(Project.objects.get().circuit.source)["scopes"] == CIRCUIT["scopes"]


def test_circuit_files_that_are_not_circuits_or_share_a_name_are_refused(ingest):
    assert "not a saved CircuitVerse circuit" in ingest.refused("projects", "{}", "--set", "access=public", name="a.cv")
    twin = ingest.file(json.dumps(CIRCUIT), "a.cv")
    assert "2 files are called a.cv" in ingest.refused("projects", json.dumps(CIRCUIT), twin, name="a.cv")


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("id,name,visibility\np1,Secret,private\n", [], "--map access="),
        ("id,project_access_type\np1,Friends only\n", [], "access must be one of"),
        ("id,access\np1,\n", [], "access is required"),
        ("id,access\np1,private\n", ["--set", "access=public"], "could publish private ones"),
    ],
)
def test_access_is_never_assumed(ingest, text, options, cause):
    assert cause in ingest.refused("projects", text, *options)
    assert not Project.objects.exists()
