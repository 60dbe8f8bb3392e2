"""A user as the job models see them. Pages, serving and training all work it out here."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from recommender.engine.jobs.data import Events, Filters, Kind, Searches, select


class JobState(NamedTuple):
    """The ids of the jobs that a user has marked, each list with the latest last."""

    saved: Sequence[int] = ()
    dismissed: Sequence[int] = ()
    applied: Sequence[int] = ()
    hired: Sequence[int] = ()

    @classmethod
    def of(cls, events: Iterable[tuple[int, int]]) -> "JobState":
        """From (job id, kind) pairs, oldest first.

        The marks are independent, so undoing a dismissal leaves a saved job saved.
        A hire implies an application.
        """
        saved, dismissed, applied, hired = marks = [dict[int, None]() for _ in cls._fields]
        for job, kind in events:
            match kind:
                case Kind.SAVE:
                    saved[job] = None
                case Kind.UNSAVE:
                    saved.pop(job, None)
                case Kind.DISMISS:
                    dismissed[job] = None
                case Kind.UNDISMISS:
                    dismissed.pop(job, None)
                case Kind.APPLY:
                    applied[job] = None
                case Kind.HIRE:
                    applied[job] = hired[job] = None
        return cls(*map(list, marks))

    @property
    def excluded(self) -> list[int]:
        """What must not be recommended."""
        return [*self.dismissed, *self.applied]

    def strongest(self) -> dict[int, Kind]:
        """By job: an application outweighs a dismissal, and that a save."""
        saved = dict.fromkeys(self.saved, Kind.SAVE)
        dismissed = dict.fromkeys(self.dismissed, Kind.DISMISS)
        return saved | dismissed | dict.fromkeys(self.applied, Kind.APPLY)


@dataclass(frozen=True)
class UserContext:
    """One user or visitor at one moment."""

    id: int | None = None
    skills: Mapping[int, str] = field(default_factory=dict)  # names by id
    events: Events = field(default_factory=Events)  # some may name jobs that the index lacks
    searches: Searches = field(default_factory=Searches)
    wishes: Filters = field(default_factory=Filters)  # they favour jobs, and exclude none
    state: JobState = field(default_factory=JobState)

    @classmethod
    def of(
        cls,
        user: int | None,
        skills: Mapping[int, str],
        events: Events,
        searches: Searches,
        wishes: Filters,
        latest: int,
    ) -> "UserContext":
        """Keeps the `latest` events, and as many searches. The state comes from all of the events."""
        marks = events.kinds != Kind.VIEW.value
        state = JobState.of(zip(events.jobs[marks].tolist(), events.kinds[marks].tolist(), strict=True))
        kept = slice(-latest, None)
        return cls(user, skills, select(events, kept), select(searches, kept), wishes, state)
