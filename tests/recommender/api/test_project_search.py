import json

import pytest
from django.db import transaction

from accounts.erasure import erase_user
from accounts.models import User
from core import revisions
from projects.models import Project
from projects.records import save_projects
from recommender.builds.models import Build, Recommender, SynonymGroup
from recommender.serving import project_overlay, project_search
from recommender.training.rebuild import rebuild
from tests.projects.drawings import Drawing, adder_of_halves, counter, decoder, full_adder, nand_adder, public, saved


def build():
    assert rebuild("projects").status == Build.Status.READY


@pytest.fixture(params=["before the first build", "built", "added since the build", "past the cap"])
def load(request, api, monkeypatch):
    """Stores projects, and leaves the site in each state from which a search is answered."""

    def store(*projects):
        if request.param == "added since the build":
            api.post("projects/", public("older", "Zither"))
            build()
        api.post("projects/", list(projects))
        if request.param == "built":
            build()

    if request.param == "past the cap":
        monkeypatch.setattr(project_overlay, "MAX_FRESH", 0)
    return store


def found(api, query, match="exact", **params):
    return [one["id"] for one in api.get("projects/", q=query, **params)["results"] if one["match"] == match]


def drawn(*kinds, sheet="Main", label="", note=""):
    drawing = Drawing(sheet)
    for kind in kinds:
        drawing.part(kind, *drawing.inputs(1), label=label)
    if note:
        drawing.place("Text", label=note)
    return saved(drawing)


def test_a_circuit_is_found_by_what_it_is_and_by_what_it_has(api, load):
    load(
        public("adder", "Homework 2", circuit=full_adder()),
        public("nand", "Adder", circuit=nand_adder()),
        public("ring", "Ring Counter", circuit=counter(2)),
        public("updown", "3bit updown counter", circuit=counter(3)),
        public("dice", "Dice", circuit=drawn("SevenSegDisplay")),
        public("bcd", "BCD to 7 Segment Display", circuit=decoder()),
    )
    assert found(api, "XOR gate") == ["adder"]
    assert set(found(api, "counter circuit")) == {"ring", "updown"}
    assert found(api, "up/down counter") == ["updown"]
    assert found(api, "seven-segment display") == found(api, "7seg") == ["bcd", "dice"]


def test_sheet_names_labels_notes_and_tags_are_searched(api, load):
    load(
        public("sheets", "Untitled", circuit=adder_of_halves()),
        public("label", circuit=drawn("NotGate", label="Overflow")),
        public("note", circuit=drawn("OrGate", note="Press reset before the lift moves")),
        public("tag", "Week 4", tags=["Coursework"]),
    )
    queries = "half adder", "overflow", "lift reset", "coursework"
    assert [found(api, query) for query in queries] == [["sheets"], ["label"], ["note"], ["tag"]]


def test_and_or_and_not_name_gates_and_a_pin_does_not_name_a_flip_flop(api, load):
    load(
        public("and", circuit=drawn("AndGate")),
        public("or", "Alarm and bell", circuit=drawn("OrGate")),
        public("not", circuit=drawn("NotGate")),
        public("d", circuit=drawn("DflipFlop")),
        public("jk", circuit=drawn("JKflipFlop", label="D")),
    )
    queries = "AND gate", "or gates", "inverter", "dff", "J-K flipflop"
    assert [found(api, query) for query in queries] == [["and"], ["or"], ["not"], ["d"], ["jk"]]


@pytest.mark.parametrize(
    "spellings",
    [
        ["JK flip-flop", "jk ff", "JKFF", "J-K FlipFlops", "jk_flipflop"],
        ["FullAdder", "full adder", "fulladder", "Full-Adders"],
        ["4bit ALU", "4-bit alu", "four bit arithmetic logic unit"],
        ["3x8 decoder", "3 to 8 Decoder", "3:8 decoder"],
        ["SR latch", "S-R latch", "RS Latch"],
        ["RISC-V core", "riscv core"],
        ["Mux", "multiplexer", "multiplexors"],
    ],
)
def test_each_spelling_finds_every_other(api, spellings):
    named = [public(name, name, description=f"Number {n}00") for n, name in enumerate(spellings)]
    api.post("projects/", [*named, public("other", "Senior design: traffic light")])
    for query in spellings:
        assert set(found(api, query)) == set(spellings), query


def test_slips_and_prefixes_are_read_and_nonsense_finds_nothing(api, load):
    load(public("c", "Magnitude comparator"), public("s", "Счётчик"), public("z", "四位计数器"))
    for query in ("comparater", "cmoparator", "compar"):
        reply = api.get("projects/", q=query)
        assert ([one["id"] for one in reply["results"]], reply["corrected"]) == (["c"], "comparator")
        assert (reply["total"], reply["marked"]) == (1, ["comparator"])
    assert api.get("projects/", q="MagnitudeComparator")["corrected"] is None
    assert (found(api, "счётчик"), found(api, "计数")) == (["s"], ["z"])
    assert api.get("projects/", q="qzxwv")["results"] == []


def test_quotes_keep_words_in_a_row_and_related_projects_follow_exact_ones(api, load):
    load(public("row", "Ripple carry adder"), public("apart", "Carry ripple adder"), public("part", "Ripple adder"))
    assert found(api, "ripple carry adder") == ["row", "apart"]
    assert found(api, "ripple carry adder", "related") == ["part"]
    assert [one["id"] for one in api.get("projects/", q='"ripple carry"')["results"]] == ["row"]


def test_a_project_that_is_much_like_the_matches_is_related_and_one_shared_word_is_not_enough(api):
    about = "Falling blocks fill rows, which then vanish. Buttons rotate each piece, and a screen shows the score."
    projects = [public("match", "Tetris demo", description=about), public("like", "Quadra", description=about)]
    api.post("projects/", [*projects, public("unlike", "Flame demo")])
    for _ in range(2):
        assert (found(api, "tetris"), found(api, "tetris", "related")) == (["match"], ["like"])
        build()


def test_a_name_beats_a_description_and_popularity_orders_equals(api, load):
    load(
        public("told", "Lift", description="A counter counts the floors", stars=500),
        public("liked", "Counter", circuit=counter(2), stars=9),
        public("plain", "Counter", circuit=counter(2, spacing=70)),
    )
    assert found(api, "counter") == ["liked", "plain", "told"]


def test_copies_follow_the_other_matches(api, load):
    load(
        public("original", "Adder", circuit=full_adder()),
        public("copy", "Adder", circuit=full_adder(), stars=9),
        public("other", "Lab: an adder of NAND gates", circuit=nand_adder()),
    )
    assert found(api, "adder") == ["original", "other", "copy"]


def test_an_admins_synonyms_count_at_once(api, load):
    load(public("lift", "Elevator controller"))
    assert found(api, "paternoster") == []
    with transaction.atomic():
        SynonymGroup.objects.create(phrases=["paternoster", "elevator"])
        revisions.advance(revisions.SYNONYMS)
    assert found(api, "paternoster") == ["lift"]


def test_meaning_finds_related_projects_in_the_build_and_since(api, encoder):
    api.post("projects/", [public("built", "Elevator controller"), public("far", "Parity checker")])
    build()
    api.post("projects/", public("fresh", "Elevator control unit"))
    assert set(found(api, "lift controller", "related")) == {"built", "fresh"}


WAYS_OUT = {
    "made private": lambda api: api.ok("PATCH", "projects/secret/", {"access": "private"}),
    "made limited": lambda api: api.ok("PATCH", "projects/secret/", {"access": "limited"}),
    "withdrawn": lambda api: save_projects([{"id": "secret", "feed": Project.Feed.WITHDRAWN}]),
    "deleted": lambda api: api.ok("DELETE", "projects/secret/"),
    "erased": lambda api: erase_user(User.objects.get(ref="al")),
    "reworded": lambda api: api.ok("PATCH", "projects/secret/", {"name": "Blank"}),
}


@pytest.mark.parametrize("way", WAYS_OUT)
def test_no_word_of_a_project_outlasts_its_being_public(api, load, way):
    load(public("secret", "Theremin wave shaper"), public("stays", "Kazoo"))
    Project.objects.filter(ref="secret").update(owner=User.objects.create(ref="al"))
    queries = "theremin", "theremn", "therem", "waveshaper", '"wave shaper"'
    assert all(found(api, query) == ["secret"] for query in queries)
    with transaction.atomic():
        WAYS_OUT[way](api)
    for _ in range(2):
        for query in queries:
            reply = api.get("projects/", q=query)
            assert reply == {"results": [], "next": None, "total": 0, "corrected": None, "marked": []}
        api.post("projects/", public("later", "Ocarina"))


def test_a_project_that_is_public_again_is_found_again(api):
    api.post("projects/", public("shy", "Theremin"))
    build()
    for access, expected in [("private", []), ("public", ["shy"])]:
        api.ok("PATCH", "projects/shy/", {"access": access})
        assert found(api, "theremin") == expected


def test_a_build_holds_no_word_of_a_private_project(api):
    api.post("projects/", [public("open", "Kazoo"), public("secret", "Theremin") | {"access": "private"}])
    build()
    assert api.get("projects/", q="kazo")["corrected"] == "kazoo"
    assert "theremin" not in json.dumps(api.get("projects/", q="theremn")).lower()


def test_paging_neither_repeats_nor_skips_while_projects_come_and_go(api, load, monkeypatch):
    monkeypatch.setattr(project_search, "CANDIDATES", 5)
    load(*(public(f"c{n}", f"Counter {n}", views=n) for n in range(10)))
    reply = api.get("projects/", q="counter", limit=3)
    seen = [one["id"] for one in reply["results"]]
    api.ok("DELETE", f"projects/{seen[0]}/")
    api.post("projects/", public("new", "Counter", stars=99))
    while reply["next"]:
        reply = api.ok("GET", reply["next"].removeprefix("/api/v1/"))
        seen += [one["id"] for one in reply["results"]]
    assert sorted(seen) == [*(f"c{n}" for n in range(10)), "new"]


def test_offsets_work_and_without_a_query_every_public_project_is_listed(api):
    api.post(
        "projects/", [*(public(f"c{n}", f"Counter {n}", views=10 * n) for n in range(4)), public("blank", stars=99)]
    )
    assert found(api, "counter", limit=2, offset=1) == found(api, "counter")[1:3]
    assert [one["id"] for one in api.get("projects/")["results"]] == ["blank", "c3", "c2", "c1", "c0"]


@pytest.mark.parametrize("params", [{"q": "x" * 301}, {"q": "adder", "cursor": "forged"}])
def test_a_long_query_or_a_forged_cursor_is_refused(api, params):
    assert api.call("GET", "projects/", **params).status_code == 400


def test_many_changes_ask_for_a_rebuild(api, monkeypatch):
    monkeypatch.setattr(project_overlay, "REBUILD_AT", 2)
    api.post("projects/", [public("a", "Adder"), public("b", "Latch")])
    build()
    for ref, is_pending in [("a", False), ("b", True)]:
        api.ok("DELETE", f"projects/{ref}/")
        found(api, "adder")
        assert bool(Recommender.named("projects").pending_since) == is_pending
