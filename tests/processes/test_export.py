"""`export jobs` on a site with enough users to be shared among processes."""

import json
import signal
import subprocess

from tests.support.instance import MANAGE


def test_shared_export_gives_each_user_once_in_order_with_their_own_list(instance, tmp_path):
    jobs, profiles = tmp_path / "jobs.csv", tmp_path / "profiles.csv"
    jobs.write_text("id,title,skills\nbaker,Baker,Baking\nwelder,Welder,Welding\n")
    trades = {f"u{n:04}": ("baker", "Baking") if n % 3 else ("welder", "Welding") for n in range(2_100)}
    profiles.write_text("id,skills\n" + "".join(f"{user},{skill}\n" for user, (_, skill) in trades.items()))
    instance.run("ingest", "jobs", jobs)
    instance.run("ingest", "profiles", profiles)

    lines = map(json.loads, instance.run("export", "jobs", "--limit", 1).stdout.splitlines())

    assert [(line["user"], line["results"][0]["id"]) for line in lines] == [
        (user, job) for user, (job, _) in trades.items()
    ]


def test_shared_export_ends_quietly_on_sigterm(instance, tmp_path):
    jobs, profiles = tmp_path / "jobs.csv", tmp_path / "profiles.csv"
    jobs.write_text("id,title,skills\nbaker,Baker,Baking\n")
    profiles.write_text("id,skills\n" + "".join(f"u{n},Baking\n" for n in range(2_100)))
    instance.run("ingest", "jobs", jobs)
    instance.run("ingest", "profiles", profiles)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}

    with subprocess.Popen([*MANAGE, "export", "jobs"], env=instance.env, cwd=instance.folder, **pipes) as export:
        assert export.stdout.readline()  # the rest is more than a pipe holds, so it cannot have finished
        export.terminate()
        _, errors = export.communicate(timeout=60)

    assert errors == b""
    assert export.returncode in (128 + signal.SIGTERM, -signal.SIGTERM)  # the second on one core
