"""Jobs as every list on the site shows them."""

from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from accounts.models import User
from jobs.models import Job
from jobs.reading import links_of
from jobs.standing import Standing, standing_from, standing_of
from portal.skills.profile import Profile
from recommender.serving.job_cards import JobCard
from recommender.serving.jobs import JobList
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


def standing_for(user: User | None) -> Standing:
    return standing_of(user.pk) if user else standing_from([])


def card_of(job: Job | JobCard, standing: Standing, list_id: UUID | None = None) -> Card:
    applied = job.pk in standing.applied or job.pk in standing.hired
    return Card(job, job.pk in standing.saved, job.pk in standing.dismissed, applied, list_id)


def recommended(listing: JobList, standing: Standing) -> list[Card]:
    return [
        card_of(item.job, standing, listing.id)._replace(
            reason=item.reason, matched=item.matched_skills, missing=item.missing_skills
        )
        for item in listing.results
    ]


def with_skills(cards: Sequence[Card], profile: Profile) -> list[Card]:
    """The cards, with each job's skills split into those that the person has and lacks. Hidden skills stay out."""
    held, entries = set(profile.skills().values()), vocabulary.current().entries
    links = links_of([card.job.pk for card in cards])

    def names(card: Card, *, have: bool) -> list[str]:
        shown = (link.skill for link in links[card.job.pk] if link.skill in entries)
        return [entries[skill].name for skill in shown if (skill in held) == have]

    return [card._replace(matched=names(card, have=True), missing=names(card, have=False)) for card in cards]
