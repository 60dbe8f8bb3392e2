"""Small job boards for the engine's tests."""

from dataclasses import dataclass, field
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array

from recommender.engine.config import with_overrides
from recommender.engine.jobs.build import JobBuild, JobSettings
from recommender.engine.jobs.data import (
    DAY,
    EventKind,
    Events,
    Filters,
    JobData,
    JobTable,
    ListRequest,
    Searches,
    UserSkills,
)
from recommender.engine.jobs.pipeline import JobRecommender
from recommender.engine.jobs.user import UserContext

NOW = 1_800_000_000.0
# Most tests need no training, which is what takes time.
SETTINGS = with_overrides(JobSettings(), {"replay.lists": 0})
LEARNING = with_overrides(
    JobSettings(), {"replay.lists": 150, "replay.moments": 6, "learning.trees": 20, "learning.rate": 0.4}
)
SKILLS = ["Python", "SQL", "Django", "Docker", "Triage", "Wound Care", "Phlebotomy", "Welding", "Baking", "Excel"]
SKILL = {name: number for number, name in enumerate(SKILLS, 1)}


def settings_with(**overrides):
    return with_overrides(SETTINGS, {name.replace("__", "."): value for name, value in overrides.items()})


@dataclass
class Job:
    id: int
    title: str = ""
    skills: tuple = ()
    company: str = ""
    description: str = ""
    place: str = ""
    kinds: str = ""
    salary: float = 0.0
    advert: str = ""
    age: float = 20.0  # days
    closes_in: float = np.inf
    mentions: tuple = ()
    point: tuple = (0, 0, 0)
    areas: str = ""
    level: int = 1
    level_is_guess: bool = False
    workplace: int = 0
    lowest_salary: float = 0.0


def table(jobs):
    jobs = sorted(jobs, key=lambda job: job.id)

    def counts(name):
        cells = np.zeros((len(jobs), len(SKILLS) + 1), np.float32)
        for row, job in enumerate(jobs):
            np.add.at(cells[row], [SKILL[skill] for skill in getattr(job, name)], 1)
        return csr_array(cells)

    return JobTable(
        ids=np.array([job.id for job in jobs], np.int64),
        titles=[job.title or "Vacancy" for job in jobs],
        companies=[job.company for job in jobs],
        descriptions=[job.description for job in jobs],
        locations=[job.place for job in jobs],
        kind_names=["\t".join(key[2:] for key in job.kinds.split("|") if key) for job in jobs],
        places=[f" {job.place} " for job in jobs],
        company_codes=np.array([crc32(job.company.casefold().encode()) for job in jobs], np.int64),
        areas=[job.areas for job in jobs],
        points=np.array([job.point for job in jobs], float).reshape(-1, 3),
        levels=np.array([job.level for job in jobs], np.int8),
        level_is_guess=np.array([job.level_is_guess for job in jobs], bool),
        workplaces=np.array([job.workplace for job in jobs], np.int8),
        lowest_salaries=np.array([job.lowest_salary or job.salary for job in jobs], float),
        kind_keys=[job.kinds for job in jobs],
        salaries=np.array([job.salary for job in jobs], float),
        adverts=np.array([crc32((job.advert or str(job.id)).encode()) for job in jobs], np.int64),
        posted_at=np.array([NOW - job.age * DAY for job in jobs], float),
        ends_at=np.array([NOW + job.closes_in * DAY for job in jobs], float),
        tags=counts("skills"),
        mentions=counts("mentions"),
    )


def events_of(rows):
    cells = np.array(sorted(rows, key=lambda row: row[3]), float).reshape(-1, 4)
    return Events(*(cells[:, column].astype(np.int64) for column in range(3)), cells[:, 3])


@dataclass
class Board:
    jobs: list = field(default_factory=list)
    events: list = field(default_factory=list)
    profiles: dict = field(default_factory=dict)

    def did(self, user, kind, jobs, days_ago=1.0):
        self.events += [(user, job, kind, NOW - days_ago * DAY + order) for order, job in enumerate(jobs)]
        return self

    def data(self):
        pairs = [(user, SKILL[name], 0) for user, names in self.profiles.items() for name in names]
        users, skills, added = np.array(pairs, np.int64).reshape(-1, 3).T
        return JobData(
            NOW,
            table(self.jobs),
            events_of(self.events),
            user_skills=UserSkills(users, skills, added.astype(float)),
            skill_names={number: name for name, number in SKILL.items()},
        )

    def recommender(self, fresh=None, settings=SETTINGS):
        return JobRecommender(JobBuild.fit(self.data(), settings), None if fresh is None else table(fresh))

    def user(self, user):
        own = events_of([event for event in self.events if event[0] == user])
        skills = {SKILL[name]: name for name in self.profiles.get(user, ())}
        return UserContext(user, skills).with_activity(own, Searches(), 100)


def visitor(*skills, did=(), searched=(), preferences=Filters()):  # noqa: B008
    """`did` holds (kind, job) pairs, oldest first."""
    events = events_of([(0, job, kind, NOW - 600 + order) for order, (kind, job) in enumerate(did)])
    searches = Searches(np.zeros(len(searched), int), list(searched), np.full(len(searched), NOW - 60))
    return UserContext(None, {SKILL[name]: name for name in skills}, preferences).with_activity(events, searches, 100)


def ask(recommender, model, context, limit=10, settings=SETTINGS, **request):
    return recommender.recommend(model, context, ListRequest(NOW, limit, **request), settings)


def ids(page):
    return [item.job for item in page]


NURSING, SOFTWARE, FAMOUS = range(1, 21), range(21, 41), range(41, 44)


def two_fields():
    """Users 1 to 20 act on nursing jobs and users 21 to 40 on software jobs; all view three others."""
    rng = np.random.default_rng(0)
    board = Board(
        [Job(job, f"Staff Nurse {job}", ("Triage", "Wound Care"), f"Clinic {job}") for job in NURSING]
        + [Job(job, f"Software Developer {job}", ("Python", "SQL"), f"Studio {job}") for job in SOFTWARE]
        + [Job(job, f"Chocolate Taster {job}", ("Baking",), f"Factory {job}") for job in FAMOUS]
    )
    for user in range(1, 41):
        own = rng.permutation(NURSING if user <= 20 else SOFTWARE).tolist()
        board.did(user, EventKind.VIEW, rng.permutation([*own[:6], *FAMOUS]).tolist(), 2).did(
            user, EventKind.APPLY, own[:2]
        )
        board.profiles[user] = ["Triage"] if user <= 20 else ["Python"]
    return board


def timed_board():
    """Sixty days, with four jobs a day that close after ten. Each context returns to the new jobs of one trade."""
    rng = np.random.default_rng(0)
    trades = ["Welding", "Baking", "Triage", "Python"]
    board = Board(
        [
            Job(4 * day + trade + 1, f"{name} job", (name,), age=60 - day, closes_in=day - 50)
            for day in range(60)
            for trade, name in enumerate(trades)
        ]
    )
    for user in range(60):
        for day in rng.choice(range(2, 60), 6, replace=False):
            board.did(user, EventKind.APPLY, [4 * (day - rng.integers(3)) + user % 4 + 1], 59.5 - day)
    return board
