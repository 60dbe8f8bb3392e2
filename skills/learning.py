"""Keeps what the site's postings show about everyday words, for every process's extractor to use."""

from collections.abc import Collection, Iterable
from datetime import timedelta

from django.db import transaction
from django.db.models import Count
from django.utils import timezone

from skills import vocabulary
from skills.extraction import Extractor
from skills.extraction.usage import learn_doubts
from skills.models import UserSkill, WordUsage

CHANGE = 0.1  # Usage is learnt again when the number of jobs or skills has moved by this share,
LIFETIME = timedelta(days=1)  # or after this long.


def is_due(jobs: int) -> bool:
    """Whether a site that has this many jobs has changed enough to be studied again."""
    last = WordUsage.objects.defer("doubts").first()
    if last is None:
        return jobs > 0
    sizes = ((jobs, last.jobs), (len(vocabulary.current().entries), last.skills))
    return timezone.now() - last.learnt_at > LIFETIME or any(abs(now - then) > CHANGE * then for now, then in sizes)


def learn(postings: Iterable[tuple[str, Collection[int]]], *, jobs: int) -> None:
    """Studies (text, tagged skills) pairs drawn from `jobs` jobs. If that changes how text is read, jobs go stale."""
    words = vocabulary.current()
    curated = {entry.id for entry in words.entries.values() if entry.category or entry.id in words.aliases}
    doubts = learn_doubts(Extractor(words.terms()), postings, curated=curated, held=_shares_of_profiles())
    with transaction.atomic():
        if doubts != words.doubts:
            vocabulary.changed()
        usage = {"doubts": doubts, "jobs": jobs, "skills": len(words.entries), "learnt_at": timezone.now()}
        WordUsage.objects.update_or_create(pk=1, defaults=usage)


def _shares_of_profiles() -> dict[int, float]:
    held = UserSkill.objects.filter(user__personalise=True)
    profiles = held.values("user").distinct().count()
    holders = held.values_list("skill").annotate(Count("pk"))
    return {skill: count / profiles for skill, count in holders if count >= vocabulary.HOLDERS_TO_APPROVE}
