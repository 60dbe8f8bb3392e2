"""What the job models are given and what they give back.

Jobs, users and skills are named by their database ids. Times are seconds since the epoch.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import Any, TypeVar

import numpy as np
from scipy.sparse import csr_array

from recommender.engine.arrays import Floats, Ints

DAY = 86_400.0
Table = TypeVar("Table")


def _no_ids() -> Ints:
    return np.empty(0, np.int64)


def _no_times() -> Floats:
    return np.empty(0, np.float64)


class Kind(IntEnum):
    VIEW = 0
    SAVE = 1
    UNSAVE = 2
    APPLY = 3
    DISMISS = 4
    UNDISMISS = 5
    HIRE = 6


@dataclass(frozen=True)
class JobTable:
    """Jobs as columns, one row each, in ascending order of id."""

    ids: Ints
    titles: list[str]
    companies: list[str]
    descriptions: list[str]  # plain text
    places: list[str]  # folded words with a space at each end: " new york ny "
    kinds: list[str]  # folded categories and employment types: "|c=finance|t=full time|"
    salaries: Floats  # the top of the range for a year; 0 where none is stated
    adverts: Ints  # equal for an advert that was posted twice
    posted_at: Floats
    closes_at: Floats  # when it closed or will expire; infinity for never
    tags: csr_array  # (jobs, highest skill id + 1): 1 where the employer tagged the skill
    mentions: csr_array  # the same shape: how often the title and description name the skill


@dataclass(frozen=True)
class Events:
    """What people did with jobs, oldest first."""

    users: Ints = field(default_factory=_no_ids)
    jobs: Ints = field(default_factory=_no_ids)
    kinds: Ints = field(default_factory=_no_ids)
    at: Floats = field(default_factory=_no_times)


@dataclass(frozen=True)
class Searches:
    """What people searched for, oldest first."""

    users: Ints = field(default_factory=_no_ids)
    queries: list[str] = field(default_factory=list)
    at: Floats = field(default_factory=_no_times)


@dataclass(frozen=True)
class Holdings:
    """Who holds which skill, and since when."""

    users: Ints = field(default_factory=_no_ids)
    skills: Ints = field(default_factory=_no_ids)
    added_at: Floats = field(default_factory=_no_times)


@dataclass(frozen=True)
class Filters:
    """A job passes when its `places` text holds one of `places` and its `kinds` text holds one of
    `categories` and one of `types`. An empty field lets every job pass."""

    places: tuple[str, ...] = ()  # (" new york ",)
    categories: tuple[str, ...] = ()  # ("|c=finance|",)
    types: tuple[str, ...] = ()  # ("|t=full time|",)
    salary: float = 0.0  # the least for a year


@dataclass(frozen=True)
class JobData:
    """All that a build learns from. Users who turned personalisation off are not in it."""

    now: float
    jobs: JobTable  # open jobs, and the closed ones that the events name or that were open in their time
    events: Events = field(default_factory=Events)
    searches: Searches = field(default_factory=Searches)
    holdings: Holdings = field(default_factory=Holdings)
    wishes: Mapping[int, Filters] = field(default_factory=dict)  # by user: where and how they want to work
    skill_names: Mapping[int, str] = field(default_factory=dict)


def select(table: Table, rows: Ints | slice) -> Table:
    """Those rows of a dataclass of columns."""

    def selected(column: Any) -> Any:
        if isinstance(column, list) and not isinstance(rows, slice):
            return [column[row] for row in rows]
        return column[rows]

    return type(table)(*map(selected, vars(table).values()))


@dataclass(frozen=True)
class ListRequest:
    now: float
    limit: int
    filters: Filters = Filters()
    barred: Sequence[int] = ()  # such as the earlier pages' jobs: these and their reposts stay out
    gone: Sequence[int] = ()  # found to be closed since the build: only these stay out, not their reposts
    shares: Mapping[str, float] = field(default_factory=dict)  # `hybrid`'s measured rate by model, if any


class Why(StrEnum):
    """The evidence that placed a job."""

    SKILLS = "skills"  # it asks for the person's skills
    RELATED_SKILLS = "related_skills"  # it is like the jobs that ask for them
    LIKE_APPLIED = "like_applied"  # it resembles `Pick.like`, which the person applied for
    LIKE_SAVED = "like_saved"
    LIKE_VIEWED = "like_viewed"
    SIMILAR_APPLICANTS = "similar_applicants"
    SIMILAR_VIEWERS = "similar_viewers"
    SIMILAR_PROFILES = "similar_profiles"  # several people with the person's skills took it up
    SEARCH = "search"  # it matches `Pick.query`
    WISHES = "wishes"  # it is in a place, or of a kind, that the person asked for
    SAME_COMPANY = "same_company"  # as `Pick.like`
    SAME_PLACE = "same_place"  # as `Pick.like`
    SIMILAR_CONTENT = "similar_content"  # to the job that was asked about
    POPULAR = "popular"
    NEW = "new"
    OPEN = "open"  # there is no evidence that can be told: it fills the list


@dataclass(frozen=True, slots=True)
class Pick:
    job: int
    score: float
    why: Why
    source: str  # the model that placed it, such as a part of `hybrid`; "history" and "popular" fill lists
    like: int | None = None
    query: str = ""


class Absence(StrEnum):
    """Why a job is on none of a person's pages."""

    UNKNOWN = "unknown"  # neither the build nor the fresh jobs hold it
    CLOSED = "closed"
    BARRED = "barred"  # by the user's state or by the request
    FILTERED = "filtered"
    REPOST = "repost"  # the same advert is barred, or has a place already
    NOT_A_CANDIDATE = "not_a_candidate"
