"""What every resource of the API shares."""

import pytest
from django.test import Client
from hypothesis import given, settings
from hypothesis import strategies as st

from core.records import fields
from tests.support.api import Api


@pytest.mark.parametrize("path", ["/api/v1/jobs/", "/api/v1/recommendations/skills/", "/api/v1/nothing/", "/metrics"])
def test_request_without_a_good_key_is_refused_in_json(db, admin_client, path):
    for reply in (
        Client().get(path, headers={"Accept": "text/html"}),
        admin_client.get(path),
        Api("kin_x").call("GET", path),
    ):
        assert (reply.status_code, "detail" in reply.json()) == (401, True)


@pytest.mark.parametrize(
    ("body", "content_type", "status", "cause"),
    [
        (b"{", "application/json", 400, "not valid JSON"),
        (b"[" * 100_000, "application/json", 400, "not valid JSON"),
        (b'{"id": "\\ud800"}', "application/json", 400, "not valid JSON"),
        (b"id=1", "application/x-www-form-urlencoded", 415, "Unsupported media type"),
        (b"[" + b"{}," * 1000 + b"{}]", "application/json", 400, "limit is 1,000"),
        (b"[7]", "application/json", 400, "must be an object"),
        (b" " * (32 * 2**20 + 1), "application/json", 413, "larger than 32 MB"),
    ],
    ids=["cut short", "deep", "half a character", "a form", "too many", "not a record", "too large"],
)
def test_bad_body_is_refused_with_its_cause(api, body, content_type, status, cause):
    reply = api.client.post("/api/v1/users/", body, content_type)

    assert (reply.status_code, reply["Content-Type"]) == (status, "application/json")
    assert cause in reply.text


@pytest.mark.parametrize("path", ["nothing/", "jobs", "jobs/a%00b/", "users/missing/"])
def test_unknown_path_or_id_is_a_json_404(api, path):
    reply = api.call("GET", path)

    assert (reply.status_code, "detail" in reply.json()) == (404, True)


@pytest.mark.parametrize(
    ("sent", "path"), [("007", "007"), (12, "12"), ("a/b c?", "a%2Fb%20c%3F"), ("é%20", "%C3%A9%2520")]
)
def test_id_comes_back_as_the_same_text(api, sent, path):
    api.post("users/", {"id": sent})

    assert api.get(f"users/{path}/")["id"] == str(sent)


def test_profile_keeps_what_is_left_out_and_matches_skills_through_aliases(api):
    api.post("skills/", {"name": "Node.js", "aliases": ["nodejs"]})
    api.post("users/", {"id": "ann", "skills": ["NODEJS", "node.js", "Own Wording"], "location": ["York"]})

    profile = api.ok("PATCH", "users/ann/", {"personalise": False})

    expected = {"skills": ["Node.js", "Own Wording"], "location": ["York"], "employment_type": [], "personalise": False}
    unstated = {"titles": [], "level": "", "workplace": [], "hidden_companies": [], "salary_period": ""}
    assert profile == {"id": "ann", "salary_min": None, "radius_km": None} | unstated | expected


def test_metrics_count_requests_by_route_and_name_no_user(api):
    api.call("GET", "users/secret-id/")

    text = api.call("GET", "/metrics").text

    assert 'kindred_request_seconds_count{route="api/v1/users/<path:id>/",status="404"}' in text
    assert "kindred_open_jobs 0.0" in text
    assert "secret-id" not in text


_JSON = st.recursive(st.none() | st.booleans() | st.integers() | st.floats() | st.text(), st.lists, max_leaves=4)
_RULES = [
    fields.identifier,
    fields.line(9),
    fields.names(3),
    fields.flag,
    fields.count,
    fields.moment,
    fields.web_address,
    fields.email_address,
]


@settings(max_examples=400)
@given(st.sampled_from(_RULES), _JSON | st.datetimes().map(str))
def test_rule_refuses_a_value_or_gives_one_that_it_leaves_as_it_is(rule, value):
    try:
        cleaned = rule(value)
    except fields.Invalid:
        return
    assert rule(cleaned) == cleaned


def test_unknown_host_is_refused_in_json_but_probes_answer_on_any(api):
    assert "KINDRED_HOSTS" in api.client.get("/api/v1/jobs/", headers={"Host": "other.example"}).json()["detail"]
    assert [Client().get(path, headers={"Host": "other.example"}).status_code for path in ("/healthz", "/readyz")] == [
        200,
        200,
    ]


@pytest.mark.parametrize(
    ("method", "path", "field"),
    [("POST", "users/", "id"), ("PATCH", "users/ann/", "id"), ("POST", "recommendations/projects/", "limit")],
)
def test_missing_body_or_deeply_nested_value_is_refused(api, method, path, field):
    api.post("users/", {"id": "ann"})
    nested = f'{{"{field}": {"[" * 1020}{"]" * 1020}}}'

    replies = [api.client.generic(method, f"/api/v1/{path}", body, "application/json") for body in ("", nested)]

    assert [reply.status_code for reply in replies] == [400, 400]
    assert "no body" in replies[0].text
    assert field in replies[1].text


def test_number_that_would_lose_digits_is_refused_as_an_id(api):
    api.post("users/", {"id": 2**63 + 1})

    assert api.get("users/9223372036854775809/")["id"] == "9223372036854775809"
    assert "send it as text" in api.call("POST", "users/", {"id": 10**23 + 1}).text


def test_unknown_fields_are_named_in_the_reply(api):
    assert api.post("users/", [{"id": "ann", "skils": ["SQL"]}, {"id": "bob", "age": 7}])["ignored"] == ["age", "skils"]


def test_empty_user_id_gets_nobodys_events(api):
    api.post("events/", {"user": "ann", "kind": "search", "query": "nurse"})

    assert [len(api.get("events/", **query)["results"]) for query in ({}, {"user": "ann"}, {"user": ""})] == [1, 1, 0]


def test_change_names_the_fields_that_it_ignored(api):
    api.post("users/", {"id": "ann"})
    assert api.ok("PATCH", "users/ann/", {"personalize": False})["ignored"] == ["personalize"]
    assert "ignored" not in api.ok("PATCH", "users/ann/", {"personalise": False})
