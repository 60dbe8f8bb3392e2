import re
from html import unescape

import pytest
from django.test import Client

from accounts.models import User
from portal.templatetags.marking import marked
from projects.engagement import set_star
from projects.models import Project
from projects.records import save_projects
from recommender.serving import project_search
from recommender.training.rebuild import rebuild
from tests.projects.drawings import adder_of_halves, full_adder, public


def shown(reply, part="cards"):
    return [card.ref for card in reply.context[part]]


def test_the_page_says_what_it_read_marks_the_words_and_heads_the_related(api, client):
    api.post("projects/", [public("exact", "<i> RippleCarry adder"), public("near", "Ripple adders")])
    reply = client.get("/projects/", {"q": "riple carry adder"})
    assert (shown(reply), shown(reply, "related")) == (["exact"], ["near"])
    exact, _, related = reply.text.partition("Related projects")
    assert "Showing results for <strong>ripple carry adder</strong>" in exact
    assert "&lt;i&gt; <mark>RippleCarry adder</mark>" in exact
    assert "<mark>Ripple adders</mark>" in related


def test_a_card_says_where_it_matches_if_its_name_does_not(api, client):
    told = public("told", "Lock", description="Opens a door. " * 20 + "It needs one XOR gate.")
    api.post("projects/", [public("named", "XOR gates"), public("drawn", "Week 2", circuit=adder_of_halves()), told])

    def snippets(query):
        return {card.ref: card.snippets for card in client.get("/projects/", {"q": query}).context["cards"]}

    found = snippets("xor gate")
    assert (found["named"], found["drawn"]) == ([], [("Part", "XOR gate")])
    [(_, passage)] = found["told"]
    assert (passage[0], passage.endswith("It needs one XOR gate.")) == ("…", True)
    assert snippets("half adder xor") == {"drawn": [("Sheet", "Half adder"), ("Part", "XOR gate")]}


def test_overlapping_pairs_of_characters_take_one_mark():
    assert marked("四位计数器<", {"计数", "数器"}) == "四位<mark>计数器</mark>&lt;"


def test_a_design_takes_one_place_whether_its_copies_are_in_the_build_or_not(api, client):
    api.post("projects/", [public(ref, "Adder", circuit=full_adder()) for ref in ("original", "fork")])
    rebuild("projects")
    api.post("projects/", [public("later", "Adder", circuit=full_adder(), stars=9), public("blank", "Untitled")])
    reply = client.get("/projects/", {"q": "adder"})
    assert (shown(reply), shown(reply, "related")) == (["original"], [])
    assert shown(client.get("/projects/", {"q": "untitled"})) == []


@pytest.mark.parametrize("show", ["", "new"])
def test_next_leads_through_every_match_though_one_goes(api, client, show):
    api.post("projects/", [public(f"c{n}", f"Counter {n}") for n in range(30)])
    reply = client.get("/projects/", {"q": "counter", "show": show})
    seen = shown(reply)
    second = shown(client.get("/projects/", {"q": "counter", "show": show, "page": 2}))
    api.ok("DELETE", f"projects/{seen[0]}/")
    while link := re.search('rel="next" href="(.*?)"', reply.text):
        reply = client.get(f"/projects/{unescape(link[1])}")
        seen += shown(reply)
    assert sorted(seen) == sorted(f"c{n}" for n in range(30))
    assert len(second) == 12
    assert not show or (seen, second) == ([f"c{n}" for n in range(29, -1, -1)], seen[12:24])


@pytest.mark.parametrize("most_indexed", [500, 1])
def test_members_search_their_own_and_starred_projects_and_nobody_elses(db, monkeypatch, most_indexed):
    monkeypatch.setattr(project_search, "MAX_AMONG", most_indexed)
    ann, bo = (User.objects.create_user(f"{name}@example.org") for name in ("ann", "bo"))
    save_projects(
        [
            public("own", "Theremin", owner_id=ann.pk) | {"access": "private"},
            public("also own", "Kazoo", owner_id=ann.pk),
            public("linked", "Ocarina", owner_id=bo.pk) | {"access": "limited"},
            public("hidden", "Ocarina tuner", owner_id=bo.pk) | {"access": "private"},
        ]
    )
    for project in Project.objects.filter(owner=bo):
        set_star(user=ann, project=project, starred=True)
    client = Client()
    client.force_login(ann)
    assert shown(client.get("/projects/", {"q": "theremn", "show": "mine"})) == ["own"]
    assert shown(client.get("/projects/", {"q": "ocarina", "show": "starred"})) == ["linked"]
    client.force_login(bo)
    for show in ("", "new", "mine", "starred"):
        assert "theremin" not in client.get("/projects/", {"q": "theremn", "show": show}).text.lower()


def test_a_long_query_is_refused_and_a_broken_cursor_gives_the_first_page(api, client):
    api.post("projects/", public("a", "Adder"))
    reply = client.get("/projects/", {"q": "adder " * 60})
    assert (reply.status_code, "300 characters at most" in reply.text) == (400, True)
    assert shown(client.get("/projects/", {"q": "adder", "cursor": "cut"})) == ["a"]
