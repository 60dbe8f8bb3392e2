import json
from io import StringIO

import pytest
from django.core.management import call_command

from recommender.builds.models import Build, Recommender
from recommender.serving import project_index
from recommender.training.rebuild import rebuild
from tests.projects.drawings import counter, decoder, full_adder, nand_adder, public

URL = "recommendations/projects/"


def build():
    assert rebuild("projects").status == Build.Status.READY


@pytest.fixture
def site(api):
    """Eight adders and eight counters."""
    adders = [public(f"adder{n}", f"Ripple adder {n}", description="Sum and carry") for n in range(8)]
    counters = [public(f"counter{n}", f"Ring counter 1{n}", description="Clock and reset", views=n) for n in range(8)]
    api.post("projects/", adders + counters)
    return api


@pytest.fixture(params=["before the first build", "built"])
def either(request, site):
    if request.param == "built":
        build()
    return site


def test_matches_come_first_with_their_reasons_and_popular_projects_fill_the_list(either):
    reply = either.get(URL, project="adder0")
    assert reply["model"] == "content"
    assert {result["id"] for result in reply["results"][:7]} == {f"adder{n}" for n in range(1, 8)}
    assert reply["results"][0]["reason"] == "Also mentions “Ripple” and “adder”"
    assert reply["results"][7:] == [
        {"id": f"counter{n}", "name": f"Ring counter 1{n}", "score": 0, "reason": "Popular on this site"}
        for n in (7, 6, 5)
    ]


@pytest.mark.parametrize("model", ["content", "topics"])
def test_a_project_made_private_or_deleted_is_gone_from_the_next_request(either, model):
    hidden, deleted, *_ = either.recommend("projects", project="adder0", model=model)
    either.ok("PATCH", f"projects/{hidden['id']}/", {"access": "private"})
    either.ok("DELETE", f"projects/{deleted['id']}/")
    results = either.recommend("projects", project="adder0", model=model)
    assert len({result["id"] for result in results} - {"adder0"}) == 10
    assert not [
        text for gone in (hidden, deleted) for text in (gone["id"], gone["name"]) if text in json.dumps(results)
    ]


def test_many_deletions_are_refilled_with_matches(site):
    build()
    for ref in site.ids("projects", project="adder0", limit=6):
        site.ok("DELETE", f"projects/{ref}/")
    assert site.ids("projects", project="adder0", limit=1)[0].startswith("adder")


def test_a_project_added_or_edited_after_the_build_has_neighbours_and_is_one(site):
    build()
    site.recommend("projects", project="adder0")
    site.post("projects/", public("new", "Theremin oscillator"))
    site.ok("PATCH", "projects/adder1/", {"name": "A theremin", "description": ""})
    assert site.ids("projects", project="new")[0] == "adder1"
    assert site.ids("projects", project="adder1")[0] == "new"
    assert "adder1" not in site.ids("projects", project="adder0", limit=7)


def test_past_the_cap_on_changes_the_database_finds_them_and_a_rebuild_is_pending(site, monkeypatch):
    monkeypatch.setattr(project_index, "MAX_OVERLAY", 3)
    build()
    site.post("projects/", [public("new", "Theremin oscillator"), public("other", "A theremin")])
    site.post("projects/", [public(f"later{n}", f"Kazoo {n}") for n in range(3)])
    assert site.ids("projects", project="new")[0] == "other"
    assert Recommender.named("projects").pending_since


def test_copies_take_one_place_and_none_beside_the_project_asked_about(either):
    either.post(
        "projects/",
        [
            public("asked", circuit=full_adder()),
            public("its fork", "Forked", circuit=full_adder(), forked_from="asked"),
            public("fork", circuit=nand_adder(), forked_from="original", stars=100),
            public("original", circuit=nand_adder()),
        ],
    )
    for ref in ("asked", "its fork"):
        found = either.ids("projects", project=ref, limit=100)
        assert found[0] == "original"
        assert not {"asked", "its fork", "fork"} & set(found)


def test_a_copy_takes_over_at_once_when_the_built_original_is_hidden(site):
    site.post("projects/", [public(ref, "Theremin") for ref in ("original", "copy")] + [public("asked", "My theremin")])
    build()
    site.ok("PATCH", "projects/original/", {"access": "limited"})
    assert site.ids("projects", project="asked")[0] == "copy"


def test_an_authors_versions_of_one_design_take_one_place(site):
    site.post("projects/", [public(f"v{n}", "Ripple adder", description=f"Sum {n}", author="al") for n in range(3)])
    assert len({"v0", "v1", "v2"} & set(site.ids("projects", project="adder0", limit=8))) == 1


def test_a_draft_is_matched_by_its_text_or_its_circuit_and_is_not_stored(either):
    either.post("projects/", [public("sums", circuit=nand_adder()), public("picks", circuit=decoder())])
    either.post("projects/", public("ticks", circuit=counter(4)))

    def best(**draft):
        return [(result["id"], result["reason"]) for result in either.post(URL, draft, limit=1)["results"]]

    assert best(name="Ring counter 13")[0][0] == "counter3"
    assert best(circuit=full_adder()) == [("sums", "Has outputs that compute the same logic")]
    [(ref, reason)] = best(circuit=json.dumps(counter(3)))
    assert ref == "ticks"
    assert reason.startswith("Wired in a similar way (T flip-flop")
    assert len(either.post(URL, {"limit": 100})["results"]) == 19


@pytest.mark.parametrize(
    ("method", "body", "query", "status", "cause"),
    [
        ("GET", None, {}, 400, "project is required"),
        ("GET", None, {"project": "nobody"}, 404, "no project"),
        ("GET", None, {"project": "adder0", "model": "magic"}, 400, "model must be one of"),
        ("GET", None, {"project": "adder0", "limit": "101"}, 400, "limit must be"),
        ("POST", [], {}, 400, "one JSON object"),
        ("POST", {"name": ["x"]}, {}, 400, "name must be text"),
        ("POST", {"model": "magic"}, {}, 400, "model must be one of"),
        ("POST", {"circuit": "{"}, {}, 400, "circuit is not a saved CircuitVerse circuit"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(site, method, body, query, status, cause):
    reply = site.call(method, URL, body, **query)
    assert reply.status_code == status
    assert cause in reply.json()["detail"]


def test_the_export_gives_each_public_project_the_list_that_the_api_does(site):
    site.ok("PATCH", "projects/adder7/", {"access": "private"})
    build()
    call_command("export", "projects", "--limit", "3", stdout=(out := StringIO()))
    lines = [json.loads(line) for line in out.getvalue().splitlines()]
    assert len(lines) == 15
    assert "adder7" not in out.getvalue()
    assert lines[0] == {"project": "adder0", **site.get(URL, project="adder0", limit=3)}
