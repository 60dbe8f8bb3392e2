"""The file queue, Redis over TLS, and mail's way past the slow work."""

import json
import shutil
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
import trustme

from tests.support.instance import child_of, eventually, free_port, listens
from tests.support.mail import MailServer
from tests.support.needs import lacking

JOBS = [{"id": f"j{n}", "title": f"Cook {n}", "apply_email": f"hr{n}@example.org"} for n in range(80)]
APPLY = """
from allauth.account.models import EmailAddress
from jobs.applications import apply
user = User.objects.create_user("ada@example.org")
EmailAddress.objects.create(user=user, email=user.email, verified=True, primary=True)
for job in Job.objects.order_by("pk")[:{count}]:
    apply(user=user, job=job, name="Ada")
"""
ASK_FOR_A_BUILD = "from core.queue import enqueue; enqueue('recommender.tasks.scheduled_rebuild', 'projects')"


@pytest.fixture
def mail(instance):
    with closing(MailServer(instance.folder)) as server:
        instance.env.update(server.env)
        (instance.folder / "jobs.json").write_text(json.dumps(JOBS))
        instance.run("ingest", "jobs", "jobs.json")
        yield server


def apply(instance, count):
    instance.run("shell", "-c", APPLY.format(count=count))


def projects_are_built(instance):
    return instance.sql("SELECT 1 FROM builds_recommender WHERE name = 'projects' AND live_id IS NOT NULL")


def test_eighty_applications_are_each_mailed_once_while_people_browse_and_nothing_dies(instance, mail):
    instance.env["REDIS_URL"] = ""
    instance.serve()

    with ThreadPoolExecutor(1) as applicant:
        applying, statuses = applicant.submit(apply, instance, 80), set()

        def browse():
            statuses.update(instance.call("GET", path)[0] for path in ("/", "/jobs/", "/jobs/j1/"))
            return applying.done() and (applying.exception() or len(mail.received) >= 80)

        eventually(browse)
        applying.result()

    assert sorted(each["To"] for each in mail.received) == sorted(job["apply_email"] for job in JOBS)
    assert statuses == {200}
    assert instance.sql("SELECT subject FROM builds_incident") == []


def test_damaged_messages_are_dropped_and_the_whole_one_behind_them_is_run(instance):
    instance.env["REDIS_URL"] = ""
    instance.run("shell", "-c", ASK_FOR_A_BUILD)
    folder = instance.home / "queue/messages"
    [whole] = (path.read_bytes() for path in folder.iterdir())
    changes = [{"body": "?"}, {"headers": {"task": [], "id": "1"}}, {"headers": None}, {"properties": {}}]
    damaged = [b"", whole[:200], bytes(len(whole)), b"\xff\xfe", b"[]", b"{}", b"null", b"[" * 100_000]
    damaged += [json.dumps(json.loads(whole) | change).encode() for change in changes]
    for number, content in enumerate(damaged):
        for queue in ("celery", "mail"):
            (folder / f"1_{number}.{queue}.msg").write_bytes(content)
    # Kombu's filesystem transport kept this file, and it too could be left half-written.
    (instance.home / "queue/control").mkdir()
    (instance.home / "queue/control/celery.exchange").touch()

    instance.serve("worker")

    eventually(lambda: projects_are_built(instance) and not list(folder.glob("1_*")))
    assert instance.sql("SELECT subject FROM builds_incident") == []


def test_messages_for_tasks_that_were_renamed_are_dropped_and_their_work_is_done(instance):
    old_tasks = "rebuild_if_owed", "sweep", "load_uploads", "reread_jobs"
    code = f"from core.queue import enqueue\nfor task in {old_tasks}: enqueue('recommender.tasks.' + task)"
    instance.run("shell", "-c", code)
    instance.sql("UPDATE builds_recommender SET owed_at = '2020-01-01' WHERE name = 'projects'")

    instance.serve("worker")

    eventually(lambda: projects_are_built(instance))
    assert instance.log().count("Received unregistered task") == len(old_tasks)
    assert not [path for path in instance.home.glob("queue/messages/*") if b"rebuild_if_owed" in path.read_bytes()]
    assert instance.sql("SELECT subject FROM builds_incident") == []


def test_mail_is_sent_and_tried_again_while_the_main_worker_is_busy(instance, mail):
    server = instance.serve("worker")
    eventually(lambda: instance.sql("SELECT 1 FROM builds_heartbeat"))
    # Stopped, it takes no task, as in a build of any length. It must not be stopped with SQLite's lock in hand.
    with instance.writing():
        child_of(server, "--queues", "celery").send_signal(signal.SIGSTOP)
    mail.reply_to_data = "451 Try later"

    apply(instance, 1)

    eventually(lambda: instance.sql("SELECT 1 FROM jobs_delivery WHERE fault <> ''"))
    dashboard = instance.dashboard()
    assert ("Mail is not going out." in dashboard, "Try later" in dashboard) == (True, True)
    mail.reply_to_data = "250 OK"
    instance.sql("UPDATE jobs_delivery SET due_at = '2020-01-01'")
    instance.sql("UPDATE django_celery_beat_periodictask SET last_run_at = '2020-01-01' WHERE task LIKE '%.sweep'")
    instance.serve("scheduler")
    eventually(lambda: instance.sql("SELECT 1 FROM jobs_delivery WHERE sent_at IS NOT NULL"))
    assert len(mail.mail_to("hr0@example.org")) == 1
    assert "Mail is not going out." not in instance.dashboard()


def test_celery_worker_that_is_given_no_queue_does_all_the_work(instance, mail):
    apply(instance, 1)
    instance.run("shell", "-c", ASK_FOR_A_BUILD)
    instance.env["PYTHONPATH"] = str(instance.code)

    instance.spawn([sys.executable, "-m", "celery", "-A", "config.celery", "worker", "--pool", "solo"])

    eventually(lambda: mail.received and projects_are_built(instance))


def redis_over_tls(instance, name):
    """Starts one whose certificate is for that name. Gives its URL, and the file of the authority that signed it."""
    program = shutil.which("redis-server") or lacking("redis-server")
    authority, port = trustme.CA(), free_port()
    trusted, own = instance.folder / "authority.pem", instance.folder / "redis.pem"
    authority.cert_pem.write_to_path(trusted)
    authority.issue_cert(name).private_key_and_cert_chain_pem.write_to_path(own)
    tls = "--tls-port", str(port), "--tls-cert-file", own, "--tls-key-file", own, "--tls-auth-clients", "no"
    instance.spawn([program, "--bind", "127.0.0.1", "--port", "0", "--save", "", *tls])
    eventually(lambda: listens(port))
    return f"rediss://127.0.0.1:{port}/0", trusted


@pytest.mark.parametrize(
    ("name", "query", "cause"),
    [
        ("127.0.0.1", "", "certificate verify failed"),
        ("other.example", "?ssl_ca_certs={}", "mismatch"),
        ("other.example", "?ssl_ca_certs={}&ssl_check_hostname=false", None),
        ("other.example", "?ssl_cert_reqs=none", None),
    ],
)
def test_redis_over_tls_is_checked_unless_the_url_says_otherwise(instance, name, query, cause):
    url, authority = redis_over_tls(instance, name)
    instance.env["REDIS_URL"] = url + query.format(authority)

    said = instance.run("shell", "-c", ASK_FOR_A_BUILD).stderr

    assert cause in said if cause else said == ""


def test_worker_takes_tasks_from_a_redis_whose_certificate_the_system_trusts(instance):
    url, authority = redis_over_tls(instance, "127.0.0.1")
    instance.env.update(REDIS_URL=url, SSL_CERT_FILE=str(authority))
    instance.run("shell", "-c", ASK_FOR_A_BUILD)

    instance.serve("worker")

    eventually(lambda: projects_are_built(instance))
