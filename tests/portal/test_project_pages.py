import json

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from accounts.models import User
from projects.models import Project, Visit
from tests.projects.drawings import adder_of_halves, counter, full_adder, nand_adder, public, upload


def signed_in(email):
    client = Client()
    client.force_login(User.objects.create_user(email))
    return client


@pytest.fixture
def maker(db):
    return signed_in("maker@example.org")


def make(client, **fields):
    """The new project's id."""
    reply = client.post("/new-project/", {"access": "public", **fields})
    return reply.url.split("/")[-2]


def shown(reply):
    return [card.ref for card in reply.context["cards"]]


def test_browsing_shows_public_originals_and_search_finds_a_copy_by_its_own_name(api, client):
    api.post(
        "projects/",
        [
            public("adder", "Adder", circuit=full_adder(), views=4),
            public("starred", "Counter", stars=1),
            public("copy", "Homework", circuit=full_adder()),
            public("secret", "Homework adder") | {"access": "limited"},
            public("newest", "Latch"),
        ],
    )
    assert shown(client.get("/projects/")) == ["starred", "adder", "newest"]
    assert shown(client.get("/projects/", {"show": "new"})) == ["newest", "starred", "adder"]
    assert shown(client.get("/projects/", {"q": "homework", "page": "x"})) == ["copy"]
    assert shown(client.get("/projects/", {"q": "homework", "show": "new"})) == ["copy"]
    assert shown(client.get("/projects/", {"q": "\0'"})) == []


def test_a_page_shows_the_parts_the_schematic_and_why_each_neighbour_is_similar(api, client):
    api.post("projects/", [public("cv/1", circuit=adder_of_halves()), public("other", circuit=nand_adder())])
    page = client.get("/projects/cv/1/").text
    assert "<dt>Sub-circuit</dt><dd>2</dd>" in page
    assert ">Half adder</text>" in page
    assert "Has outputs that compute the same logic" in page
    assert ">Half adder</text>" not in client.get("/projects/cv/1/", {"sheet": "2"}).text
    assert json.loads(client.get("/project-file/cv/1/").content) == adder_of_halves()


def test_markup_stays_text(api, client):
    attack = "<img src=x onerror=alert(1)>"
    circuit = adder_of_halves()
    circuit["scopes"][0]["name"] = circuit["scopes"][1]["Input"][0]["label"] = attack
    circuit["scopes"][1][attack] = [{"x": 0}]
    fields = {"name": attack, "description": attack, "tags": [attack], "author": attack}
    api.post("projects/", [public("a", circuit=circuit, **fields), public("b", **fields)])
    for address in ("/projects/", "/projects/a/", "/projects/b/"):
        assert "<img src=x" not in client.get(address).text


def test_a_private_project_is_its_owners_alone(api, maker, client):
    ref = make(maker, name="Secret plan", access="private", circuit=upload(counter()))
    api.post("projects/", public("fork", "Plan", forked_from=ref))
    other = signed_in("other@example.org")
    assert "Secret plan" in maker.get(f"/projects/{ref}/").text
    assert shown(maker.get("/projects/", {"show": "mine"})) == [ref]
    for visitor in (client, other):
        assert {visitor.get(f"/{prefix}/{ref}/").status_code for prefix in ("projects", "project-file")} == {404}
        assert "Secret" not in visitor.get("/projects/fork/").text + visitor.get("/projects/", {"q": "plan"}).text
    assert other.post(f"/star-project/{ref}/", {"starred": "yes"}).status_code == 404


def test_only_the_owner_edits_or_deletes_and_never_the_author_or_the_counts(api, maker, client):
    forged = {"author": "x", "stars": 9, "views": 9, "id": "theirs", "owner_id": 99, "forked_from": "y"}
    ref = make(maker, name="Adder", circuit=upload(full_adder()), **forged)
    other = signed_in("other@example.org")
    for prefix in ("edit-project", "delete-project"):
        assert other.post(f"/{prefix}/{ref}/", {"name": "Mine", "access": "public"}).status_code == 404
        assert client.post(f"/{prefix}/{ref}/").url.startswith("/accounts/login/")
    maker.post(f"/edit-project/{ref}/", {"name": "Summer", "tags": "a, b", "access": "limited", **forged})

    author = User.objects.get(email="maker@example.org").ref
    assert api.get(f"projects/{ref}/") == public(ref, "Summer", author=author, circuit=full_adder()) | {
        "access": "limited",
        "tags": ["a", "b"],
        "stars": 0,
        "views": 0,
        "description": "",
        "url": "",
        "forked_from": "",
    }
    assert client.get(f"/projects/{ref}/").status_code == 200
    maker.post(f"/edit-project/{ref}/", {"name": "Summer", "access": "public", "remove_circuit": "on"})
    assert api.get(f"projects/{ref}/")["circuit"] is None
    maker.post(f"/delete-project/{ref}/")
    assert not Project.objects.exists()


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"access": "public"}, "Give the project a name, a description or a circuit."),
        ({"name": "Adder"}, "This field is required."),
        ({"name": "Adder", "access": "public", "circuit": upload({"scopes": 1})}, "This is malformed"),
    ],
)
def test_a_bad_form_says_why_and_stores_nothing(maker, fields, cause):
    assert cause in maker.post("/new-project/", fields).text
    assert not Project.objects.exists()


def test_without_scripts_a_button_shows_neighbours_and_the_file_is_not_lost(api, maker):
    api.post("projects/", public("other", circuit=nand_adder()))
    preview = maker.post("/new-project/", {"preview": "", "circuit": upload(full_adder())})
    assert (shown(preview), Project.objects.count()) == (["other"], 1)
    ref = make(maker, name="Adder", attached=preview.context["form"].attached)
    assert api.get(f"projects/{ref}/")["circuit"] == full_adder()


def test_the_file_is_not_lost_when_another_field_is_refused(api, maker):
    refused = maker.post("/new-project/", {"access": "public", "tags": "x" * 201, "circuit": upload(full_adder())})
    assert "the limit is 200" in refused.text
    ref = make(maker, name="Adder", attached=refused.context["form"].attached)
    assert api.get(f"projects/{ref}/")["circuit"] == full_adder()


def test_a_star_counts_once_and_can_be_taken_back(api, maker, client):
    api.post("projects/", public("a", "Adder", stars=2))
    assert client.post("/star-project/a/", {"starred": "yes"}).url == "/accounts/login/?next=/projects/a/"
    for _ in range(2):
        maker.post("/star-project/a/", {"starred": "yes"})
    assert (api.get("projects/a/")["stars"], shown(maker.get("/projects/", {"show": "starred"}))) == (3, ["a"])
    maker.post("/star-project/a/", {"starred": "no"})
    assert api.get("projects/a/")["stars"] == 2


def test_reloads_crawlers_prefetches_and_the_owner_add_no_views(api, maker, client):
    address = f"/projects/{make(maker, name='Adder')}/"
    for visitor in (client, client, Client(REMOTE_ADDR="192.0.2.1"), maker):
        visitor.get(address)
    for headers in ({"User-Agent": "Googlebot/2.1"}, {"Sec-Purpose": "prefetch", "User-Agent": "Mozilla/5.0"}):
        client.get(address, headers=headers)
    assert Project.objects.get().views == 2


def test_a_view_with_personalisation_off_is_not_recorded(api, maker):
    api.post("projects/", public("adder", "Adder"))
    User.objects.update(personalise=False)
    assert maker.get("/projects/adder/").status_code == 200
    assert (Visit.objects.count(), Project.objects.get().views) == (0, 0)


@pytest.mark.parametrize("address", ["/projects/", "/projects/?q=counter", "/projects/c0/", "/edit-project/{}/"])
def test_the_number_of_queries_does_not_grow_with_the_data(api, maker, address):
    address = address.format(make(maker, name="My counter"))

    def queries(total):
        api.post("projects/", [public(f"c{n}", f"Counter {n}", circuit=counter(n + 1)) for n in range(total)])
        maker.get(address)
        with CaptureQueriesContext(connection) as captured:
            assert shown(maker.get(address))
        return len(captured)

    assert queries(2) >= queries(30)
