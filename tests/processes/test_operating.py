"""Backup and restore, and safe defaults."""

import subprocess

import pytest

from tests.support.instance import Instance
from tests.support.needs import postgresql

RECORDS = {
    "skills": [{"name": "Node.js", "aliases": ["nodejs"], "category": "Software"}],
    "jobs": [{"id": "ats/1", "title": "Développeur", "description": "nodejs", "category": ["IT"], "salary_min": 1.5}],
    "users": [{"id": "007", "skills": ["nodejs", "Own words"], "location": ["York"]}],
    "events": [{"user": "007", "kind": "view", "job": "ats/1", "at": "2025-01-02T03:04:05.678901Z"}],
    "projects": [{"id": "p1", "access": "public", "name": "Full adder", "tags": ["alu"]}],
}
READS = ("skills/?q=nodejs", "jobs/?q=developpeur", "users/007/", "events/?user=007", "projects/?q=adder")


def filled(instance):
    instance.serve("web")
    for kind, records in RECORDS.items():
        instance.api("POST", f"{kind}/", records)
    replies = [instance.api("GET", path) for path in READS]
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
    assert [other.api("GET", path) for path in READS] == before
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
    assert [other.api("GET", path) for path in READS] == before


def test_one_setting_passes_djangos_deployment_checks(instance):
    assert instance.run("check", "--deploy", "--fail-level", "WARNING", check=False).returncode == 1

    instance.env["KINDRED_URL"] = "https://jobs.example.com"

    instance.run("check", "--deploy", "--fail-level", "WARNING")
    assert (instance.home / "secret-key").stat().st_mode & 0o077 == 0
