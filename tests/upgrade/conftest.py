"""Each release's site, upgraded to this code in each of the ways that the manual gives."""

import contextlib
import json
import shutil
import sqlite3
import subprocess
import tarfile
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.support.instance import Instance
from tests.support.needs import lacking
from tests.upgrade.rows import read_rows, tables_in

RELEASES = sorted(Path(__file__).parent.glob("releases/*/site.tar.xz"))


class Upgraded(NamedTuple):
    instance: Instance  # its web server is running
    facts: dict
    before: dict  # the release's rows
    after: dict  # the same tables and columns, straight after the upgrade


def migrate_database(instance, unpacked):
    shutil.copytree(unpacked / "home", instance.home)
    if url := instance.env["DATABASE_URL"]:
        (instance.home / "kindred.sqlite3").unlink()
        program = shutil.which("pg_restore") or lacking("pg_restore")
        subprocess.run([program, "--no-owner", f"--dbname={url}", unpacked / "postgresql.dump"], check=True)
    instance.run("migrate")


def restore_backup(instance, unpacked):
    """Into a new home that has the secret key, and none of the stored builds."""
    shutil.copytree(unpacked / "home", instance.home, ignore=shutil.ignore_patterns("kindred.sqlite3", "builds"))
    instance.run("migrate")
    instance.run("restore", unpacked / "backup.sqlite3")


@pytest.fixture(scope="module", params=RELEASES, ids=lambda archive: archive.parent.name)
def unpacked(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    with tarfile.open(request.param) as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture(scope="module", params=[migrate_database, restore_backup])
def site(request, unpacked, tmp_path_factory):
    """Tests share it, and so must pass in any order."""
    tables = tables_in(unpacked / "backup.sqlite3")
    with contextlib.closing(sqlite3.connect(unpacked / "backup.sqlite3")) as connection:
        before = read_rows(connection.execute, tables)
    facts = json.loads((unpacked / "facts.json").read_text())

    with contextlib.closing(Instance(tmp_path_factory.mktemp("upgraded"), migrate=False)) as instance:
        request.param(instance, unpacked)
        after = read_rows(instance.sql, tables)
        instance.key = facts["api_key"]
        instance.serve("web")
        yield Upgraded(instance, facts, before, after)
