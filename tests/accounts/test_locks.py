"""Erasures and writes that meet."""

import itertools
from functools import partial

import pytest
from django.apps import apps
from django.db import connection
from django.test import Client

from accounts.erasure import erase_if_named, erase_user
from accounts.locks import UserErased
from accounts.models import ErasedUser, User
from jobs.models import Delivery
from projects.models import Project
from recommender.experiments.rollup import roll_up
from skills.models import Skill
from tests.support.api import Api
from tests.support.races import at_once, interrupted
from tests.support.site import PASSWORD, PERSON, make_member
from tests.support.traffic import JOBS, event, show, small_board, staff, started

NEW_PASSWORD = "four other plain words"
PAGES = {
    "home": ("get", "/", {}),
    "job": ("get", "/jobs/j1/", {}),
    "search": ("get", "/jobs/", {"q": "nurse"}),
    "editor": ("get", "/onboarding/", {}),
    "download": ("get", "/accounts/download/", {}),
    "save": ("post", "/job/save/j1/", {}),
    "apply": ("post", "/job/apply/j1/", {"name": "Ada"}),
    "skill": ("post", "/onboarding/door/", {"tap": "Her Own Words"}),
    "wishes": ("post", "/onboarding/work/", {"elsewhere": "Leeds"}),
    "opt out": ("post", "/accounts/personalise/", {}),
    "star": ("post", "/star-project/p1/", {"starred": "yes"}),
    "project": ("post", "/new-project/", {"name": "Adder", "access": "public"}),
    "password": (
        "post",
        "/accounts/password/change/",
        {"oldpassword": PASSWORD, "password1": NEW_PASSWORD, "password2": NEW_PASSWORD},
    ),
}
API_CALLS = {
    "list": lambda api, ref: api.call("GET", "recommendations/jobs/", user=ref),
    "events": lambda api, ref: api.call("POST", "events/", [event(ref, "save", job) for job in JOBS]),
    "profile": lambda api, ref: api.call("POST", "users/", {"id": ref, "skills": ["Her Own Words"]}),
    "patch": lambda api, ref: api.call("PATCH", f"users/{ref}/", {"location": ["York"]}),
    "author": lambda api, ref: api.call("POST", "projects/", {"id": "p1", "author": ref}),
    "erase": lambda api, ref: api.call("DELETE", f"users/{ref}/"),
}


@pytest.fixture(autouse=True)
def _board(transactional_db, api):
    small_board(api)
    api.post("projects/", {"id": "p1", "access": "public", "name": "Counter"})
    started()


def member(api, number):
    return make_member(api, f"{number}@example.org", ["Triage", "A", "B", "C", "D"])


def request_by(user, name, api):
    if name in API_CALLS:
        return partial(API_CALLS[name], Api(api.key), user.ref)
    client = Client(headers={"User-Agent": PERSON})
    client.force_login(user)
    method, path, data = PAGES[name]
    return partial(getattr(client, method), path, data)


def assert_nothing_is_left(user):
    assert not User.objects.filter(ref=user.ref).exists()
    for model in apps.get_models():
        for field in model._meta.concrete_fields:
            if field.related_model is User:
                assert not model._base_manager.filter(**{field.name: user.pk}).exists(), model
    assert list(Project.objects.values_list("ref", "author", "stars")) == [("p1", "", 0)]
    assert not Skill.objects.filter(name="Her Own Words").exists()
    assert not Delivery.objects.exists()


@pytest.mark.parametrize("name", [*PAGES, *API_CALLS])
def test_request_is_answered_and_leaves_nothing_wherever_in_it_the_user_is_erased(api, name):
    for moment in itertools.count():
        user = member(api, moment)
        reply, was_erased = interrupted(request_by(user, name, api), partial(erase_user, user), before=moment)
        if not was_erased:
            break
        assert reply.status_code in (200, 204, 302, 404), moment
        assert_nothing_is_left(user)
    assert reply.status_code in (200, 204, 302)
    assert moment > 1


def test_user_is_erased_amid_all_their_requests(api):
    for number in range(8):
        user = member(api, number)
        names = [name for name in (*PAGES, *API_CALLS) if name != "password"]
        *replies, _ = at_once(*(request_by(user, name, api) for name in names), roll_up)
        assert replies[names.index("erase")].status_code == 204
        assert max(reply.status_code for reply in replies) < 500
        assert_nothing_is_left(user)
    assert ErasedUser.objects.count() == 8


def test_page_sends_a_user_who_has_just_been_erased_to_sign_in(api):
    user = member(api, 0)
    reply, _ = interrupted(request_by(user, "opt out", api), partial(erase_user, user), before=2)
    assert reply.url.startswith("/accounts/login/")


def test_stale_copy_of_an_erased_user_cannot_be_saved(api):
    user = member(api, 0)
    erase_user(User.objects.get(pk=user.pk))
    with pytest.raises(UserErased):
        user.save()
    assert_nothing_is_left(user)


def test_staff_who_set_the_password_of_a_user_being_erased_do_not_bring_them_back(api):
    admin, form = staff("all"), {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD, "usable_password": "true"}
    for moment in range(4):
        user = member(api, moment)
        send = partial(admin.post, f"/admin/accounts/user/{user.pk}/password/", form)
        reply, _ = interrupted(send, partial(erase_user, user), before=moment)
        assert reply.status_code == 404
        assert_nothing_is_left(user)


def test_lists_are_counted_while_their_users_are_erased(api):
    for number in range(8):
        user = member(api, number)
        api.post("events/", [event(user.ref, "view", "j0", show(user.ref)) for _ in range(5)])
        at_once(roll_up, partial(erase_user, user))
        assert_nothing_is_left(user)


def test_author_with_no_profile_stays_erased_while_their_projects_arrive(api):
    for number in range(10):
        api.post("projects/", {"id": "p1", "author": (ref := f"author{number}")})
        new = {"id": f"new{number}", "access": "public", "author": ref}
        at_once(partial(Api(api.key).post, "projects/", new), partial(erase_if_named, ref))
        assert not Project.objects.filter(author=ref).exists()


def test_user_who_is_made_and_erased_while_their_first_event_is_stored_stays_out(api):
    if connection.vendor == "sqlite":
        pytest.skip("SQLite has one writer at a time.")
    other = Api(api.key)

    def meddle(execute, query, *rest):
        if query.startswith("INSERT INTO accounts_user"):
            at_once(lambda: (other.post("users/", {"id": "cy"}), other.ok("DELETE", "users/cy/")))
        return execute(query, *rest)

    with connection.execute_wrapper(meddle):
        assert api.post("events/", event("cy", "view", "j0"))["dropped"] == 1
    assert not User.objects.filter(ref="cy").exists()


@pytest.mark.parametrize(
    ("path", "key", "field", "stored"),
    [
        ("users/", "id", "skills", lambda api, ref: api.get(f"users/{ref}/")["skills"]),
        ("jobs/", "id", "skills", lambda api, ref: api.get(f"jobs/{ref}/")["skills"]),
        ("projects/", "id", "tags", lambda api, ref: api.get(f"projects/{ref}/")["tags"]),
        (
            "skills/",
            "name",
            "aliases",
            lambda api, ref: [str(each) for each in Skill.objects.get(name=ref).aliases.all()],
        ),
    ],
)
def test_of_lists_sent_at_once_one_is_kept_whole(api, path, key, field, stored):
    for number in range(10):
        record = {key: f"r{number}", "title": "Cook", "access": "public"}
        if number % 2:
            api.post(path, record)
        lists = [[f"{side}{number}x{n}" for n in range(3)] for side in "abc"]
        at_once(*(partial(Api(api.key).post, path, record | {field: names}) for names in lists))
        assert sorted(stored(api, record[key])) in lists
