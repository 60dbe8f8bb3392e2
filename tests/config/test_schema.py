"""The OpenAPI schema is valid, and the API keeps to it under generated requests."""

import io

import pytest
import schemathesis
from django.core.management import call_command
from hypothesis import settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)


def test_schema_is_valid_and_its_viewer_asks_no_other_host(client):
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=io.StringIO())

    assert "/api/v1/recommendations/jobs/" in client.get("/api/schema/").text
    assert 'src="http' not in client.get("/api/docs/").text


@pytest.fixture
def served_schema(live_server, api):
    api.post("jobs/", [{"id": str(n), "title": f"Cook {n}", "skills": ["Baking", f"Dish {n}"]} for n in range(12)])
    api.post("users/", {"id": "0", "skills": ["Baking"]})
    api.post("events/", {"user": "0", "kind": "view", "job": "0"})
    api.post("projects/", [{"id": str(n), "access": "public", "name": f"Adder {n}"} for n in range(3)])
    config = schemathesis.Config.from_dict({"phases": {"coverage": {"enabled": False}}})
    return schemathesis.openapi.from_url(f"{live_server.url}/api/schema/?format=json", config=config, timeout=120)


schema = schemathesis.pytest.from_fixture("served_schema")


@schema.parametrize()
@settings(max_examples=20)
def test_no_request_gets_a_500_or_a_reply_outside_the_schema(case, api):
    checks = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
    case.call_and_validate(headers={"Authorization": f"Bearer {api.key}"}, checks=checks, timeout=120)
