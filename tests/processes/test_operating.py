"""Backup and restore, safe defaults, and what a server leaves behind."""

import contextlib
import hashlib
import http.client
import subprocess

import pytest

from tests.support.instance import Instance, eventually, free_port, listens
from tests.support.needs import postgresql

RECORDS = {
    "skills": [{"name": "Node.js", "aliases": ["nodejs"], "category": "Software"}],
    "jobs": [{"id": "ats/1", "title": "Développeur", "description": "nodejs", "category": ["IT"], "salary_min": 1.5}],
    "users": [{"id": "007", "skills": ["nodejs", "Own words"], "location": ["York"]}],
    "events": [{"user": "007", "kind": "view", "job": "ats/1", "at": "2025-01-02T03:04:05.678901Z"}],
    "projects": [{"id": "p1", "access": "public", "name": "Full adder", "tags": ["alu"]}],
}
READS = ("skills/?q=nodejs", "jobs/?q=developpeur", "users/007/", "events/?user=007", "projects/?q=adder")


def read_all(instance):
    """Less what differs from one search to the next: its id, and the times in its facets."""
    return [instance.api("GET", path) | {"list": None, "facets": None} for path in READS]


def filled(instance):
    instance.serve("web")
    for kind, records in RECORDS.items():
        instance.api("POST", f"{kind}/", records)
    replies = read_all(instance)
    assert all(reply.get("results", True) for reply in replies)
    return replies


@pytest.fixture
def other(tmp_path_factory, migrated_instance):
    made = Instance(tmp_path_factory.mktemp("other"), migrated_instance)
    yield made
    made.close()


def test_backup_of_the_embedded_database_is_restored_whole_into_sqlite_or_postgresql(instance, other, tmp_path):
    instance.env["DATABASE_URL"] = ""
    instance.run("migrate")
    instance.key = other.key = instance.run("apikey", "moved").stdout.split()[-1]
    before = filled(instance)
    instance.run("backup", tmp_path / "copy.sqlite3")

    other.run("restore", tmp_path / "copy.sqlite3")

    other.serve("web")
    assert read_all(other) == before
    assert other.api("POST", "events/", RECORDS["events"])["created"] == 0
    assert other.api("POST", "jobs/", {"id": "next", "title": "Cook", "skills": ["Baking"]})["created"] == 1
    assert "holds records already" in other.run("restore", tmp_path / "copy.sqlite3", check=False).stderr


def test_postgresql_is_restored_whole_from_pg_dump(instance, other, tmp_path):
    postgresql()
    before = filled(instance)
    dump = tmp_path / "kindred.dump"

    subprocess.run(["pg_dump", "--format=custom", f"--file={dump}", instance.env["DATABASE_URL"]], check=True)
    subprocess.run(
        ["pg_restore", "--clean", "--if-exists", "--no-owner", f"--dbname={other.env['DATABASE_URL']}", dump],
        check=True,
    )

    other.serve("web")
    assert read_all(other) == before


def test_one_setting_passes_djangos_deployment_checks(instance):
    assert instance.run("check", "--deploy", "--fail-level", "WARNING", check=False).returncode == 1

    instance.env["KINDRED_URL"] = "https://jobs.example.com"

    instance.run("check", "--deploy", "--fail-level", "WARNING")
    assert (instance.home / "secret-key").stat().st_mode & 0o077 == 0


def test_killed_server_leaves_nothing_outside_its_home_and_the_next_one_counts_afresh(instance, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside")
    instance.env["TMPDIR"] = str(outside)
    killed = instance.serve("web")
    instance.api("GET", "jobs/")
    instance.kill(killed)
    eventually(lambda: not listens(instance.port))

    server = instance.serve("web", port=instance.port)

    assert "api/v1/jobs/" not in instance.api("GET", "/metrics")
    server.terminate()
    server.wait()
    assert [*outside.iterdir(), *(instance.home / "metrics").iterdir()] == []


def test_behind_a_tls_proxy_each_hosts_metrics_can_still_be_read_over_plain_http(instance):
    instance.env["KINDRED_URL"] = "https://jobs.example.com"
    instance.serve("web")

    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", instance.port)) as connection:

        def status(path, key):
            connection.request("GET", path, headers={"Authorization": f"Bearer {key}"})
            with connection.getresponse() as reply:
                reply.read()
                return reply.status

        assert (status("/metrics", instance.key), status("/metrics", "wrong")) == (200, 401)
        assert status("/api/v1/jobs/", instance.key) == 301


def test_host_to_listen_on_may_be_a_name(instance):
    instance.port = free_port()

    server = instance.start("serve", "--only", "web", "--host", "localhost", "--port", instance.port)

    eventually(lambda: server.poll() is not None or ("Serving" in instance.log() and listens(instance.port)))
    assert instance.call("GET", "/healthz")[0] == 200


def test_event_stored_before_keys_had_days_is_still_known_when_sent_again(instance):
    (instance.folder / "jobs.csv").write_text("id,title\nj1,Nurse\n")
    (instance.folder / "events.csv").write_text("user,job,kind,at\nann,j1,view,2024-05-17T23:59:59.999999Z\n")
    instance.run("ingest", "jobs", "jobs.csv")
    instance.run("ingest", "events", "events.csv")
    instance.run("migrate", "jobs", "0004")
    undated = hashlib.blake2b(b"ann\0view\0j1\0\0" + b"1715990399.999999", digest_size=16).hexdigest()
    assert instance.sql(f"UPDATE jobs_event SET key = '{undated}' RETURNING kind") == [("view",)]

    instance.run("migrate")

    assert "0 created, 0 updated, 1 unchanged" in instance.run("ingest", "events", "events.csv").stdout


def test_a_load_starts_without_the_admin_or_the_models_libraries(instance):
    loaded = "import sys, ingest.management.commands.ingest; print(*sys.modules)"
    modules = set(instance.run("shell", "--no-imports", "-c", loaded).stdout.split())
    assert "ingest.loading" in modules
    assert not modules & {"numpy", "scipy", "recommender.admin"}


def test_migrate_says_that_sqlite_is_too_old_before_it_makes_anything(instance, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import sqlite3; sqlite3.sqlite_version, sqlite3.sqlite_version_info = '3.34.1', (3, 34, 1)"
    )
    instance.env.update(PYTHONPATH=str(tmp_path), DATABASE_URL=f"sqlite:///{tmp_path}/new.sqlite3")

    done = instance.run("migrate", check=False)

    assert "SQLite 3.34.1, which is too old: Kindred needs 3.35 or later" in done.stderr
    assert (done.returncode, "Traceback" in done.stderr, (tmp_path / "new.sqlite3").exists()) == (1, False, False)
