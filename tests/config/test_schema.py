"""The OpenAPI schema is valid, and the API keeps to it under generated requests."""

import io
import subprocess
import sys
from pathlib import Path

from django.core.management import call_command

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def test_schema_is_valid_and_its_viewer_asks_no_other_host(db, client):
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=io.StringIO())

    assert "/api/v1/recommendations/jobs/" in client.get("/api/schema/").text
    assert 'src="http' not in client.get("/api/docs/").text


def test_no_generated_request_gets_a_500_or_a_reply_outside_the_schema(instance):
    instance.serve("web")
    instance.api(
        "POST", "jobs/", [{"id": n, "title": f"Cook {n}", "skills": ["Baking", f"Dish {n}"]} for n in range(12)]
    )
    instance.api("POST", "users/", {"id": "0", "skills": ["Baking"]})
    instance.api("POST", "events/", {"user": "0", "kind": "view", "job": "0"})
    instance.api("POST", "projects/", [{"id": n, "access": "public", "name": f"Adder {n}"} for n in range(3)])
    command = [
        *(Path(sys.executable).with_name("schemathesis"), "run", f"http://127.0.0.1:{instance.port}/api/schema/"),
        *("--header", f"Authorization: Bearer {instance.key}", "--checks", CHECKS, "--phases", "coverage,fuzzing"),
        *("--max-examples", "25", "--generation-deterministic", "--request-timeout", "120"),
        *("--suppress-health-check", "all", "--no-color"),
    ]

    done = subprocess.run(command, cwd=instance.folder, capture_output=True, text=True)

    assert done.returncode == 0, done.stdout + done.stderr + instance.log()
