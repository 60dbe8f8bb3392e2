"""What survives when a worker, the queue, the database or the disk fails."""

import contextlib
import os
import shutil
import signal
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support.instance import eventually, free_port
from tests.support.needs import lacking, postgresql

JOBS = [{"id": f"j{n}", "title": f"Cook {n}", "skills": ["Baking", f"Dish {n % 9}"]} for n in range(100)]


def builds(instance):
    return instance.sql("SELECT id, status FROM builds_build WHERE recommender = 'jobs' ORDER BY id")


def live_id(instance):
    return instance.sql("SELECT live_id FROM builds_recommender WHERE name = 'jobs'")[0][0]


def listed(instance, **query):
    return [job["id"] for job in instance.api("GET", "recommendations/jobs/", **query)["results"]]


@pytest.fixture
def site(instance):
    instance.serve("web")
    instance.api("POST", "jobs/", JOBS)
    instance.run("rebuild", "jobs")
    return instance


def test_worker_killed_in_a_build_leaves_the_old_one_serving_and_the_next_worker_builds_again(site):
    site.sql("UPDATE builds_recommender SET owed_at = '2020-01-01' WHERE name = 'jobs'")
    worker = site.serve("worker")
    eventually(lambda: (2, "running") in builds(site))
    os.killpg(worker.pid, signal.SIGSTOP)
    site.kill(worker)
    assert (live_id(site), len(listed(site))) == (1, 10)

    site.serve("worker")

    eventually(lambda: live_id(site) == 3)
    assert builds(site) == [(1, "ready"), (2, "failed"), (3, "ready")]


def test_without_redis_lists_pages_and_events_work_and_what_is_pending_is_done_later(instance):
    postgresql()
    instance.serve("web")
    instance.api("POST", "jobs/", JOBS)

    instance.kill(instance.redis)

    assert instance.api("POST", "events/", {"user": "ann", "kind": "apply", "job": "j99"})["created"] == 1
    assert len(set(listed(instance, user="ann")) - {"j99"}) == 10
    assert [instance.call("GET", path)[0] for path in ("/", "/jobs/", "/jobs/j1/", "/readyz")] == [200] * 4
    instance.start_redis()
    instance.serve("worker")
    eventually(lambda: live_id(instance))
    assert instance.sql("SELECT kind FROM jobs_event") == [("apply",)]


def test_redis_that_hangs_does_not_hold_up_a_request(instance):
    postgresql()
    instance.serve("web")
    instance.api("POST", "jobs/", JOBS)

    instance.redis.send_signal(signal.SIGSTOP)

    assert len(listed(instance)) == 10
    assert "The queue did not take" in instance.log()


@contextlib.contextmanager
def own_postgresql():
    """A server that the test may stop. Gives its address and a function that runs `pg_ctl`."""
    programs = max(Path("/usr/lib/postgresql").glob("*/bin"), default=None) or lacking("PostgreSQL's server programs")
    user, port = "postgres" if os.geteuid() == 0 else None, free_port()
    with tempfile.TemporaryDirectory() as data:
        if user:
            shutil.chown(data, user)

        def run(program, *arguments, check=True):
            subprocess.run(
                [programs / program, "-D", data, *arguments], user=user, cwd="/", check=check, stdout=subprocess.DEVNULL
            )

        def control(*arguments, check=True):
            run(
                "pg_ctl",
                "-w",
                "-l",
                f"{data}/log",
                "-o",
                f"-p {port} -k {data} -h 127.0.0.1 -F",
                *arguments,
                check=check,
            )

        run("initdb", "--auth", "trust", "--username", "postgres", "--encoding", "UTF8", "--locale", "C", "--no-sync")
        control("start")
        try:
            yield f"postgres://postgres@127.0.0.1:{port}/postgres", control
        finally:
            control("stop", "-m", "immediate", check=False)


def test_without_postgresql_the_answer_is_a_clean_503_and_no_restart_is_needed(instance):
    postgresql()
    paths = ("/api/v1/users/secret-id/", "/api/v1/recommendations/jobs/", "/jobs/", "/readyz")
    with own_postgresql() as (url, control):
        instance.env["DATABASE_URL"] = url
        instance.run("migrate")
        instance.key = instance.run("apikey", "tests").stdout.split()[-1]
        instance.serve()
        instance.api("POST", "users/", {"id": "secret-id"})

        control("stop", "-m", "fast")
        assert [instance.call("GET", path)[0] for path in paths] == [503] * 4
        assert "not available" in instance.call("GET", paths[0])[1]["detail"]
        control("start")

        assert [instance.call("GET", path)[0] for path in paths] == [200] * 4
        eventually(lambda: live_id(instance))
    assert "secret-id" not in instance.log()


@contextlib.contextmanager
def small_disk(folder, size):
    folder.mkdir(exist_ok=True)
    if subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={size}", "tmpfs", folder], capture_output=True).returncode:
        lacking("the right to mount a small disk")
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def test_web_server_outlives_a_full_disk_under_its_metrics_and_counts_again_afterwards(instance):
    with small_disk(instance.home / "metrics", "4m") as folder:
        instance.serve("web")
        with pytest.raises(OSError, match="No space"):
            (folder / "filler").write_bytes(bytes(5 * 2**20))

        assert instance.call("GET", "jobs/")[0] == 200

        (folder / "filler").unlink()
        instance.api("GET", "jobs/")
        assert 'count{route="api/v1/jobs/",status="200"} 1.0' in instance.api("GET", "/metrics")


def test_full_disk_fails_the_build_with_its_cause_and_lists_go_on(site):
    with small_disk(site.home / "storage/builds/jobs", "16k") as folder:
        done = site.run("rebuild", "jobs", check=False)
        assert not list(folder.iterdir())

    assert (done.returncode, "No space left on device" in done.stderr, "Traceback" in done.stderr) == (1, True, False)
    assert (live_id(site), len(listed(site))) == (1, 10)


def test_backup_that_fills_the_disk_leaves_no_file_to_be_taken_for_one(instance):
    instance.env["DATABASE_URL"] = ""
    instance.run("migrate")

    with small_disk(instance.folder / "backups", "16k") as folder:
        done = instance.run("backup", folder / "copy.sqlite3", check=False)

        assert (done.returncode, "disk is full" in done.stderr, list(folder.iterdir())) == (1, True, [])


def test_ten_thousand_events_from_parallel_clients_are_stored_once_while_builds_switch(site):
    events = [
        {"id": f"e{n}", "user": f"u{n * 7 % 400}", "job": f"j{n * 13 % 97}", "kind": "save" if n % 9 else "view"}
        for n in range(10_000)
    ]
    batches = [events[start : start + 100] for start in range(0, len(events), 100)]
    # Each batch is sent twice at about the same time, the retry in another order.
    sent = [each for batch in batches for each in (batch, batch[::-1])]

    def send(batch):
        return site.api("POST", "events/", batch)["created"], len(listed(site, user=batch[0]["user"]))

    with ThreadPoolExecutor(8) as clients:
        replies = []
        for half in (sent[:100], sent[100:]):
            rebuilding = site.start("rebuild", "jobs")
            replies += clients.map(send, half)
            while rebuilding.poll() is None:
                replies += clients.map(send, half[:2])

    assert {length for _, length in replies} == {10}
    assert sum(created for created, _ in replies) == 10_000
    assert site.sql("SELECT count(*), count(DISTINCT ref) FROM jobs_event") == [(10_000, 10_000)]
    assert live_id(site) == 3
