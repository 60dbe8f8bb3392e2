import errno
import gc
import io
import json
import shutil
import socket
import subprocess
from datetime import timedelta
from pathlib import Path

import psutil
import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection
from django.utils import timezone

from core import leases
from core.models import Lease
from recommender.builds import files, live
from recommender.builds.models import Build, Evaluation, Recommender
from recommender.datasets.jobs import job_data
from recommender.engine.jobs.build import JobBuild
from recommender.engine.stored import BrokenBuild
from recommender.serving.jobs import JobService
from recommender.serving.users import Requester
from recommender.training.rebuild import rebuild, recover
from tests.support.api import ago
from tests.support.damage import zero_after_first_page
from tests.support.instance import eventually
from tests.support.needs import postgresql


@pytest.fixture
def board(api):
    api.post("jobs/", [{"id": f"j{n}", "title": f"Cook {n}", "skills": [f"Dish {n % 4}"]} for n in range(24)])
    views = [(user, job) for user in range(12) for job in range(user % 4, 24, 4)]
    api.post(
        "events/",
        [
            {"user": f"u{user}", "kind": "view", "job": f"j{job}", "at": ago(days=(job + user) % 23)}
            for user, job in views
        ],
    )
    return api


def stored_folder(build):
    return Path(default_storage.path(f"builds/jobs/{build.folder.hex}"))


def output_of(*command):
    out = io.StringIO()
    call_command(*command, stdout=out)
    return out.getvalue()


def test_rebuilding_everything_with_no_data_is_not_a_failure(db):
    assert output_of("rebuild").count("is live") == 3


def test_build_is_only_arrays_and_json_and_the_last_three_are_kept(board):
    builds = [rebuild("jobs") for _ in range(4)]

    assert {path.suffix for path in stored_folder(builds[-1]).iterdir()} == {".npy", ".json"}
    assert [stored_folder(build).exists() for build in builds] == [False, True, True, True]
    assert live.live("jobs").build == builds[-1]


@pytest.mark.parametrize(
    ("where", "fault", "cause"),
    [
        ((JobBuild, "check"), BrokenBuild("It lists nothing."), "It lists nothing."),
        ((files, "publish"), OSError(errno.ENOSPC, "No space left on device"), "No space left on device"),
        ((JobBuild, "fit"), ZeroDivisionError("oops"), "ZeroDivisionError: oops"),
    ],
)
def test_failed_build_stays_out_and_the_admin_says_why(board, admin_client, monkeypatch, where, fault, cause):
    good = rebuild("jobs")

    def fail(*arguments):
        raise fault

    monkeypatch.setattr(*where, fail)
    with pytest.raises(CommandError, match=cause):
        call_command("rebuild", "jobs")

    assert live.live("jobs").build == good
    assert not files.local_folder(Build.objects.latest("pk")).exists()
    assert cause in admin_client.get("/admin/").text


@pytest.mark.parametrize(
    "damage",
    [lambda path: path.unlink(), lambda path: path.write_bytes(b""), zero_after_first_page],
    ids=["deleted", "truncated", "zeroed"],
)
@pytest.mark.parametrize("earlier", [True, False])
def test_damaged_build_gives_way_and_the_dashboard_says_why(board, admin_client, damage, earlier):
    before, build = rebuild("jobs") if earlier else None, rebuild("jobs")
    board.ids("jobs", user="u0")
    largest = max(build.files, key=build.files.get)

    for folder in (stored_folder(build), files.local_folder(build)):
        damage(folder / largest)

    assert len(board.ids("jobs", user="u0")) == 10
    assert live.live("jobs").build == before
    assert Recommender.named("jobs").pending_since
    assert largest in admin_client.get("/admin/").text


def test_host_without_a_copy_fetches_the_build_from_storage(board):
    build = rebuild("jobs")
    shutil.rmtree(files.local_folder(build))

    assert live.live("jobs").build == build


def test_worker_drops_its_copies_of_builds_that_another_host_let_go(board):
    build = rebuild("jobs")
    Build.objects.filter(pk=build.pk).update(status=Build.Status.DISCARDED)

    newer = rebuild("jobs")

    assert [files.local_folder(each).exists() for each in (build, newer)] == [False, True]


def test_two_rebuilds_of_one_recommender_never_run_at_once(db):
    with leases.acquire("rebuild jobs"):
        with pytest.raises(leases.Busy):
            rebuild("jobs")
        assert rebuild("skills").status == "ready"


def test_lease_does_not_hide_why_the_database_went_away(transactional_db):
    postgresql()

    with pytest.raises(OperationalError), leases.acquire("work"), connection.cursor() as cursor:
        cursor.execute("SELECT pg_terminate_backend(pg_backend_pid())")

    connection.close()


def test_build_whose_host_fell_silent_is_ended_and_pending_again(db):
    Build.objects.create(recommender="jobs")
    lease = Lease.objects.create(
        name="rebuild jobs", holder="elsewhere 1 x", until=timezone.now() + timedelta(minutes=1)
    )
    recover("jobs")
    assert Build.objects.get().status == "running"

    lease.until = timezone.now()
    lease.save()
    recover("jobs")

    assert Build.objects.get().status == "failed"
    assert Recommender.named("jobs").pending_since


def test_build_whose_process_is_dead_but_not_yet_reaped_is_ended_at_once(db):
    Build.objects.create(recommender="jobs")
    with subprocess.Popen(["true"]) as dead:
        eventually(lambda: psutil.Process(dead.pid).status() == psutil.STATUS_ZOMBIE)
        holder = f"{socket.gethostname()} {dead.pid} x"
        Lease.objects.create(name="rebuild jobs", holder=holder, until=timezone.now() + timedelta(minutes=1))

        recover("jobs")

    assert Build.objects.get().status == "failed"


def test_behaviour_of_a_user_who_opted_out_stays_out_of_training(board):
    board.post("events/", {"user": "u0", "kind": "search", "query": "private"})
    board.post("users/", {"id": "u0", "skills": ["Dish 0"], "location": ["York"], "personalise": False})

    data = job_data(730)

    assert (len(data.events.at), data.searches.texts, len(data.user_skills.users), data.preferences) == (66, [], 0, {})


def test_memory_levels_off_over_many_users_and_build_switches(board):
    jobs = [result.job.pk for result in JobService(Requester()).page(24).results]

    def serve_and_switch(rounds):
        for turn in rounds:
            rebuild("jobs")
            for user in range(250):
                viewed = [jobs[(turn + user) % 24], jobs[user // 24]]
                JobService(Requester(viewed=viewed, given_skills={turn * 250 + user: "x"})).page(1)
        gc.collect()
        return len(gc.get_objects()), sum(
            "/cache/" in line for line in Path("/proc/self/maps").read_text().splitlines()
        )

    objects, maps = serve_and_switch(range(5))
    later_objects, later_maps = serve_and_switch(range(5, 20))

    assert later_objects - objects < 1_000
    assert 0 < later_maps <= maps


def test_evaluate_reports_every_model_and_stores_the_result(board):
    lines = output_of("evaluate", "jobs").splitlines()

    assert [line.split()[0] for line in lines] == [
        "Model",
        "ranker",
        "hybrid",
        "skills",
        "views",
        "applications",
        "popular",
    ]
    scores = Evaluation.objects.get().scores
    assert scores["ranker"]["ndcg"]["mean"] > scores["popular"]["ndcg"]["mean"]


def test_export_gives_every_user_the_list_that_the_api_gives(board):
    board.post("events/", {"user": "u1", "kind": "apply", "job": "j0"})
    board.post("users/", [{"id": "u2", "personalise": False}, {"id": "new", "skills": ["Dish 3"]}])
    rebuild("jobs")

    lines = [json.loads(line) for line in output_of("export", "jobs", "--limit", "4").splitlines()]

    assert len(lines) == 13
    for line in lines:
        served = board.recommend("jobs", user=line["user"], limit=4, log="false")
        assert [(job["id"], job["reason"]) for job in line["results"]] == [(job["id"], job["reason"]) for job in served]
