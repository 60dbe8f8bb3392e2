import io
import os
import re
import socket
import subprocess
import sys
import time
from urllib.error import URLError
from urllib.request import urlopen

import pytest
from django.conf import settings as django_settings
from django.core.management import CommandError, call_command
from django.db import connection

from accounts.models import User
from demo import loading
from demo.context import generated
from demo.models import Generation
from demo.world import Size
from jobs.models import Event, Job
from projects.models import Project
from recommender.builds.models import Build, Recommender
from skills.models import Skill

SMALL = Size(users=12, open_jobs=20, events=300, projects=8)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture
def demo(transactional_db, monkeypatch):
    """Runs the command on a small world, up to the point of serving, and gives the passwords that it printed."""
    monkeypatch.setattr(loading, "SIZE", SMALL)
    monkeypatch.setattr("demo.management.commands.demo.serve", lambda host, port: None)
    monkeypatch.setenv("KINDRED_CURRENCY", "GBP")

    def run(port=None):
        output = io.StringIO()
        call_command("demo", port=port or free_port(), stdout=output)
        return dict(re.findall(r"(\S+@example\.com) +(.+)", output.getvalue()))

    return run


def counts():
    return [model.objects.count() for model in (User, Job, Event, Project)]


def live_builds():
    return set(Recommender.objects.filter(live__isnull=False).values_list("name", flat=True))


def test_it_loads_builds_and_prints_sign_ins_that_work(demo, client):
    passwords = demo()
    assert counts() == [13, 28, 300, 8]
    assert Job.objects.open().count() == 20
    assert live_builds() == {"skills", "jobs", "projects"}
    assert len(set(passwords.values())) == 2

    client.post("/accounts/login/", {"login": "sam@example.com", "password": passwords["sam@example.com"]})
    seeker = User.objects.get(pk=client.session["_auth_user_id"])
    assert {"view", "apply"} <= set(seeker.events.values_list("kind", flat=True))
    assert client.get("/admin/").status_code == 302
    assert client.login(email="admin@example.com", password=passwords["admin@example.com"])
    assert client.get("/admin/").status_code == 200
    assert "Its data is generated" in client.get("/accounts/password/change/").text


def test_a_second_run_keeps_what_the_first_made_and_what_was_changed(demo):
    first = demo()
    Job.objects.filter(ref="job-1").update(title="Edited")
    admin = User.objects.get(email="admin@example.com")
    admin.set_password("my own")
    admin.save()
    before = counts(), Build.objects.count()
    assert demo() == first | {"admin@example.com": "(changed since the first run)"}
    assert (counts(), Build.objects.count()) == before
    assert Job.objects.get(ref="job-1").title == "Edited"


def test_an_interrupted_run_is_finished_by_the_next(demo, monkeypatch):
    write = loading.write

    def write_until_some_events_are_in(kind, batch):
        if Event.objects.exists():
            raise KeyboardInterrupt
        write(kind, batch)

    with monkeypatch.context() as patch:
        patch.setattr(loading, "BATCH_SIZE", 100)
        patch.setattr(loading, "write", write_until_some_events_are_in)
        with pytest.raises(KeyboardInterrupt):
            demo()
    assert counts() == [12, 28, 100, 0]
    demo()
    assert counts() == [13, 28, 300, 8]


def test_it_loads_only_the_features_that_are_on_and_adds_others_later(demo, settings):
    settings.KINDRED_FEATURES = {"projects"}
    assert list(demo()) == ["admin@example.com"]
    assert (counts(), Skill.objects.count(), live_builds()) == ([2, 0, 0, 8], 0, {"projects"})
    settings.KINDRED_FEATURES = {"jobs", "pages"}
    assert list(demo()) == ["admin@example.com", "sam@example.com"]
    assert counts() == [13, 28, 300, 8]


@pytest.mark.parametrize(
    "record",
    [User(email="ada@example.com"), Job(title="Cook"), Skill(name="Welding", key="welding"), Project(access="public")],
    ids=lambda record: type(record).__name__,
)
def test_it_refuses_a_database_with_other_data(demo, record):
    record.save()
    before = counts()
    with pytest.raises(CommandError, match="holds other data"):
        demo()
    assert counts() == before
    assert not Generation.objects.exists()


def test_another_programs_records_are_other_data(db):
    assert not loading.holds_other_data()
    with connection.cursor() as cursor:
        cursor.execute("CREATE TABLE invoices (total integer)")
        cursor.execute("INSERT INTO invoices VALUES (1)")
    assert loading.holds_other_data()


def test_a_busy_port_is_refused_before_any_work(demo):
    with socket.create_server(("127.0.0.1", 0)) as listener, pytest.raises(CommandError, match="--port"):
        demo(listener.getsockname()[1])
    assert not Generation.objects.exists()


def test_a_real_site_is_not_marked_and_is_asked_once(db, rf, django_assert_max_num_queries):
    # A second query is due only if the minute turns meanwhile.
    with django_assert_max_num_queries(2):
        assert [generated(rf.get("/")) for _ in range(5)] == [{"generated_data": False}] * 5


def test_it_serves_from_a_new_home_until_it_is_stopped(tmp_path):
    port = free_port()
    script = f"""
import django
django.setup()
from demo import loading
from demo.world import Size
from config.cli import main
loading.SIZE = {SMALL!r}
main()
"""
    environment = {
        "PATH": os.environ["PATH"],
        "PYTHONPATH": str(django_settings.BASE_DIR),
        "DJANGO_SETTINGS_MODULE": "config.settings",
    }
    command = [sys.executable, "-c", script, "demo", "--port", str(port)]
    with subprocess.Popen(command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            page = first_reply(f"http://127.0.0.1:{port}/accounts/login/", process)
        finally:
            process.terminate()
        assert f"http://127.0.0.1:{port}/" in process.stdout.read()
    assert "Its data is generated" in page
    assert process.returncode == 0


def first_reply(address, process):
    deadline = time.monotonic() + 180
    while process.poll() is None and time.monotonic() < deadline:
        try:
            return urlopen(address, timeout=60).read().decode()
        except URLError as error:
            if not isinstance(error.reason, ConnectionRefusedError):
                raise
            time.sleep(0.2)
    pytest.fail("The demo did not come to serve.")
