"""Builds through a real Celery worker and beat, over the file queue or Redis."""

import os

import pytest

from tests.support.instance import eventually

JOBS = [{"id": f"j{n}", "title": f"Cook {n}", "skills": ["Baking", "Sauces"]} for n in range(12)]


def live_builds(instance):
    return dict(instance.sql("SELECT name, live_id FROM builds_recommender WHERE live_id IS NOT NULL"))


def test_worker_builds_what_is_pending_and_the_web_server_picks_it_up_without_a_restart(instance):
    instance.serve("web")
    instance.api("POST", "jobs/", JOBS)
    applications = [("a", "j1"), ("a", "j2"), ("a", "j3"), ("b", "j1"), ("b", "j2")]
    instance.api("POST", "events/", [{"user": user, "kind": "apply", "job": job} for user, job in applications])
    assert instance.api("GET", "recommendations/jobs/", user="b", model="applications")["results"] == []

    instance.serve("worker")
    eventually(lambda: "jobs" in live_builds(instance))

    results = instance.api("GET", "recommendations/jobs/", user="b", model="applications")["results"]
    assert [result["id"] for result in results] == ["j3"]


def test_beat_starts_a_rebuild_when_its_schedule_is_due_and_sigterm_stops_everything(instance):
    instance.sql(
        "UPDATE django_celery_beat_periodictask SET last_run_at = '2020-01-01' WHERE name = 'Rebuild projects'"
    )

    server = instance.serve()
    eventually(lambda: live_builds(instance))
    assert list(live_builds(instance)) == ["projects"]

    server.terminate()
    assert server.wait(30) == 0
    with pytest.raises(ProcessLookupError):
        eventually(lambda: os.killpg(server.pid, 0), seconds=10)
    assert "Traceback" not in instance.log()


def test_second_server_on_a_port_is_refused(instance):
    instance.serve("web")

    done = instance.run("serve", "--port", instance.port, check=False)

    assert done.returncode == 1
    assert f"Cannot listen on 127.0.0.1:{instance.port}" in done.stderr


def test_command_on_a_database_with_no_tables_says_what_to_do(instance, tmp_path):
    instance.env["DATABASE_URL"] = f"sqlite:///{tmp_path}/empty.sqlite3"

    for command in (["apikey", "x"], ["serve"], ["rebuild"]):
        done = instance.run(*command, check=False)
        assert (done.returncode, "run `migrate` first" in done.stderr, "Traceback" in done.stderr) == (1, True, False)
