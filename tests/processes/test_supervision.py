"""`serve` outlives its parts, and its parts do not outlive it."""

import re
import subprocess

import psutil
import pytest

from tests.support.instance import child_of, eventually, listens
from tests.support.needs import postgresql

JOBS = [{"id": f"j{n}", "title": f"Cook {n}", "skills": ["Baking", "Sauces"]} for n in range(12)]
WORKER = "--queues", "celery"
# Marks every step of the demo's load as done, which spares the test the load.
FINISHED_DEMO = """
from unittest.mock import Mock
from demo.loading import _steps
Generation.objects.create(pk=1, done=list(_steps(Mock(), Mock())))
"""


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def restarts(instance):
    return instance.sql("SELECT subject, detail FROM builds_incident WHERE kind = 'restart' ORDER BY id")


def jobs_are_built(instance):
    return instance.sql("SELECT 1 FROM builds_recommender WHERE name = 'jobs' AND live_id IS NOT NULL")


def test_killed_worker_comes_back_while_the_site_goes_on_and_the_dashboard_says_so(instance):
    server = instance.serve()

    child_of(server, *WORKER).kill()

    instance.api("POST", "jobs/", JOBS)
    assert len(instance.api("GET", "recommendations/jobs/")["results"]) == 10
    eventually(lambda: jobs_are_built(instance))
    assert "The worker process died, and was started again. It was killed by signal 9." in instance.dashboard()


def test_pause_grows_while_a_part_keeps_dying(instance):
    server = instance.serve("scheduler")

    for count in (1, 2, 3):
        eventually(lambda: child_of(server, "beat")).kill()
        eventually(lambda: len(restarts(instance)) == count)  # noqa: B023

    assert [re.search(r"(\d+) s\.", detail)[1] for _, detail in restarts(instance)] == ["1", "2", "4"]
    assert "It has happened 3 times in the last day." in instance.dashboard()
    server.terminate()
    assert server.wait(30) == 0


def test_killed_web_server_takes_its_workers_along_and_comes_back(instance):
    server = instance.serve("web")
    web = child_of(server, "granian")
    workers = web.children()

    web.kill()

    eventually(lambda: all(map(has_ended, workers)), seconds=20)
    eventually(lambda: listens(instance.port))
    assert instance.call("GET", "jobs/")[0] == 200
    assert [subject for subject, _ in restarts(instance)] == ["web"]


@pytest.mark.parametrize("command", ["serve", "demo"])
def test_killed_server_leaves_no_process_and_starts_again_on_its_port(instance, command):
    if command == "demo":
        instance.env["KINDRED_FEATURES"] = "projects,pages"
        instance.run("shell", "-c", FINISHED_DEMO)
    server = instance.serve(command=command)
    eventually(lambda: child_of(server, "beat"))
    family = psutil.Process(server.pid).children(recursive=True)
    assert len(family) >= 5

    server.kill()
    instance.serve(command=command, port=instance.port, after=lambda: all(map(has_ended, family)))

    assert instance.call("GET", "/readyz")[0] == 200


def test_site_goes_on_while_redis_is_a_read_only_replica_and_the_work_is_done_afterwards(instance):
    postgresql()
    server = instance.serve()
    eventually(lambda: instance.sql("SELECT 1 FROM builds_heartbeat"))

    def redis(*command):
        subprocess.run(["redis-cli", "-u", instance.env["REDIS_URL"], *command], check=True, capture_output=True)

    redis("REPLICAOF", "127.0.0.1", str(instance.redis_port))  # of itself, so it never gets any data
    eventually(lambda: {"worker", "mail worker"} <= {subject for subject, _ in restarts(instance)})

    instance.api("POST", "jobs/", JOBS)
    assert len(instance.api("GET", "recommendations/jobs/")["results"]) == 10
    assert "The queue did not take recommender.tasks.rebuild_if_pending" in instance.log()
    assert server.poll() is None
    redis("REPLICAOF", "NO", "ONE")
    eventually(lambda: jobs_are_built(instance))
