"""Builds that are damaged, or in a storage that says nothing."""

import hashlib
import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.damage import zero_after_first_page
from tests.support.instance import Instance, eventually
from tests.support.s3 import mock_s3

RECORDS = {
    "jobs": [{"id": f"j{n}", "title": f"Cook {n}", "skills": [f"Dish {n % 40}", f"Sauce {n % 7}"]} for n in range(200)],
    "profiles": [{"id": f"u{n}", "skills": [f"Dish {n % 40}", f"Sauce {n % 7}"]} for n in range(80)],
    "events": [{"user": f"u{n % 60}", "kind": "apply", "job": f"j{n * 7 % 53}"} for n in range(300)],
    "projects": [{"id": f"p{n}", "access": "public", "name": f"Adder {n % 9} bit {n % 4}"} for n in range(60)],
}
LISTS = (
    "recommendations/jobs/?user=u1&model=applications&log=false",
    "recommendations/skills/?skill=Dish+1",
    "recommendations/projects/?project=p1",
)
LIVE = "SELECT live_id FROM builds_recommender ORDER BY name"


@pytest.fixture(scope="module")
def built(tmp_path_factory, migrated_instance):
    made = Instance(tmp_path_factory.mktemp("built"), migrated_instance)
    for kind, records in RECORDS.items():
        (made.folder / "records.json").write_text(json.dumps(records))
        made.run("ingest", kind, "records.json")
    made.run("rebuild")
    yield made
    made.close()


@pytest.fixture
def site(tmp_path, built):
    made = Instance(tmp_path, built)
    yield made
    made.close()


def lists(site):
    replies = [site.api("GET", path)["results"] for path in LISTS]
    return [[result.get("id") or result["name"] for result in results] for results in replies]


def zero(folder):
    for path in folder.rglob("*.*"):
        zero_after_first_page(path)


def default_list(site):
    return site.api("GET", "recommendations/jobs/", user="u1")["results"]


def test_hosts_copy_zeroed_under_a_running_server_is_fetched_again_and_the_dashboard_says_so(site):
    site.serve("web")
    before, live = lists(site), site.sql(LIVE)
    assert all(before)

    zero(site.home / "cache")

    assert len(default_list(site)) == 10
    eventually(lambda: lists(site) == before, seconds=20)
    assert site.sql(LIVE) == live
    dashboard = site.dashboard()
    for name in ("jobs", "skills", "projects"):
        assert f"A host's copy of the {name} build was damaged." in dashboard
    assert "Traceback" not in site.log()


def test_zeroed_stored_copy_is_replaced_with_the_workers_own(site):
    stored = {path: path.read_bytes() for path in (site.home / "storage").rglob("*.*")}
    zero(site.home / "storage")

    site.serve("worker")

    eventually(lambda: len(site.sql("SELECT 1 FROM builds_incident")) == 3)
    assert {path: path.read_bytes() for path in stored} == stored
    assert "The stored copy of the jobs build was damaged." in site.dashboard()


def zero_both_copies(site):
    zero(site.home / "cache")
    zero(site.home / "storage")


def drop_checksums(site):
    """As `migrate` leaves the builds of release 0.1.0."""
    site.sql("UPDATE builds_build SET checksums = '{}'")
    site.sql("UPDATE accounts_revision SET value = value + 1 WHERE name = 'builds'")
    shutil.rmtree(site.home / "cache")


@pytest.mark.parametrize("spoil", [zero_both_copies, drop_checksums])
def test_build_with_no_copy_to_trust_is_made_again_and_lists_come_meanwhile(site, spoil):
    site.serve("web")
    before, live = lists(site), site.sql(LIVE)

    spoil(site)

    def all_are_reported():
        assert (len(default_list(site)), *map(bool, lists(site)[1:])) == (10, True, True)
        return len(site.sql("SELECT 1 FROM builds_build WHERE error <> ''")) == 3

    eventually(all_are_reported)
    assert "The live jobs build cannot be read." in site.dashboard()
    site.serve("worker")
    eventually(lambda: not set(site.sql(LIVE)) & set(live))
    assert lists(site) == before
    assert "cannot be read" not in site.dashboard()


def test_silent_bucket_holds_up_no_request_and_its_builds_serve_once_it_answers(site):
    server = site.serve("web")
    before = lists(site)
    site.kill(server)
    shutil.rmtree(site.home / "cache")
    with mock_s3(site) as bucket:
        bucket.answering.clear()
        site.serve("web")

        paths = ["/", "/jobs/j1/", "/projects/p1/", "/healthz", *LISTS] * 3
        with ThreadPoolExecutor(12) as clients:
            assert {status for status, _ in clients.map(lambda path: site.call("GET", path), paths)} == {200}
        assert len(default_list(site)) == 10
        # All of that was answered before the first fetch had given up.
        assert site.sql("SELECT error FROM builds_build WHERE error <> ''") == []

        eventually(lambda: lists(site) and site.sql("SELECT 1 FROM builds_build WHERE error LIKE '%timeout%'"))
        assert "cannot be fetched from storage" in site.dashboard()
        bucket.answering.set()
        eventually(lambda: lists(site) == before)


COPY_A_LARGE_FILE = """
import tracemalloc
from django.core.files import File
from django.core.files.storage import default_storage
from recommender.builds import files
build = Build(recommender="jobs", folder=Build.objects.get(recommender="jobs").folder)
build.checksums = {{"large": "{checksum}"}}
default_storage.exists("anything")  # loads boto's own data
tracemalloc.start()
files.fetch(build)
with (files.local_folder(build) / "large").open("rb") as file:
    default_storage.save("uploads/large", File(file))
print(tracemalloc.get_traced_memory()[1])
"""


def test_large_file_goes_to_and_from_the_bucket_without_being_held_in_memory(site):
    size = 150 * 2**20
    [folder] = (site.home / "storage/builds/jobs").iterdir()
    with (folder / "large").open("w+b") as file:
        file.truncate(size)
        checksum = hashlib.file_digest(file, "sha256").hexdigest()

    with mock_s3(site) as bucket:
        peak = int(site.run("shell", "-v", "0", "-c", COPY_A_LARGE_FILE.format(checksum=checksum)).stdout)

    assert bucket.received == size
    assert peak < size / 4
