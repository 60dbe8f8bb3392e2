"""Jobs as every list on the site shows them."""

from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from jobs.models import Job
from jobs.rows import JobSummary, job_summaries
from portal.skills.profile import Profile
from recommender.engine.jobs.user import JobState
from recommender.serving.jobs import JobList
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

    @property
    def key(self) -> str:
        """For the ids of its buttons. A template would write a number as people read it."""
        return str(self.job.pk)


def card_of(job: Job | JobSummary, state: JobState, list_id: UUID | None = None) -> Card:
    pk = job.pk
    return Card(job, pk in state.saved, pk in state.dismissed, pk in state.applied, list_id)


def recommended(job_list: JobList) -> list[Card]:
    return [
        card_of(item.job, job_list.state, job_list.id)._replace(
            distance_km=item.distance_km, reason=item.reason, matched=item.matched_skills, missing=item.missing_skills
        )
        for item in job_list.results
    ]


def with_skills(ids: Sequence[int], profile: Profile, state: JobState, list_id: UUID | None = None) -> list[Card]:
    """Those jobs' cards, with their matched and missing skills."""
    user_skills, vocab = set(profile.skills().values()), vocabulary.current()
    jobs, cards = job_summaries(ids), []
    for pk in ids:
        matched, missing = jobs[pk].split_skills(user_skills, vocab)
        cards.append(card_of(jobs[pk], state, list_id)._replace(matched=matched, missing=missing))
    return cards
