"""What the job models are given and what they give back.

Jobs, users and skills go by their database ids. Times are seconds since the epoch.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, IntFlag, StrEnum, auto
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np
from scipy.sparse import csr_array

from recommender.engine.arrays import Floats, Ints, Mask
from recommender.engine.search.synonyms import Synonyms
from text.encoder import Encoder

DAY = 86_400.0
Table = TypeVar("Table")
_no_ids: Callable[[], Any] = partial(np.empty, 0, np.int64)
_no_times: Callable[[], Any] = partial(np.empty, 0, np.float64)


class EventKind(IntEnum):
    VIEW = 0
    SAVE = 1
    UNSAVE = 2
    APPLY = 3
    DISMISS = 4
    UNDISMISS = 5
    HIRE = 6


class DismissReason(StrEnum):
    EMPLOYER = auto()
    KIND = auto()
    LEVEL = auto()
    PLACE = auto()
    PAY = auto()


APPLIED = EventKind.APPLY, EventKind.HIRE  # a hire implies an application


class Level(IntEnum):
    ENTRY = 0
    MID = 1
    SENIOR = 2
    MANAGER = 3
    EXECUTIVE = 4


class Workplace(IntEnum):
    ONSITE = 0
    HYBRID = 1
    REMOTE = 2


UNKNOWN = -1  # a job's level and workplace, between an upgrade and its first reading
EVERYWHERE = "|*|"  # as a job's `areas`
Point = tuple[float, float, float]  # in kilometres from the Earth's centre


@dataclass(frozen=True)
class JobTable:
    """Jobs as columns, one row each, in ascending order of id."""

    ids: Ints
    titles: list[str]
    companies: list[str]
    company_codes: Ints  # equal for one company; 0 for none
    descriptions: list[str]  # plain text
    locations: list[str]
    places: list[str]  # folded words with a space at each end: " new york ny "
    areas: list[str]  # its country, region and towns: "|US.||US.NY||5128581|"; "|*|" for everywhere
    points: Floats  # (jobs, 3): each a `Point`, or zeros
    kind_keys: list[str]  # folded categories and employment types: "|c=law|t=full time|"
    kind_names: list[str]  # the same as they are written, between tabs
    levels: Ints
    level_is_guess: Mask  # nothing in the advert shows its level
    workplaces: Ints
    salaries: Floats  # the top of the range for a year; 0 where none is stated
    lowest_salaries: Floats  # the bottom of that range
    adverts: Ints  # equal for an advert that was posted twice
    posted_at: Floats
    ends_at: Floats  # when it closed or will expire; infinity for never
    tags: csr_array  # (jobs, highest skill id + 1): 1 where the employer tagged it
    mentions: csr_array  # the same shape: how often the title and description name it


@dataclass(frozen=True)
class Events:
    """What users did with jobs, oldest first."""

    users: Ints = field(default_factory=_no_ids)
    jobs: Ints = field(default_factory=_no_ids)
    kinds: Ints = field(default_factory=_no_ids)
    at: Floats = field(default_factory=_no_times)

    def recent(self, kind: EventKind, now: float, days: float) -> Mask:
        return (self.kinds == kind) & (self.at >= now - days * DAY)


@dataclass(frozen=True)
class Searches:
    """What users searched for, oldest first."""

    users: Ints = field(default_factory=_no_ids)
    texts: list[str] = field(default_factory=list)
    at: Floats = field(default_factory=_no_times)


@dataclass(frozen=True)
class UserSkills:
    """Who has which skill, and since when."""

    users: Ints = field(default_factory=_no_ids)
    skills: Ints = field(default_factory=_no_ids)
    at: Floats = field(default_factory=_no_times)


def select(table: Table, rows: Ints | slice) -> Table:
    """Those rows of a dataclass of columns."""

    def selected(column: Any) -> Any:
        if isinstance(column, list) and not isinstance(rows, slice):
            return [column[row] for row in rows]
        return column[rows]

    return type(table)(*map(selected, vars(table).values()))


class Nearby(NamedTuple):
    """Some places, each with a distance round it. A job need be in only one."""

    points: tuple[Point, ...] = ()
    reach: float = 0.0  # in km from a point, in a straight line
    areas: tuple[str, ...] = ()  # or its `areas` text holds one of these
    words: tuple[str, ...] = ()  # or it has no point, and its `places` text holds one of these
    unknown: tuple[str, ...] = ()  # or its `places` text holds one of these


class Filters(NamedTuple):
    """A job passes when its `places` text holds one of `places`, and its `kind_keys` text
    one of `categories` and one of `types`. An empty field lets every job pass."""

    places: tuple[str, ...] = ()  # (" new york ",)
    categories: tuple[str, ...] = ()  # ("|c=finance|",)
    types: tuple[str, ...] = ()  # ("|t=full time|",)
    salary: float = 0.0  # the least for a year
    near: Nearby | None = None
    workplaces: tuple[int, ...] = ()
    levels: tuple[int, ...] = ()
    companies: tuple[int, ...] = ()  # as in `JobTable.company_codes`
    posted_after: float = 0.0


@dataclass(frozen=True)
class JobData:
    """All that a build learns from. Users with personalisation off are not in it."""

    now: float
    jobs: JobTable  # open, named by the events, or open in the events' time
    events: Events = field(default_factory=Events)
    searches: Searches = field(default_factory=Searches)
    user_skills: UserSkills = field(default_factory=UserSkills)
    preferences: Mapping[int, Filters] = field(default_factory=dict)  # by user
    skill_names: Mapping[int, str] = field(default_factory=dict)
    encoder: Encoder | None = None


@dataclass(frozen=True)
class ListRequest:
    now: float
    limit: int
    filters: Filters = field(default_factory=Filters)
    shown: Sequence[int] = ()  # on earlier pages: these and their reposts stay out
    closed: Sequence[int] = ()  # since the build: these stay out, but not their reposts
    hybrid_shares: Mapping[str, float] = field(default_factory=dict)  # if measured
    synonyms: Synonyms | None = None  # the site's, by which wanted titles are read


class Reason(StrEnum):
    """The evidence that placed a job."""

    TITLE = auto()  # it has a title that the user wants, `search`
    SKILLS = auto()  # it asks for the user's skills
    RELATED_SKILLS = auto()  # it is like the jobs that ask for them
    LIKE_APPLIED = auto()  # it resembles `reason_job`, which the user applied for
    LIKE_SAVED = auto()
    LIKE_VIEWED = auto()
    SIMILAR_APPLICANTS = auto()
    SIMILAR_VIEWERS = auto()
    SIMILAR_PROFILES = auto()  # several users with the same skills interacted with it
    SEARCH = auto()  # it matches `search`
    PREFERENCES = auto()  # it is in a place, or of a kind, that the user prefers
    SAME_COMPANY = auto()  # as `reason_job`
    SAME_PLACE = auto()  # as `reason_job`
    SIMILAR_CONTENT = auto()  # to the job that was asked about
    POPULAR = auto()
    NEW = auto()
    OPEN = auto()  # there is no evidence that can be told: it fills the list


class Miss(IntFlag):
    """What a job lacks of a user's preferences, or shares with the jobs that they dismissed."""

    NOTHING = 0
    TITLE = auto()
    LEVEL = auto()
    PAY = auto()
    TYPE = auto()
    WORKPLACE = auto()
    PLACE = auto()
    DISMISSED_LEVEL = auto()
    DISMISSED_PLACE = auto()
    DISMISSED_PAY = auto()
    DISMISSED_KIND = auto()
    OFTEN_DISMISSED_LEVEL = auto()
    OFTEN_DISMISSED_COMPANY = auto()


INFERRED = Miss.OFTEN_DISMISSED_LEVEL | Miss.OFTEN_DISMISSED_COMPANY  # the user did not say these
TOO_LITTLE_PAY = Miss.PAY | Miss.DISMISSED_PAY
UNWANTED = Miss.DISMISSED_KIND | INFERRED


class Tier(IntEnum):
    """The parts of a list, in their order. No score moves a job from one to another."""

    FITS = 0  # relevant, and meets every preference
    RELATED_TITLE = 1  # or a wanted one, and it pays enough
    UNDERPAID = 2  # with a wanted title
    OTHER = 3  # the whole list, for a user who has asked for nothing
    UNWANTED = 4


class Recommendation(NamedTuple):
    job: int
    score: float
    reason: Reason
    source: str  # the model that placed it; "history" and "popular" fill lists
    reason_job: int | None = None  # the user's job that the reason refers to
    search: str = ""  # or their search, or the title that they want
    is_relevant: bool = True
    is_deferred: bool = False
    misses: Miss = Miss.NOTHING
    key_skills: Sequence[int] = ()  # of the user's line of work, the most asked for first


class ExclusionReason(StrEnum):
    """Why a job is on none of a user's pages."""

    UNKNOWN = auto()  # the index lacks it
    CLOSED = auto()
    EXCLUDED = auto()  # applied for, dismissed or shown
    HIDDEN_COMPANY = auto()
    FILTERED = auto()
    REPOST = auto()  # the same advert is excluded, or has a place already
    NEAR_COPY = auto()  # a job with much the same description has its place, or was dismissed
    NOT_A_CANDIDATE = auto()
