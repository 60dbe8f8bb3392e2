"""A short soak, and whether its audit can fail."""

import os
import subprocess
import sys
from collections import Counter
from email.message import EmailMessage

import pytest

from benchmarks.soak import audit
from benchmarks.soak.ledger import Ledger, employer_of
from tests.support.instance import Instance


def test_short_soak_has_no_5xx_and_accounts_for_every_row_and_mail():
    setup = "postgresql" if os.environ.get("TEST_DATABASE_URL") else "embedded"
    command = [sys.executable, "-m", "benchmarks.soak", "--minutes", "0.5", "--on", setup]

    done = subprocess.run(command, cwd=Instance.code, capture_output=True, text=True, timeout=1_200)

    assert done.returncode == 0, done.stdout + done.stderr
    assert "5xx: 0," in done.stdout


def test_audit_finds_a_5xx_a_lost_row_and_an_erased_user_who_is_back(instance):
    (instance.folder / "users.csv").write_text("id\nann\n")
    instance.run("ingest", "profiles", "users.csv")
    (instance.folder / "processes.log").touch()
    ledger = Ledger(jobs=["j1"], users=["ann"], erased={"ann"})
    ledger.note_reply("GET /", 503)

    assert set(audit.faults(ledger, instance, [])) >= {
        "GET / gave 503, 1 times",
        "jobs: 1 missing, such as ['j1']",
        "users: 1 unexpected, such as ['ann']",
    }


def application(message_id):
    mail = EmailMessage()
    mail["To"], mail["Reply-To"], mail["Message-ID"] = employer_of("j1"), "ann@example.org", f"<{message_id}@site>"
    return mail


@pytest.mark.parametrize(
    ("ids", "kills", "fault"),
    [("a", 0, ""), ("aa", 1, ""), ("", 0, "1 missing"), ("ab", 1, "1 unexpected"), ("aa", 0, "came twice")],
)
def test_audit_lets_a_mail_come_twice_only_under_one_id_and_after_a_kill(ids, kills, fault):
    ledger = Ledger(applications=[("ann@example.org", "j1")], kills=Counter({"mail worker": kills}))

    found = " ".join(audit.mail_faults(ledger, [application(each) for each in ids]))

    assert fault in found if fault else found == ""
