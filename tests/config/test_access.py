"""Every URL and method, as each kind of caller. A new URL fails here until a rule covers it."""

import re

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver

from accounts.models import User
from core.records.batch import write
from jobs.models import Event, Job
from projects.models import Project
from projects.records import PROJECTS
from recommender.experiments.models import Impression
from skills.models import Skill, UserSkill

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
SECRETS = ("Zebra Whispering", "quokka grooming", "Hidden Adder", "olive@example.com")
# The first rule whose pattern fits a path says who may get an answer there.
RULES = (
    (r"/admin/(login|logout)/|/api/(schema|docs)/|/job/completions/$", "anyone"),
    (r"/api/v1/|/metrics", "key"),
    (r"/admin/(password_change/|jsi18n/|search/|toggle-sidebar/|$)", "staff"),
    (r"/admin/", "permitted staff"),
    (r"/(projects|project-file|star-project|edit-project|delete-project)/private/", "owner"),
    (r"/(my-jobs|job|new-project)/|/accounts/(email|personalise|download|erase|password/change|$)", "signed in"),
    (r"/(jobs|matches|projects|onboarding|privacy|accounts)/|/robots.txt|/$", "anyone"),
)
ALLOWED = {
    "anyone": {"stranger", "owner", "another user", "staff", "key"},
    "key": {"key"},
    "staff": {"staff"},
    "permitted staff": set(),
    "owner": {"owner"},
    "signed in": {"owner", "another user", "staff"},
}


def routes(patterns, prefix="/"):
    for pattern in patterns:
        route = prefix + str(pattern.pattern).removeprefix("^").removesuffix("$")
        yield from routes(pattern.url_patterns, route) if isinstance(pattern, URLResolver) else [route]


def paths():
    for route in routes(get_resolver().url_patterns):
        record = "private" if "project" in route else "olive" if "users/" in route else "j1"
        route = re.sub(r"<path:(ref|id)>", record, route).replace("<name>", "jobs").replace("<step>", "rebuild")
        yield re.sub(r"\(\?P<\w+>[^)]*\)|<[^>]+>", "1", route.replace("(?P<app_label>", "jobs(?P<x>")).replace(
            "jobs1", "jobs"
        )


@pytest.fixture
def olive(api):
    """A user with something private of each kind."""
    user = User.objects.create_user("olive@example.com", "a long pass phrase", ref="olive")
    api.post("jobs/", [{"id": f"j{n}", "title": f"Cook {n}", "skills": ["Baking"]} for n in range(30)])
    api.post("users/", {"id": "olive", "skills": ["Zebra Whispering", "Baking"]})
    api.post(
        "events/",
        [
            {"user": "olive", "kind": "search", "query": "quokka grooming"},
            {"user": "olive", "kind": "save", "job": "j1"},
        ],
    )
    write(PROJECTS, [{"id": "private", "access": "private", "name": "Hidden Adder", "author": "olive"}])
    Project.objects.update(owner=user)
    return user


def client_of(caller, api, olive):
    client = api.client if caller == "key" else Client()
    if caller in ("another user", "staff"):
        client.force_login(User.objects.get_or_create(email="other@example.com", is_staff=caller == "staff")[0])
    elif caller == "owner":
        client.force_login(olive)
    return client


def not_the_callers(olive):
    rows = (User.objects.filter(pk=olive.pk), UserSkill.objects.filter(user=olive), Event.objects.filter(user=olive))
    return [
        list(each.values())
        for each in (*rows, Project.objects.all(), Job.objects.all(), Skill.objects.filter(status="active"))
    ]


@pytest.mark.parametrize("caller", ["stranger", "owner", "another user", "staff", "key"])
def test_each_url_answers_only_those_it_is_for_and_gives_nothing_away(api, olive, caller):
    client, before, walked = client_of(caller, api, olive), not_the_callers(olive), 0
    for path in sorted(set(paths()), key=lambda path: "users/" in path or "delete-project" in path):
        rule = next((who for pattern, who in RULES if re.match(pattern, path)), None)
        assert rule, f"no rule covers {path}"
        for method in METHODS:
            reply = client.generic(method, path, "{}", "application/json")
            if path.endswith("/logout/"):
                client = client_of(caller, api, olive)
            walked += 1
            assert reply.status_code < 500, (method, path)
            if caller not in ALLOWED[rule]:
                leads_nowhere = reply.status_code in (301, 302) and re.match(
                    r"/admin/|/accounts/login/", reply["Location"]
                )
                assert reply.status_code in (401, 403, 404, 405) or leads_nowhere, (method, path, reply.status_code)
            if caller != "owner" and not (caller == "key" and rule == "key") and not reply.streaming:
                assert not [secret for secret in SECRETS if secret in reply.text], (method, path)
    assert walked > 500
    assert caller in ("owner", "key") or not_the_callers(olive) == before


def test_anothers_cursor_or_list_id_shows_and_changes_nothing_of_theirs(api, olive):
    theirs = api.get("recommendations/jobs/", user="olive")
    before = not_the_callers(olive), list(Impression.objects.filter(user=olive).values())
    cursor = theirs["next"].partition("cursor=")[2]
    other = client_of("another user", api, olive)

    replies = [other.get(f"/matches/?{name}={cursor}", follow=True) for name in ("cursor", "after", "shown")]
    replies.append(other.get(f"/jobs/j1/?list={theirs['list']}", follow=True))

    assert all(
        reply.status_code < 500 and "Baking" not in re.findall(r'chip on">([^<]*)', reply.text) for reply in replies
    )
    assert not [secret for secret in SECRETS for reply in replies if secret in reply.text]
    assert other.get(theirs["next"]).status_code == 401
    assert (not_the_callers(olive), list(Impression.objects.filter(user=olive).values())) == before


def test_only_staff_may_send_the_admin_a_large_body(client, admin_client):
    def status(sender, megabytes):
        return sender.generic("PUT", "/admin/jsi18n/", CONTENT_LENGTH=str(megabytes * 2**20)).status_code

    assert (status(client, 40), status(admin_client, 40) == 413, status(admin_client, 600)) == (413, False, 413)
