import io
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from ingest.options import Options
from ingest.sources import runs
from ingest.sources.models import JobSource
from jobs.models import Job
from tests.support.feeds import jobs_json, reply

THREE = "id,title\n1,Vet\n2,Cook\n3,Nurse\n"
TWO = "id,title\n1,Vet\n2,Cook\n"


@pytest.fixture
def sync(db, monkeypatch):
    """Gives whether the command succeeded, and all that it said."""
    monkeypatch.setattr("ingest.management.commands.sync.require_migrated", lambda: None)

    def run(*arguments):
        said = io.StringIO()
        try:
            call_command("sync", *arguments, stdout=said, stderr=said)
        except CommandError as error:
            return False, said.getvalue() + str(error)
        return True, said.getvalue()

    return run


def test_a_full_feed_closes_only_its_own_sources_jobs(ingest, open_ids):
    for source in ([], ["--source", "a"], ["--source", "ab"]):
        ingest("jobs", THREE, *source)
    assert "1 closed" in ingest("jobs", TWO, "--full", "--source", "a").out
    assert open_ids() == ["1", "2", "3", "a:1", "a:2", "ab:1", "ab:2", "ab:3"]
    ingest("jobs", TWO, "--full")
    assert open_ids() == ["1", "2", "a:1", "a:2", "ab:1", "ab:2", "ab:3"]


def test_an_id_that_only_looks_like_a_sources_is_not_its_to_close(ingest, open_ids):
    ingest("jobs", "id,title\na:9,Vet\n")
    ingest("jobs", TWO, "--full", "--source", "a")
    assert open_ids() == ["a:1", "a:2", "a:9"]


def test_a_source_is_made_once_whatever_the_case_and_records_its_runs(ingest, open_ids):
    ingest("jobs", THREE, "--source", "Acme")
    assert "3 unchanged" in ingest("jobs", THREE, "--source", "ACME").out
    assert "add --allow-shrink" in ingest.refused("jobs", "id,title\n1,Vet\n", "--full", "--source", "acme")
    assert [run.status for run in JobSource.objects.get().runs.all()] == ["failed", "done", "done"]
    assert open_ids() == ["Acme:1", "Acme:2", "Acme:3"]


def test_a_dry_run_makes_no_source_and_counts_the_sources_jobs(ingest):
    ingest("jobs", THREE, "--source", "new", "--dry-run")
    assert not JobSource.objects.exists()
    ingest("jobs", THREE, "--source", "a")
    assert "1 would be closed" in ingest("jobs", TWO, "--source", "a", "--full", "--dry-run").out


def test_checks_against_stored_jobs_look_at_the_sources_own(ingest):
    ingest("jobs", "id,title,salary_max\n1,Vet,45000\n", "--source", "a")
    assert "1 updated" in ingest("jobs", "id,company\n1,Acme\n", "--source", "a").out
    assert "must not be above" in ingest.refused("jobs", "id,salary_min\n1,50000\n", "--source", "a")
    assert "cut short" in ingest.refused("jobs", "id,title,salary_max\n1,Vet,45", "--source", "a")
    assert "1 created" in ingest("jobs", "id,title,salary_max\n1,Vet,45", "--source", "b").out


def test_an_id_that_is_too_long_with_the_name_is_invalid(ingest):
    assert "the limit after the source's name is 195" in ingest.refused(
        "jobs", f"id,title\n{'x' * 196},Vet\n", "--source", "acme"
    )


@pytest.mark.parametrize("name", ["a:b", "a/b", "..", " a", "x" * 41])
def test_a_bad_name_is_refused(ingest, name):
    assert "A source's name is" in ingest.refused("jobs", TWO, "--source", name)
    assert not JobSource.objects.exists()


def test_only_jobs_have_a_source(ingest):
    assert "--source is for jobs" in ingest.refused("skills", "name\nSQL\n", "--source", "a")


def test_a_file_is_read_by_its_sources_mapping_unless_it_is_given_another(ingest):
    JobSource.objects.obtain("a").remember(Options(columns={"title": "What"}, full=True))
    ingest("jobs", "id,What\n1,Vet\n", "--source", "a")
    ingest("jobs", "id,Which\n2,Cook\n", "--source", "a", "--map", "title=Which")
    assert dict(Job.objects.open().values_list("ref", "title")) == {"a:1": "Vet", "a:2": "Cook"}


def test_an_upload_does_not_replace_the_mapping_of_an_address(db):
    source = JobSource.objects.create(name="a", address="https://feeds.example/")
    source.remember(Options(columns={"title": "What"}))
    assert JobSource.objects.get().mapping == {}


def test_two_runs_of_one_source_do_not_overlap(ingest, sync, server):
    source = JobSource.objects.create(name="a", address=server.serve("/feed", jobs_json(1)))
    with runs.lease(source):
        assert "Another run of a is under way" in ingest.refused("jobs", TWO, "--source", "a")
        assert "under way" in sync("a")[1]
    assert not Job.objects.exists()


def test_sync_fetches_every_address_and_goes_on_after_a_failure(sync, server, open_ids):
    JobSource.objects.create(name="a", address=server.serve("/a", reply(status=404)))
    JobSource.objects.create(name="b", address=server.serve("/b", jobs_json(1)), minutes=0)
    JobSource.objects.create(name="uploads")
    succeeded, said = sync()
    assert (succeeded, open_ids()) == (False, ["b:1"])
    assert "a: The server answered 404" in said
    assert said.endswith("Not brought up to date: a.")
    succeeded, said = sync("B")
    assert succeeded
    assert said.startswith("b: Jobs: 0 created, 0 updated, 1 unchanged.")
    assert "has no address" in sync("uploads")[1]
    assert "Those with an address are: a, b." in sync("c")[1]


def test_sync_accepts_a_shrunken_feed_only_when_told(sync, server, open_ids):
    JobSource.objects.create(name="a", address=server.serve("/a", jobs_json(1, 2, 3), jobs_json(1)))
    sync()
    assert "add --allow-shrink" in sync()[1]
    assert "name it" in sync("--allow-shrink")[1]
    assert len(open_ids()) == 3
    assert (sync("a", "--allow-shrink")[0], open_ids()) == (True, ["a:1"])


def test_sync_honours_an_earlier_retry_after(sync, server):
    later = timezone.now() + timedelta(hours=1)
    JobSource.objects.create(name="a", address=server.serve("/a", jobs_json(1)), retry_at=later)
    assert "asked for no request until" in sync()[1]
    assert server.requests == []
