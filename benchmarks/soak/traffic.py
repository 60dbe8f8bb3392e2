"""What people, programs and an operator do to the site. All of it is generated, and noted in a ledger."""

import itertools
import json
import random
import threading
from collections.abc import Callable
from subprocess import Popen
from typing import Any
from urllib.parse import urlsplit

from benchmarks.soak.ledger import Ledger, employer_of
from benchmarks.soak.visitor import Visitor
from tests.support.instance import Instance, child_of
from tests.support.mail import MailServer

PASSWORD = "three plain words"
TITLES = ("Nurse", "Chef", "Welder", "Teacher", "Driver")
SKILLS = [f"Craft {number}" for number in range(60)]
JOBS_A_LOAD, USERS_A_LOAD, EVENTS_A_LOAD = 60, 30, 400
APPLICATIONS_A_MEMBER = 6
LONGEST_SECONDS_BETWEEN_KILLS = 35
QUEUES = {"worker": "celery", "mail worker": "mail"}
# The admin's form leads to this call. The worker then loads the file.
UPLOAD = """
from django.core.files import File
from ingest import options, uploads
with open("events.json", "rb") as file:
    uploads.submit(Upload(kind="events"), [File(file)], options.Options())
"""


class Traffic:
    """Each step is repeated in a thread of its own."""

    server: Popen[bytes]

    def __init__(self, site: Instance, mail: MailServer, seconds: float) -> None:
        self.site, self.mail, self.ledger = site, mail, Ledger()
        self.stopping = threading.Event()
        self._random = random.Random(1)
        self._serial_numbers = itertools.count()
        self._unconfirmed: dict[str, Visitor] = {}
        self._victims = itertools.cycle(QUEUES)
        self._seconds_between_kills = min(LONGEST_SECONDS_BETWEEN_KILLS, seconds / 4)

    def repeat(self, step: Callable[[], float]) -> None:
        """A step says how many seconds to rest after it."""
        while not self.stopping.wait(step()):
            pass

    def browse(self) -> float:
        visitor = Visitor(self.site.port, self.ledger)
        job, title = self._random.choice(self.ledger.jobs), self._random.choice(TITLES)
        for path in ("/", "/jobs/", f"/jobs/?q={title}", f"/jobs/{job}/", "/projects/", "/readyz"):
            visitor.open(path)
        return 0.2

    def call_api(self) -> float:
        user = self._random.choice(self.ledger.users)  # who may be erased, or be erased meanwhile
        self._send_events(user)
        self._ask_for_list(user)
        return 0.1

    def _send_events(self, user: str) -> None:
        events = [self._event(user) for _ in range(5)]
        status, _ = self.site.call("POST", "events/", events)
        if self.ledger.note_reply("POST events/", status):
            self._note_events(events)

    def _ask_for_list(self, user: str) -> None:
        status, reply = self.site.call("GET", "recommendations/jobs/", user=user)
        if self.ledger.note_reply("GET recommendations/jobs/", status) and len(reply["results"]) != 10:
            self.ledger.wrong_replies.append(f"{user} got a list of {len(reply['results'])}")

    def _event(self, user: str) -> dict[str, str]:
        job = self._random.choice(self.ledger.jobs)
        return {"id": f"e{next(self._serial_numbers)}", "user": user, "kind": "view", "job": job}

    def _note_events(self, events: list[dict[str, str]]) -> None:
        self.ledger.events.update({event["id"]: event["user"] for event in events})

    def erase(self) -> float:
        """Erases a user while their events and a list request arrive."""
        kept = [user for user in self.ledger.users if user not in self.ledger.erased]
        if len(kept) > USERS_A_LOAD // 2:
            user = self._random.choice(kept)
            rivals = [threading.Thread(target=step, args=[user]) for step in (self._send_events, self._ask_for_list)]
            for rival in rivals:
                rival.start()
            if self.ledger.note_reply("DELETE users/", self.site.call("DELETE", f"users/{user}/")[0], 204):
                self.ledger.erased.add(user)
            for rival in rivals:
                rival.join()
        return 2

    def join_and_apply(self) -> float:
        """Half of a member's applications are made before their address is confirmed."""
        visitor, address = Visitor(self.site.port, self.ledger), f"m{len(self.ledger.members)}@members.example"
        if visitor.submit("/accounts/signup/", email=address, password1=PASSWORD):
            self.ledger.members.append(address)
            self._apply(visitor, address)
            self._unconfirmed[address] = visitor
        self.confirm_addresses()
        return 0.5

    def confirm_addresses(self) -> int:
        """Those whose link has come open it and apply again, and a third then leave. Says how many still wait."""
        for address in [address for address in self._unconfirmed if self.mail.mail_to(address)]:
            visitor = self._unconfirmed.pop(address)
            visitor.submit(urlsplit(self.mail.link_for(address)).path)
            self._apply(visitor, address)
            leaves = self.ledger.members.index(address) % 3 == 1
            if leaves and visitor.submit("/accounts/erase/", password=PASSWORD):
                self.ledger.erased.add(address)
        return len(self._unconfirmed)

    def _apply(self, visitor: Visitor, address: str) -> None:
        applied = {job for member, job in self.ledger.applications if member == address}
        others = [job for job in self.ledger.jobs if job not in applied]
        for job in self._random.sample(others, APPLICATIONS_A_MEMBER // 2):
            if visitor.submit(f"/jobs/{job}/", f"/apply/{job}/", name="A Member", note="I would like this job."):
                self.ledger.applications.append((address, job))

    def load(self) -> float:
        """New jobs, every profile so far, erased or not, and events. Every other file of events is an upload."""
        ledger = self.ledger
        jobs = [f"j{len(ledger.jobs) + number}" for number in range(JOBS_A_LOAD)]
        self._ingest("jobs", [self._job(job) for job in jobs])
        ledger.jobs += jobs
        users = [f"u{len(ledger.users) + number}" for number in range(USERS_A_LOAD)]
        self._ingest(
            "profiles", [{"id": user, "skills": self._random.sample(SKILLS, 5)} for user in ledger.users + users]
        )
        ledger.users += users
        events = [self._event(self._random.choice(ledger.users)) for _ in range(EVENTS_A_LOAD)]
        self._ingest("events", events, upload=ledger.loads % 2 == 1)
        self._note_events(events)
        ledger.loads += 1
        return 10

    def _job(self, job: str) -> dict[str, Any]:
        title, skills = self._random.choice(TITLES), self._random.sample(SKILLS, 4)
        return {"id": job, "title": title, "company": f"Firm {job}", "skills": skills, "apply_email": employer_of(job)}

    def _ingest(self, kind: str, records: list[dict[str, Any]], *, upload: bool = False) -> None:
        (self.site.folder / f"{kind}.json").write_text(json.dumps(records))
        self.site.run(*(["shell", "-c", UPLOAD] if upload else ["ingest", kind, f"{kind}.json"]))

    def kill_worker(self) -> float:
        """Each of the two in turn."""
        if not self.stopping.wait(self._seconds_between_kills):
            name = next(self._victims)
            if process := child_of(self.server, "--queues", QUEUES[name]):
                process.kill()
                self.ledger.kills[name] += 1
        return 0
