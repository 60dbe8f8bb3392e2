"""The whole world, as arrays and as records."""

import time
from collections.abc import Iterator
from dataclasses import astuple, dataclass
from functools import cached_property

import numpy as np
from numpy.random import Generator

from demo.world.adverts import job_records
from demo.world.behaviour import EventLog, event_records, generate_log
from demo.world.market import Market, Record
from demo.world.people import People, generate_people, profile_records
from demo.world.projects import project_records
from demo.world.vacancies import Vacancies, generate_vacancies
from demo.world.vocabulary import Vocabulary


@dataclass(frozen=True)
class Size:
    """How much of a world to generate. The defaults are the demo's."""

    users: int = 3_000
    open_jobs: int = 2_000  # closed and expired jobs come on top
    events: int = 50_000
    skills: int = 0  # the starter vocabulary is always whole; invented names bring it up to this many
    projects: int = 2_000

    def __post_init__(self) -> None:
        if min(astuple(self)) < 0:
            raise ValueError("A size cannot be negative.")
        if not (self.users and self.open_jobs):
            raise ValueError("A world needs at least one user and one open job.")

    def scaled(self, factor: float) -> "Size":
        """This size with every count multiplied by `factor`, and none below 1."""
        return Size(*(max(1, round(count * factor)) for count in astuple(self)))


LARGE = Size(users=1_000_000, open_jobs=100_000, events=10_000_000, skills=20_000, projects=180_000)


class World:
    """The same size, seed and `now` (seconds since the epoch) give the same world, whichever part is asked for first.

    Each table of arrays is made when it is first needed. Records are made as they are read, and not kept.
    """

    def __init__(self, size: Size, seed: int = 0, now: float | None = None) -> None:
        self.size = size
        self.seed = seed
        self.now = time.time() if now is None else now
        self.market = Market()
        self.vocabulary = Vocabulary(self.market, size.skills)

    @cached_property
    def people(self) -> People:
        return generate_people(self.rng("people"), self.market, self.vocabulary, self.size.users)

    @cached_property
    def vacancies(self) -> Vacancies:
        return generate_vacancies(self.rng("jobs"), self.market, self.vocabulary, self.size.open_jobs, self.now)

    @cached_property
    def log(self) -> EventLog:
        return generate_log(self.rng("events"), self.people, self.vacancies, self.size.events, self.now)

    def skills(self) -> Iterator[Record]:
        return (record.copy() for record in self.vocabulary.records)

    def profiles(self) -> Iterator[Record]:
        return profile_records(self.people, self.market, self.vocabulary)

    def jobs(self) -> Iterator[Record]:
        return job_records(self.vacancies, self.market, self.vocabulary, self.seed)

    def events(self) -> Iterator[Record]:
        return event_records(self.log, self.market)

    def projects(self) -> Iterator[Record]:
        return project_records(self.rng("projects"), self.size.projects, self.size.users, self.seed)

    def rng(self, part: str) -> Generator:
        return np.random.default_rng([self.seed, *part.encode()])
