"""Behind PgBouncer in transaction mode, where each transaction may get another server connection."""

import json
import os
import shutil
from urllib.parse import urlsplit

import pytest

from tests.support.instance import eventually, free_port, listens
from tests.support.needs import lacking, postgresql

JOBS = [{"id": f"j{n}", "title": f"Cook {n}", "skills": ["Baking", f"Dish {n % 9}"]} for n in range(40)]
EVENTS = [{"user": f"u{n % 20}", "kind": "view", "job": f"j{n % 37}", "at": "2025-01-02T03:04:05Z"} for n in range(200)]


@pytest.fixture
def site(request):
    """A server connection forgets all after each transaction, so whatever relies on a session fails every time."""
    postgresql()
    program = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin") or lacking("pgbouncer")
    instance = request.getfixturevalue("instance")
    direct, port = urlsplit(instance.env["DATABASE_URL"]), free_port()
    instance.sql(f"ALTER DATABASE {direct.path[1:]} SET timezone = 'Asia/Tokyo'")
    password = f"password={direct.password}" if direct.password else ""
    (instance.folder / "pgbouncer.ini").write_text(
        f"[databases]\n* = host={direct.hostname} port={direct.port or 5432} user={direct.username} {password}\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n"
        "pool_mode = transaction\nserver_round_robin = 1\n"
        "server_reset_query = DISCARD ALL\nserver_reset_query_always = 1\n"
    )
    instance.spawn([program, "--quiet", *(["--user", "nobody"] if os.geteuid() == 0 else []), "pgbouncer.ini"])
    eventually(lambda: listens(port))
    instance.env["DATABASE_URL"] = direct._replace(netloc=f"{direct.username}@127.0.0.1:{port}").geturl()
    return instance


def test_loads_builds_evaluations_exports_erasure_and_the_admin_all_work(site):
    projects = [{"id": f"p{n}", "access": "public", "name": f"Adder {n}"} for n in range(5)]
    for kind, records in {"jobs": JOBS, "events": EVENTS, "projects": projects}.items():
        (site.folder / "records.json").write_text(json.dumps(records))
        site.run("ingest", kind, "records.json")

    assert site.run("rebuild").stdout.count("is live") == 3
    site.run("evaluate", "jobs")
    assert len(site.run("export", "jobs").stdout.splitlines()) == 20
    assert len(site.run("export", "projects").stdout.splitlines()) == 5
    site.serve()
    assert len(site.api("GET", "recommendations/jobs/", user="u1")["results"]) == 10
    assert {event["at"] for event in site.api("GET", "events/", user="u1")["results"]} == {"2025-01-02T03:04:05Z"}
    site.api("DELETE", "users/u1/")
    assert "Add group" in site.dashboard("auth/group/add/")  # its choices are read with `iterator()`
    eventually(lambda: site.sql("SELECT 1 FROM builds_heartbeat"))
    assert "Traceback" not in site.log()
