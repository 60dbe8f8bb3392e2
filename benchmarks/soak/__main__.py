import argparse
import logging
import os
import sys
import tempfile
import time
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import closing
from pathlib import Path

from benchmarks.soak import audit
from benchmarks.soak.traffic import Traffic
from benchmarks.speed.site import default_environment
from tests.support.instance import Instance
from tests.support.mail import MailServer

SETUPS = {"embedded": "SQLite and the file queue", "postgresql": "PostgreSQL and Redis"}
# A mail whose worker was killed is tried again after two minutes, by the sweep that follows.
SETTLING_SECONDS = 300


def soak(folder: Path, seconds: float) -> list[str]:
    """Prints what was done, and gives what went wrong."""
    with closing(Instance(folder)) as site, closing(MailServer(folder)) as mail:
        del site.env["KINDRED_WEB_WORKERS"]
        # As behind a proxy: each person has an address of their own, and so their own limits.
        site.env.update(mail.env, KINDRED_PROXIES="1")
        traffic = Traffic(site, mail, seconds)
        traffic.load()
        traffic.server = site.serve()
        _run(traffic, seconds)
        _settle(traffic)
        print(audit.summary(traffic.ledger, site, mail.received))
        return audit.faults(traffic.ledger, site, mail.received)


def _run(traffic: Traffic, seconds: float) -> None:
    steps = traffic.browse, traffic.call_api, traffic.join_and_apply, traffic.erase, traffic.load, traffic.kill_worker
    with ThreadPoolExecutor(len(steps)) as threads:
        running = [threads.submit(traffic.repeat, step) for step in steps]
        try:
            wait(running, seconds, FIRST_EXCEPTION)
        finally:
            traffic.stopping.set()
    for thread in running:
        thread.result()


def _settle(traffic: Traffic) -> None:
    deadline, shown = time.monotonic() + SETTLING_SECONDS, list[str]()
    while time.monotonic() < deadline:
        unconfirmed, pending = traffic.confirm_addresses(), audit.pending_work(traffic.site)
        if not unconfirmed and not pending:
            return
        if pending and pending != shown:
            print(f"Waiting for {', '.join(pending)}", flush=True)
        shown = pending
        time.sleep(1)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.soak")
    parser.add_argument("--minutes", type=float, default=10, help="of traffic on each set-up")
    parser.add_argument("--on", nargs="+", choices=SETUPS, default=list(SETUPS))
    options = parser.parse_args()
    server, environment = os.environ.get("TEST_DATABASE_URL", ""), default_environment()
    if "postgresql" in options.on and not server:
        parser.error("set TEST_DATABASE_URL to a PostgreSQL server, or give --on embedded")
    if options.minutes <= 0:
        parser.error("--minutes must be more than 0")
    logging.getLogger("mail.log").setLevel(logging.ERROR)  # aiosmtpd warns about itself at each sign-in
    failed = False
    for setup in options.on:
        os.environ.clear()
        os.environ.update(environment, TEST_DATABASE_URL=server if setup == "postgresql" else "")
        print(f"## {SETUPS[setup]}, {options.minutes:g} min", flush=True)
        with tempfile.TemporaryDirectory(prefix="kindred-soak-") as folder:
            faults = soak(Path(folder), 60 * options.minutes)
        print("\n".join(f"FAULT: {fault}" for fault in faults) or "No 5xx, and every row and mail is accounted for.")
        failed |= bool(faults)
    sys.exit(int(failed))


if __name__ == "__main__":
    main()
