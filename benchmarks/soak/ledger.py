"""What the site was told and what it answered, kept apart from its database."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Ledger:
    statuses: list[int] = field(default_factory=list)
    wrong_replies: list[str] = field(default_factory=list)
    jobs: list[str] = field(default_factory=list)
    users: list[str] = field(default_factory=list)  # the ids that came by file
    events: dict[str, str] = field(default_factory=dict)  # each one's user, by the event's id
    members: list[str] = field(default_factory=list)  # the addresses that signed up
    applications: list[tuple[str, str]] = field(default_factory=list)  # a member and a job
    erased: set[str] = field(default_factory=set)  # of users and members
    loads: int = 0
    kills: Counter[str] = field(default_factory=Counter)  # by process

    def note_reply(self, request: str, status: int, expected: int = 200) -> bool:
        """Whether it is the expected one."""
        self.statuses.append(status)
        if status != expected:
            self.wrong_replies.append(f"{request} gave {status}")
        return status == expected


def employer_of(job: str) -> str:
    return f"{job}@employers.example"
