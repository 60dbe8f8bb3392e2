"""Stores what the site's postings show about everyday words, for every extractor."""

from collections.abc import Collection, Iterable
from datetime import timedelta

from django.db import transaction
from django.db.models import Count
from django.utils import timezone

from skills import vocabulary
from skills.extraction.extractor import Extractor
from skills.extraction.usage import UsageCounts
from skills.models import UserSkill, WordUsage

CHANGE = 0.1  # Usage is learnt again when jobs or skills have moved by this share,
LIFETIME = timedelta(days=1)  # or after this long.


def is_due(jobs: int) -> bool:
    """Whether a site that has this many jobs has changed enough to be studied again."""
    last = WordUsage.objects.defer("ambiguities").first()
    if last is None:
        return jobs > 0
    sizes = (jobs, last.jobs), (len(vocabulary.current().entries), last.skills)
    has_moved = any(abs(now - then) > CHANGE * then for now, then in sizes)
    return has_moved or timezone.now() - last.learnt_at > LIFETIME


def learn(postings: Iterable[tuple[str, Collection[int]]], *, jobs: int) -> None:
    """Studies (text, tagged skills) pairs drawn from `jobs` jobs, which may go stale."""
    vocab = vocabulary.current()
    curated = {pk for pk, _, category in vocab.entries.values() if category} | {*vocab.aliases}
    counts = UsageCounts(Extractor(vocab.terms()), postings)
    learnt = counts.ambiguities(curated, _profile_shares())
    with transaction.atomic():
        if learnt != vocab.ambiguities:
            vocabulary.changed()
        row = {"ambiguities": learnt, "jobs": jobs, "skills": len(vocab.entries), "learnt_at": timezone.now()}
        WordUsage.objects.update_or_create(pk=1, defaults=row)


def _profile_shares() -> dict[int, float]:
    rows = UserSkill.objects.filter(user__personalise=True)
    profiles = rows.values("user").distinct().count()
    counts = rows.values_list("skill").annotate(Count("pk"))
    return {pk: n / profiles for pk, n in counts if n >= vocabulary.USERS_TO_APPROVE}
