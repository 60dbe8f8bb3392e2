"""A user as the job models see them. Pages, serving and training all come here."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from types import MappingProxyType
from typing import NamedTuple

from recommender.engine.jobs.data import APPLIED, DismissReason, EventKind, Events, Filters, Searches, select


class JobState(NamedTuple):
    """The ids of the jobs that a user has marked, each list with the latest last."""

    saved: Sequence[int] = ()
    dismissed: Sequence[int] = ()
    applied: Sequence[int] = ()
    hired: Sequence[int] = ()
    reasons: Mapping[int, DismissReason] = MappingProxyType({})  # of the dismissed jobs that have one

    @classmethod
    def of(cls, events: Iterable[tuple[int, int]]) -> "JobState":
        """From (job id, kind) pairs, oldest first.

        The marks are independent, so undoing a dismissal leaves a saved job saved.
        """
        saved, dismissed, applied, hired = (dict[int, None]() for _ in range(4))
        for job, kind in events:
            if kind == EventKind.SAVE:
                saved[job] = None
            elif kind == EventKind.UNSAVE:
                saved.pop(job, None)
            elif kind == EventKind.DISMISS:
                dismissed[job] = None
            elif kind == EventKind.UNDISMISS:
                dismissed.pop(job, None)
            elif kind in APPLIED:
                applied[job] = None
            if kind == EventKind.HIRE:
                hired[job] = None
        return cls(list(saved), list(dismissed), list(applied), list(hired))

    def with_reasons(self, events: Iterable[tuple[int, int, str | None]]) -> "JobState":
        """From (job id, kind, reason), oldest first. A job's latest reason holds until its dismissal is undone."""
        reasons: dict[int, DismissReason] = {}
        for job, kind, reason in events:
            if kind == EventKind.UNDISMISS:
                reasons.pop(job, None)
            elif kind == EventKind.DISMISS and reason:
                reasons[job] = DismissReason(reason)
        return self._replace(reasons=reasons) if reasons else self

    @property
    def excluded(self) -> list[int]:
        """What must not be recommended."""
        return [*self.dismissed, *self.applied]

    def strongest(self) -> dict[int, EventKind]:
        """By job: an application outweighs a dismissal, and that a save."""
        saved = dict.fromkeys(self.saved, EventKind.SAVE)
        dismissed = dict.fromkeys(self.dismissed, EventKind.DISMISS)
        return saved | dismissed | dict.fromkeys(self.applied, EventKind.APPLY)


@dataclass(frozen=True)
class UserContext:
    """One user or visitor at one moment."""

    id: int | None = None
    skills: Mapping[int, str] = field(default_factory=dict)  # names by id
    preferences: Filters = field(default_factory=Filters)  # they exclude no job
    events: Events = field(default_factory=Events)  # the index may lack their jobs
    searches: Searches = field(default_factory=Searches)
    state: JobState = field(default_factory=JobState)
    titles: Sequence[str] = ()  # the jobs that they want
    hidden_companies: Sequence[int] = ()  # as in `JobTable.company_codes`

    def with_activity(self, events: Events, searches: Searches, latest: int) -> "UserContext":
        """Keeps the `latest` events, and as many searches. The state comes from all."""
        marks = events.kinds != EventKind.VIEW.value
        pairs = zip(events.jobs[marks].tolist(), events.kinds[marks].tolist(), strict=True)
        kept = slice(-latest, None)
        events, searches = select(events, kept), select(searches, kept)
        return replace(self, events=events, searches=searches, state=JobState.of(pairs))
