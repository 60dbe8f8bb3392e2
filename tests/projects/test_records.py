import json
from datetime import timedelta

import pytest
from django.contrib.auth.models import AnonymousUser
from django.utils import timezone

from accounts.erasure import erase_user
from accounts.models import User
from core import revisions
from projects import rows
from projects.engagement import count_view, set_star
from projects.feed import PROJECT_FEED
from projects.models import Project, Visit
from projects.personal import project_data
from projects.records import save_projects
from tests.projects.drawings import Drawing, counter, full_adder, public, saved


def listable():
    return set(Project.objects.listable().values_list("ref", flat=True))


def found(api, query):
    return [project["id"] for project in api.get("projects/", q=query)["results"]]


def test_a_record_comes_back_as_it_was_sent(api):
    record = public("cv/007", "Adder", description="<p>Adds</p>", author="al", tags=["sum"], stars=2, views=9)
    record |= {"url": "https://example.org/7", "forked_from": "6", "circuit": full_adder()}
    assert api.post("projects/", record)["created"] == 1
    assert api.get("projects/cv%2F007/") == record


def test_sending_it_again_changes_nothing_even_with_the_circuit_as_text(api):
    api.post("projects/", public("a", circuit=full_adder()))
    before = revisions.current()
    assert api.post("projects/", public("a", circuit=json.dumps(full_adder(), indent=1)))["unchanged"] == 1
    assert revisions.current() == before


def test_a_circuit_is_kept_when_left_out_and_can_be_replaced_or_removed(api):
    api.post("projects/", public("a", circuit=full_adder()))
    assert api.ok("PATCH", "projects/a/", {"views": 3})["circuit"] == full_adder()
    assert listable() == {"a"}
    assert api.ok("PATCH", "projects/a/", {"circuit": counter()})["circuit"] == counter()
    assert api.ok("PATCH", "projects/a/", {"circuit": None})["circuit"] is None
    assert listable() == set()


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"id": "b", "visibility": "public"}, "access is required on a new record"),
        ({"id": "b", "access": "friends"}, "access must be one of public, limited, private, not 'friends'"),
        (public("b", circuit={"gates": []}), 'circuit is not a saved CircuitVerse circuit: it has no "scopes"'),
    ],
)
def test_an_invalid_record_is_refused_and_nothing_is_published(api, record, message):
    reply = api.call("POST", "projects/", [public("a", "Fine"), record])
    assert (reply.status_code, reply.json()["errors"][0]["message"]) == (400, message)
    assert not Project.objects.exists()


@pytest.mark.parametrize("withdrawn", [False, True])
@pytest.mark.parametrize("access", ["public", "limited", "private"])
def test_lists_pages_and_the_hand_written_reads_agree_on_who_may_see_a_project(db, access, withdrawn):
    owner, stranger = (User.objects.create_user(f"{name}@example.org") for name in ("owner", "stranger"))
    save_projects([public("p1", "Adder") | {"access": access, "owner_id": owner.pk}])
    if withdrawn:
        save_projects([{"id": "p1", "feed": Project.Feed.WITHDRAWN}])
    project = Project.objects.with_is_public().get()

    in_lists = [Project.objects.public(), Project.objects.listable(), project.is_public]
    in_lists += [list(rows.public_content()), rows.listable_among([project.pk])]
    assert set(map(bool, in_lists)) == {access == "public" and not withdrawn}
    for user in (stranger, AnonymousUser()):
        assert Project.objects.readable_by(user).exists() == (access != "private" and not withdrawn)
        assert not Project.objects.owned_by(user)
    assert Project.objects.readable_by(owner).get() == Project.objects.owned_by(owner).get() == project


def test_nobody_owns_a_loaded_project(api):
    api.post("projects/", public("p1", "Adder") | {"access": "private"})
    assert not Project.objects.owned_by(AnonymousUser())
    assert not Project.objects.readable_by(AnonymousUser())


def test_placeholders_and_hidden_projects_are_not_listable(api):
    placeholders = [public("blank"), public("untitled", "Untitled 2", description="<p></p>")]
    placeholders.append(public("canvas", "My first go", circuit=saved(Drawing())))
    hidden = [public(access, access) | {"access": access} for access in ("limited", "private")]
    real = [public("drawn", "Untitled", circuit=counter()), public("named", "Adder"), public("tagged", tags=["alu"])]
    api.post("projects/", placeholders + hidden + real)
    assert listable() == {"drawn", "named", "tagged"}


def test_the_original_holds_the_place_of_its_copies_and_hands_it_on(api):
    api.post("projects/", public("fork", "Mine now", circuit=full_adder(), forked_from="original", stars=99))
    api.post("projects/", [public("original", "Adder", circuit=full_adder()), public("copy", circuit=full_adder())])
    assert listable() == {"original"}
    api.ok("PATCH", "projects/original/", {"access": "private"})
    assert listable() == {"copy"}
    api.ok("DELETE", "projects/copy/")
    assert listable() == {"fork"}
    api.ok("PATCH", "projects/original/", {"access": "public"})
    api.ok("PATCH", "projects/fork/", {"circuit": counter()})
    assert listable() == {"original", "fork"}


def test_without_circuits_the_same_words_make_a_copy(api):
    api.post(
        "projects/",
        [
            public("first", "4-bit DAC", description="Converts a 4-bit signal."),
            public("again", "Copy of 4 bit dac", description="<p>Converts a 4 bit signal</p>"),
            public("other", "4-bit DAC", description="An R2R ladder."),
        ],
    )
    assert listable() == {"first", "other"}


def test_search_ranks_names_first_and_finds_only_public_projects(api):
    api.post(
        "projects/",
        [
            public("told", "Counter", description="Made of JK flip-flops", stars=50),
            public("named", "JK FlipFlop"),
            public("secret", "JK flip-flop") | {"access": "private"},
            public("gate", "AND gate"),
            public("wide", "4bit FullAdder"),
        ],
    )
    assert found(api, "jk ff") == ["named", "told"]
    assert found(api, "and gates") == found(api, "AND") == ["gate"]
    assert found(api, "4-bit full adder") == ["wide"]
    assert found(api, "\"*' OR -(:\\") == []
    api.ok("DELETE", "projects/named/")
    assert found(api, "jk ff") == ["told"]


def test_a_full_feed_hides_what_it_lacks_and_shows_what_returns(api):
    api.post("projects/", [public("fed", "Adder"), public("sent", "Counter")])
    PROJECT_FEED.brought(["fed"])
    assert PROJECT_FEED.listed() == {"fed"}
    assert PROJECT_FEED.withdraw(["fed"]) == 1
    assert (listable(), found(api, "adder")) == ({"sent"}, [])
    assert PROJECT_FEED.restore(["fed"]) == 1
    assert listable() == {"fed", "sent"}


def test_a_visitor_counts_once_a_day(api, monkeypatch):
    api.post("projects/", [public("a", "Adder"), public("b", "Counter")])
    a, b = Project.objects.order_by("ref")
    for _ in range(200):
        count_view(project=a, visitor="eager")
    for visitor in "vwxyz":
        count_view(project=b, visitor=visitor)
    assert [(one.ref, one.views) for one in Project.objects.most_popular()] == [("b", 5), ("a", 1)]

    tomorrow = timezone.localdate() + timedelta(days=1)
    monkeypatch.setattr(timezone, "localdate", lambda: tomorrow)
    assert count_view(project=a, visitor="eager")
    assert Visit.objects.count() == 1


def test_erasure_takes_own_projects_stars_and_authorship(api):
    user = User.objects.create(ref="al")
    save_projects([public("made", "Adder", author="al", owner_id=user.pk)])
    api.post("projects/", [public("fed", "Counter", author="al", stars=3), public("copy", "Adder")])
    for _ in range(2):
        set_star(user=user, project=Project.objects.get(ref="fed"), starred=True)
    assert api.get("projects/fed/")["stars"] == 4
    data = project_data(user)
    assert [project["id"] for project in data["projects"]] == ["made", "fed"]
    assert [star["project"] for star in data["stars"]] == ["fed"]

    erase_user(user)
    assert api.get("projects/fed/")["author"] == ""
    api.post("projects/", public("fed", "Counter", author="al"))

    assert listable() == {"fed", "copy"}
    assert Project.objects.values_list("author", "stars").get(ref="fed") == ("", 3)


def test_author_with_no_profile_can_be_erased(api):
    project = {"id": "p1", "access": "public", "name": "Adder", "author": "ann"}
    api.post("projects/", project)

    assert [api.call("DELETE", f"users/{ref}/").status_code for ref in ("ann", "ann", "a%00")] == [204, 404, 404]

    api.post("projects/", project)
    assert api.get("projects/p1/")["author"] == ""
