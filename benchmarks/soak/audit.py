"""Holds the database, the mail and the log against the ledger."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from email.message import EmailMessage
from typing import Any

from benchmarks.soak.ledger import Ledger, employer_of
from tests.support.instance import Instance

_PENDING = {
    "applications": "jobs_delivery WHERE sent_at IS NULL",
    "account mails": "core_accountmail",
    "uploads": "ingest_upload WHERE finished_at IS NULL",
    "rebuilds": "builds_recommender WHERE owed_at IS NOT NULL",
    "builds": "builds_build WHERE status = 'running'",
}
_APPLICATIONS = (
    "SELECT u.email, j.ref FROM jobs_delivery d JOIN jobs_event e ON e.id = d.application_id "
    "JOIN accounts_user u ON u.id = e.user_id JOIN jobs_job j ON j.id = e.job_id"
)
_EVENTS = "SELECT e.ref, u.ref FROM jobs_event e JOIN accounts_user u ON u.id = e.user_id WHERE u.email IS NULL"
_FAILED_BUILDS = "SELECT error FROM builds_build WHERE error <> '' AND error NOT LIKE '%stopped before the end%'"


def _count(site: Instance, source: str) -> int:
    return int(site.sql(f"SELECT count(*) FROM {source}")[0][0])


def _column(site: Instance, query: str) -> list[Any]:
    return [value for (value,) in site.sql(query)]


def pending_work(site: Instance) -> list[str]:
    return [f"pending {name} ({count})" for name, source in _PENDING.items() if (count := _count(site, source))]


def _differences(name: str, expected: Iterable[Any], found: Iterable[Any]) -> Iterator[str]:
    wanted, present = Counter(expected), Counter(found)
    for word, odd in (("missing", wanted - present), ("unexpected", present - wanted)):
        if odd:
            yield f"{name}: {odd.total()} {word}, such as {list(odd)[:3]}"


def _row_faults(ledger: Ledger, site: Instance) -> Iterator[str]:
    erased = ledger.erased
    people = [person for person in ledger.users + ledger.members if person not in erased]
    events = [(event, user) for event, user in ledger.events.items() if user not in erased]
    applications = [(member, job) for member, job in ledger.applications if member not in erased]
    yield from _differences("jobs", ledger.jobs, _column(site, "SELECT ref FROM jobs_job"))
    yield from _differences("users", people, _column(site, "SELECT coalesce(email, ref) FROM accounts_user"))
    yield from _differences("events", events, site.sql(_EVENTS))
    yield from _differences("applications", applications, site.sql(_APPLICATIONS))
    if (hashes := _count(site, "accounts_eraseduser")) != len(erased):
        yield f"{len(erased)} users were erased, and {hashes} ids are kept out"


def mail_faults(ledger: Ledger, received: Sequence[EmailMessage]) -> Iterator[str]:
    """Someone who left may have taken unsent applications along. A killed sender may repeat one mail, id and all."""
    distinct = {mail["Message-ID"]: mail for mail in received}.values()
    found = Counter((str(mail["To"]), str(mail["Reply-To"] or "")) for mail in distinct)
    expected = [(member, "") for member in ledger.members]
    for member, job in ledger.applications:
        if member not in ledger.erased or found[employer_of(job), member]:
            expected.append((employer_of(job), member))
    yield from _differences("mails", expected, found.elements())
    if (repeats := len(received) - len(distinct)) > ledger.kills["mail worker"]:
        yield f"{repeats} mails came twice"


def _process_faults(ledger: Ledger, site: Instance) -> Iterator[str]:
    yield from _differences("restarts", ledger.kills.elements(), _column(site, "SELECT subject FROM builds_incident"))
    yield from (f"a build failed: {error}" for error in _column(site, _FAILED_BUILDS))
    if not _count(site, "builds_build WHERE recommender = 'jobs' AND status = 'ready'"):
        yield "the jobs were never built"
    if not ledger.kills or not ledger.applications or not ledger.erased:
        yield "the run was too short to kill, apply and erase"
    log = site.log()
    yield from {line for line in log.splitlines() if "A mail was not sent" in line}
    if "Traceback" in log:
        yield f"the log has a traceback:\n{log[log.index('Traceback') :][:8000]}"


def faults(ledger: Ledger, site: Instance, received: Sequence[EmailMessage]) -> list[str]:
    return [
        *(f"{reply}, {count} times" for reply, count in Counter(ledger.wrong_replies).items()),
        *pending_work(site),
        *_row_faults(ledger, site),
        *mail_faults(ledger, received),
        *_process_faults(ledger, site),
    ]


def summary(ledger: Ledger, site: Instance, received: Sequence[EmailMessage]) -> str:
    counts = {
        "requests": len(ledger.statuses),
        "5xx": sum(status >= 500 for status in ledger.statuses),
        "loads": ledger.loads,
        "jobs": len(ledger.jobs),
        "events": len(ledger.events),
        "sign-ups": len(ledger.members),
        "applications": len(ledger.applications),
        "mails": len(received),
        "erasures": len(ledger.erased),
        "builds": _count(site, "builds_build WHERE status IN ('ready', 'discarded')"),
        "kills": ledger.kills.total(),
    }
    return ", ".join(f"{name}: {count:,}" for name, count in counts.items())
