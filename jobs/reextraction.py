"""Reading jobs again, in the background: after the vocabulary has changed, and with the encoder."""

import time
from collections.abc import Collection, Iterator

from django.db import transaction

from core import revisions
from core.db import sql
from core.encoder import site_encoder
from jobs.extraction import count_mentions, skills_by_job, store_skills, tags_among
from jobs.models import Job
from skills import learning, vocabulary
from skills.extraction.judge import Judge
from skills.extraction.postings import posting_text
from skills.resumes.titles import titles_in
from skills.trades import with_trades

BATCH_SIZE = 500
MAX_TRAINING_JOBS = 10_000
REFINE_BATCH_SIZE = 100
REFINED_BY_A_BUILD = 500  # A build waits for these, some seconds' work. The worker does the rest.


def catch_up() -> None:
    """Brings jobs' skills up to date for a build."""
    train_extractor(eager=True)
    for batch in stale_batches():
        reextract(batch)
    refine(_unrefined(REFINED_BY_A_BUILD))


def train_extractor(*, eager: bool = False) -> None:
    """Learns how the latest postings use skills' names, if that is due. It may make jobs stale."""
    jobs = Job.objects.existing().count()
    encoder = site_encoder() if jobs else None
    if learning.is_due(jobs, encoder, eager=eager):
        learning.learn(_latest_postings(), encoder, jobs=jobs)


def _latest_postings() -> Iterator[tuple[str, set[int]]]:
    latest = Job.objects.existing().newest_first().ids()[:MAX_TRAINING_JOBS]
    for ids in sql.chunks(latest, BATCH_SIZE):
        skills = skills_by_job(ids)
        texts = Job.objects.filter(pk__in=ids).values_list("pk", "title", "description")
        for pk, title, description in texts:
            yield posting_text(title, description), set(tags_among(skills[pk]))


def stale_batches() -> list[list[int]]:
    """The open and scheduled jobs whose skills were extracted with an older vocabulary."""
    revision = revisions.current()[revisions.VOCABULARY]
    stale = Job.objects.not_ended().filter(vocabulary_revision__lt=revision)
    return list(sql.chunks(sorted(stale.ids()), BATCH_SIZE))


def reextract(job_ids: Collection[int]) -> None:
    """Extracts these jobs' skills with today's vocabulary, unless that has been done."""
    vocab = vocabulary.current()
    jobs = list(Job.objects.filter(pk__in=job_ids, vocabulary_revision__lt=vocab.revision))
    if not jobs:
        return
    # The sentences of a refined job have their vectors already.
    refined = _judged([job for job in jobs if job.is_refined], vocab)
    mentions = {job.pk: count_mentions(job, vocab) for job in jobs if job.pk not in refined}
    with transaction.atomic():
        revision = revisions.advance(revisions.JOBS)
        changed = _store(jobs, mentions | refined, refined, vocab)
        Job.objects.filter(pk__in=changed).update(revision=revision)


def refine_pending(seconds: float) -> None:
    """Refines jobs, the latest first, until none is left or the time is up."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline and refine(_unrefined(REFINE_BATCH_SIZE)):
        pass


def refine(job_ids: Collection[int]) -> int:
    """Reads these jobs with the encoder, if there is one. Returns how many it read.

    They keep their revision, and so wait for the next build. A whole load that counted as
    changed would overflow the overlay.
    """
    vocab = vocabulary.current()
    jobs = list(Job.objects.filter(pk__in=job_ids, is_refined=False, vocabulary_revision=vocab.revision))
    if refined := _judged(jobs, vocab):
        with transaction.atomic():
            revisions.lock(revisions.JOBS)
            _store(jobs, refined, refined, vocab)
    return len(refined)


def _unrefined(limit: int) -> list[int]:
    if not site_encoder():
        return []
    revision = revisions.current()[revisions.VOCABULARY]
    jobs = Job.objects.not_ended().filter(is_refined=False, vocabulary_revision=revision)
    return list(jobs.order_by("-pk").values_list("pk", flat=True)[:limit])


def _judged(jobs: list[Job], vocab: vocabulary.Vocabulary) -> dict[int, dict[int, int]]:
    """Mentions by job id, or nothing without the encoder."""
    if not jobs or not (encoder := site_encoder()):
        return {}
    texts = [posting_text(job.title, job.description) for job in jobs]
    counts = Judge(encoder).count_all(vocab.extractor, texts, titled=True)
    return {job.pk: with_trades(found, titles_in(job.title), vocab) for job, found in zip(jobs, counts, strict=True)}


def _store(
    jobs: list[Job], mentions: dict[int, dict[int, int]], refined: Collection[int], vocab: vocabulary.Vocabulary
) -> set[int]:
    """Call it under the jobs' lock. Returns the jobs that changed."""
    # The slow part was done outside the lock, so a job may have been edited or read again since.
    state = ("pk", "revision", "vocabulary_revision", "is_refined")
    now = set(Job.objects.filter(pk__in=mentions).values_list(*state))
    same = sorted(job.pk for job in jobs if tuple(getattr(job, name) for name in state) in now)
    changed = store_skills({pk: mentions[pk] for pk in same}, {})
    for is_refined in (False, True):
        ids = [pk for pk in same if (pk in refined) == is_refined]
        Job.objects.filter(pk__in=ids).update(vocabulary_revision=vocab.revision, is_refined=is_refined)
    return changed
