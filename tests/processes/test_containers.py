"""What can be known of the Dockerfile and the Compose file without a container engine."""

import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import yaml

from tests.support.instance import eventually, free_port, listens

ROOT = Path(__file__).parents[2]


def test_build_context_holds_all_that_the_image_installs_and_nothing_else():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    packages = project["tool"]["hatch"]["build"]["targets"]["wheel"]["only-include"]
    first, *rules = (ROOT / ".dockerignore").read_text().split()

    let_through = {rule.removeprefix("!") for rule in rules if rule.startswith("!")}

    assert first == "*"
    assert let_through == {*packages, project["project"]["readme"], "pyproject.toml", "requirements.txt"}


def test_services_commands_make_a_site_that_passes_its_health_check_and_builds(instance):
    services = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]
    instance.port = free_port()
    instance.env["KINDRED_URL"] = "https://jobs.example.com"
    migrate, web, worker, beat = (
        shlex.split(services[name]["command"].removeprefix("kindred ").replace("0.0.0.0", "127.0.0.1"))
        for name in ("migrate", "web", "worker", "beat")
    )
    probe = [
        sys.executable,
        *(word.replace("8000", str(instance.port)) for word in services["web"]["healthcheck"]["test"][2:]),
    ]

    def is_healthy():
        return subprocess.run(probe, env={}, capture_output=True).returncode == 0

    instance.run(*migrate)
    instance.sql("UPDATE django_celery_beat_periodictask SET last_run_at = '2020-01-01' WHERE name = 'Rebuild skills'")
    assert not is_healthy()
    for command in ([*web, "--port", instance.port], worker, beat):
        instance.start(*command)

    eventually(lambda: listens(instance.port) and is_healthy())
    eventually(lambda: instance.sql("SELECT 1 FROM builds_recommender WHERE name = 'skills' AND live_id IS NOT NULL"))
