"""Hosts with homes of their own, which share only PostgreSQL, Redis, storage and the secret key."""

import contextlib
import copy
import shutil
from functools import partial
from itertools import pairwise

import boto3
import psycopg2
import pytest
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from celery import Celery

from tests.support.instance import eventually, free_port
from tests.support.needs import postgresql
from tests.support.s3 import use_bucket

JOBS = [{"id": f"j{n}", "title": f"Cook {n}", "skills": ["Baking", "Sauces"]} for n in range(12)]


@pytest.fixture
def site(request, tmp_path):
    postgresql()
    instance = request.getfixturevalue("instance")
    instance.env.update(KINDRED_STORAGE=str(tmp_path / "shared"), SECRET_KEY="one for all the hosts")
    return instance


def host(site, name):
    made = copy.copy(site)
    made.folder = site.folder / name
    made.folder.mkdir()
    made.home = made.folder / "var"
    made.env = site.env | {"KINDRED_HOME": str(made.home), "PGAPPNAME": name}
    return made


def started(site, name, part):
    made = host(site, name)
    made.process = made.serve(part)
    return made


def idle_workers(site):
    """Returns once each has taken a task."""
    workers = [started(site, name, "worker") for name in ("worker-1", "worker-2")]

    def both_wait():
        send(site, "recommender.tasks.rebuild_if_pending", "skills")
        return connected(site, "wait_event_type = 'Lock'") >= {"worker-1", "worker-2"}

    # A worker is connected only while it runs a task, so each is held up in one.
    with locked(site, "LOCK builds_recommender"):
        eventually(both_wait)
    return workers


def connected(site, condition):
    query = f"SELECT application_name FROM pg_stat_activity WHERE datname = current_database() AND {condition}"
    return {name for (name,) in site.sql(query)}


def send(site, task, *arguments):
    with Celery(broker=site.env["REDIS_URL"], set_as_current=False, fixups=[]) as queue:
        queue.send_task(task, arguments)


def request_rebuild(site):
    send(site, "recommender.tasks.scheduled_rebuild", "jobs")


def job_builds(site, status):
    query = "SELECT started_at, finished_at FROM builds_build WHERE recommender = 'jobs' AND status = '{}' ORDER BY id"
    return site.sql(query.format(status))


@contextlib.contextmanager
def locked(site, statement):
    """Holds up whoever needs what the statement locks, so that the test can see who is at work."""
    with contextlib.closing(psycopg2.connect(site.env["DATABASE_URL"])) as connection:
        connection.cursor().execute(statement)
        yield


def use_s3(site):
    """Starts SeaweedFS on loopback, and makes a bucket on it the site's storage."""
    weed = shutil.which("weed") or pytest.skip("needs SeaweedFS's `weed` on the PATH")
    folder, port = site.folder / "s3", free_port()
    folder.mkdir()
    use_bucket(site, port)
    ports = [f"-{part}.port{kind}={free_port()}" for part in ("master", "volume", "filer") for kind in ("", ".grpc")]
    site.spawn(
        [
            *(weed, "server", "-s3", f"-dir={folder}", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-s3.ip.bind=127.0.0.1"),
            *("-master.telemetry=false", "-master.volumeSizeLimitMB=64", "-s3.port.iceberg=0"),
            *(f"-s3.port={port}", f"-s3.port.grpc={free_port()}", *ports),
        ]
    )
    keys = {"aws_access_key_id": "dummy", "aws_secret_access_key": "dummy", "region_name": "us-east-1"}
    client = boto3.client("s3", endpoint_url=site.env["AWS_ENDPOINT_URL"], config=Config(proxies={}), **keys)

    def make_bucket():
        with contextlib.suppress(BotoCoreError, ClientError):
            return client.create_bucket(Bucket="kindred")

    eventually(make_bucket)
    return lambda: [item["Key"] for item in client.list_objects_v2(Bucket="kindred", Prefix="site/")["Contents"]]


def use_folder(site):
    return lambda: [str(path) for path in (site.folder / "shared").rglob("*")]


@pytest.mark.parametrize("use_storage", [use_folder, use_s3])
def test_build_made_by_one_host_is_served_by_all(site, use_storage):
    stored_files = use_storage(site)
    one, other = (started(site, name, "web") for name in ("web-1", "web-2"))
    one.api("POST", "jobs/", JOBS)
    applications = [("a", "j1"), ("a", "j2"), ("a", "j3"), ("b", "j1"), ("b", "j2")]
    other.api("POST", "events/", [{"user": user, "kind": "apply", "job": job} for user, job in applications])

    workers = idle_workers(site)
    request_rebuild(site)
    live = "SELECT folder FROM builds_build b JOIN builds_recommender r ON r.live_id = b.id WHERE r.name = 'jobs'"
    folder = str(eventually(lambda: site.sql(live))[0][0]).replace("-", "")
    for worker in workers:
        site.kill(worker.process)
        shutil.rmtree(worker.home)

    assert any(folder in name for name in stored_files())
    for web in (one, other):
        ask = partial(web.api, "GET", "recommendations/jobs/", user="b", model="applications")
        results = eventually(lambda: ask()["results"])  # noqa: B023
        assert [result["id"] for result in results] == ["j3"]
        assert [path.name for path in (web.home / "cache").iterdir()] == [folder]
        assert not (web.home / "storage").exists()
    first = one.api("GET", "recommendations/jobs/", user="b", limit=5)
    second = other.api("GET", first["next"])
    assert len({result["id"] for result in first["results"] + second["results"]}) == 10


def test_reading_all_jobs_again_is_shared_among_the_workers(site):
    web = started(site, "web-1", "web")
    jobs = [{"id": f"j{n}", "title": "Cook", "description": "You know Zymurgy well."} for n in range(2_000)]
    web.api("POST", "jobs/", jobs[:1_000])
    web.api("POST", "jobs/", jobs[1_000:])
    idle_workers(site)

    with locked(site, "LOCK jobs_jobskill IN EXCLUSIVE MODE"):
        web.api("POST", "skills/", {"name": "Zymurgy"})
        send(site, "jobs.tasks.reextract_stale_jobs")
        eventually(lambda: connected(site, "wait_event_type = 'Lock'") == {"worker-1", "worker-2"})

    eventually(lambda: site.sql("SELECT COUNT(*) FROM jobs_jobskill") == [(2_000,)])
    assert web.api("GET", "jobs/j1999/")["extracted_skills"] == ["Zymurgy"]


def test_two_rebuilds_of_one_recommender_never_run_at_once(site):
    idle_workers(site)
    operator = host(site, "operator")

    with locked(site, "LOCK skills_userskill"):
        request_rebuild(site)
        eventually(lambda: job_builds(site, "running"))
        # The free worker is asked for another, and so is a command on a third host.
        pending = "SELECT 1 FROM builds_recommender WHERE name = 'jobs' AND owed_at IS NOT NULL"
        eventually(lambda: request_rebuild(site) or site.sql(pending))
        send(site, "recommender.tasks.rebuild_if_pending", "jobs")
        command = operator.start("rebuild", "jobs")
        eventually(lambda: "Waiting for a rebuild of jobs" in operator.log())
        assert len(job_builds(site, "running")) == 1

    assert command.wait(120) == 0
    builds = job_builds(site, "ready")
    assert len(builds) >= 2
    assert all(earlier[1] <= later[0] for earlier, later in pairwise(builds))
    assert job_builds(site, "failed") == []
