"""Jobs as every list on the site shows them."""

from collections.abc import Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple
from uuid import UUID

from accounts.models import User
from core.work import Workplace
from jobs.filters import company_key
from jobs.models import Event, Job
from jobs.pay.comparison import comparable_pay
from jobs.rows import JobSummary, job_summaries
from portal.skills.profile import Profile
from recommender.engine.jobs.data import Miss
from recommender.engine.jobs.user import JobState
from recommender.serving.job_reasons import differences, what_misses
from recommender.serving.jobs import JobList, JobResult
from skills import vocabulary


class Card(NamedTuple):
    job: Job | JobSummary
    saved: bool
    dismissed: bool
    applied: bool
    list_id: UUID | None = None
    distance_km: float | None = None
    reason: str = ""
    matched: Sequence[str] = ()
    missing: Sequence[str] = ()
    misses: Sequence[str] = ()  # of the person's preferences
    divider: str = ""  # on the first card that does not fit: in what it and the rest differ
    dismissed_for: str = ""  # an `Event.Reason`
    dismiss_reasons: Sequence[Event.Reason] = ()  # to offer
    marked_title: str = ""  # HTML, with a search's matching words marked
    marked_company: str = ""
    snippets: Sequence[tuple[str, str]] = ()  # where else a search matches, and the HTML of the match

    @property
    def key(self) -> str:
        """For the ids of its buttons. A template would write a number as people read it."""
        return str(self.job.pk)

    def seen_by(self, user: User) -> "Card":
        """With the reasons that could change their next list, and without their own if it no longer does."""
        offered = _reasons_with_effect(self.job, user)
        holds = self.dismissed_for in offered
        if self.dismissed_for == Event.Reason.EMPLOYER:
            holds = company_key(self.job.company) in map(company_key, user.hidden_companies)
        return self._replace(dismiss_reasons=offered, dismissed_for=self.dismissed_for if holds else "")


def _reasons_with_effect(job: Job | JobSummary, user: User) -> list[Event.Reason]:
    level, workplace = (job.level_key, job.workplace_key) if isinstance(job, Job) else (job.level, job.workplace)
    effects: dict[Event.Reason, object] = {Event.Reason.EMPLOYER: job.company}
    if user.personalise:
        effects |= {
            Event.Reason.KIND: True,
            Event.Reason.LEVEL: level and level != user.level,
            Event.Reason.PLACE: job.location and workplace != Workplace.REMOTE,
            Event.Reason.PAY: comparable_pay(job),
        }
    return [reason for reason, has_effect in effects.items() if has_effect]


def card_of(job: Job | JobSummary, state: JobState, list_id: UUID | None = None) -> Card:
    pk = job.pk
    marks = pk in state.saved, pk in state.dismissed, pk in state.applied
    return Card(job, *marks, list_id, dismissed_for=state.reasons.get(pk, ""))


def recommended(job_list: JobList) -> list[Card]:
    return [
        card_of(item.job, job_list.state, job_list.id)._replace(
            distance_km=item.distance_km,
            reason=item.reason,
            matched=item.matched_skills,
            missing=item.missing_skills,
            misses=what_misses(item.job, item.misses),
        )
        for item in job_list.results
    ]


def with_divider(cards: list[Card], results: Sequence[JobResult], has_preferences: bool) -> list[Card]:
    """Marks where the jobs that fit come to an end."""
    unrelated = Miss.TITLE if has_preferences else Miss.NOTHING
    misses = [item.misses or (Miss.NOTHING if item.is_relevant else unrelated) for item in results]
    first = next((position for position, miss in enumerate(misses) if miss), None)
    if first is not None:
        cards[first] = cards[first]._replace(divider=differences(reduce(or_, misses)))
    return cards


def with_skills(ids: Sequence[int], profile: Profile, state: JobState, list_id: UUID | None = None) -> list[Card]:
    """Those jobs' cards, with their matched and missing skills."""
    user_skills, vocab = set(profile.skills().values()), vocabulary.current()
    jobs, cards = job_summaries(ids), []
    for pk in ids:
        matched, missing = jobs[pk].split_skills(user_skills, vocab)
        cards.append(card_of(jobs[pk], state, list_id)._replace(matched=matched, missing=missing))
    return cards
