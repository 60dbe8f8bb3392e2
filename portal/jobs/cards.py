"""Jobs as every list on the site shows them."""

from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from accounts.models import User
from jobs.models import Job
from portal.skills.profile import Profile
from recommender.serving.job_cards import JobCard, cards_of
from recommender.serving.jobs import JobList
from recommender.serving.users import JobState, job_state
from skills import vocabulary


class Card(NamedTuple):
    job: Job | JobCard
    saved: bool
    dismissed: bool
    applied: bool
    list_id: UUID | None = None
    reason: str = ""
    matched: Sequence[str] = ()
    missing: Sequence[str] = ()

    @property
    def key(self) -> str:
        """For the ids of its buttons. A template would write a number as people read it."""
        return str(self.job.pk)


def state_for(user: User | None) -> JobState:
    return job_state(user.pk) if user else JobState()


def card_of(job: Job | JobCard, state: JobState, list_id: UUID | None = None) -> Card:
    return Card(job, job.pk in state.saved, job.pk in state.dismissed, job.pk in state.applied, list_id)


def recommended(listing: JobList) -> list[Card]:
    return [
        card_of(item.job, listing.state, listing.id)._replace(
            reason=item.reason, matched=item.matched_skills, missing=item.missing_skills
        )
        for item in listing.results
    ]


def with_skills(ids: Sequence[int], profile: Profile, state: JobState, list_id: UUID | None = None) -> list[Card]:
    """Those jobs' cards, with each one's skills split into those that the person has and lacks."""
    held, words, jobs = set(profile.skills().values()), vocabulary.current(), cards_of(ids)

    def card(job: JobCard) -> Card:
        matched, missing = job.skills_beside(held, words)
        return card_of(job, state, list_id)._replace(matched=matched, missing=missing)

    return [card(jobs[pk]) for pk in ids]
