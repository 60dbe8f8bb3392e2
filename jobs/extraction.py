"""A job's skills: those that the employer tagged, and those extracted from its text."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import F, OuterRef, Subquery
from django.dispatch import receiver

from core import revisions
from core.db import bulk, sql
from jobs.models import Job, JobSkill
from skills import learning, vocabulary
from skills.extraction.postings import posting_text
from skills.models import Skill, skill_merging

BATCH_SIZE = 500
MAX_TRAINING_JOBS = 10_000
# A migration gives a job this `vocabulary_revision` to have it extracted and indexed again.
NEEDS_INDEXING = -1


class SkillRow(NamedTuple):
    skill_id: int
    tagged: bool
    mentions: int


def skills_by_job(job_ids: Collection[int]) -> dict[int, list[SkillRow]]:
    """The tags in the employer's order, then the rest in order of mention."""
    # As a QuerySet this makes a search through the API a tenth slower.
    source = "jobs_jobskill WHERE job_id IN ({}) ORDER BY id"
    query = f"SELECT job_id, skill_id, tagged, mentions FROM {source}"
    skills: dict[int, list[SkillRow]] = defaultdict(list)
    for job, skill, tagged, mentions in sql.rows_in(query, job_ids):
        skills[job].append(SkillRow(skill, bool(tagged), mentions))
    return skills


def tags_among(skills: Sequence[SkillRow]) -> list[int]:
    return [row.skill_id for row in skills if row.tagged]


def count_mentions(job: Job, vocab: vocabulary.Vocabulary) -> dict[int, int]:
    return vocab.extractor.count(posting_text(job.title, job.description))


def store_skills(mentions: Mapping[int, Mapping[int, int]], tags: Mapping[int, Sequence[int]]) -> set[int]:
    """Both are by job id, and a job that `tags` lacks keeps its own. Returns the jobs that changed."""
    stored = skills_by_job(mentions)
    changed = {}
    for job, counts in mentions.items():
        tagged = tags.get(job, tags_among(stored[job]))
        skill_ids = dict.fromkeys([*tagged, *counts])
        skills = [SkillRow(pk, pk in tagged, counts.get(pk, 0)) for pk in skill_ids]
        if skills != stored[job]:
            changed[job] = skills
    JobSkill.objects.filter(job__in=changed).delete()
    rows = [(job, *row) for job, skills in changed.items() for row in skills]
    bulk.insert_many("jobs_jobskill", ("job_id", *SkillRow._fields), rows)
    return set(changed)


def train_extractor() -> None:
    """Learns how the latest postings use skills' names, if that is due. It may make jobs stale."""
    jobs = Job.objects.existing().count()
    if learning.is_due(jobs):
        learning.learn(_latest_postings(), jobs=jobs)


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
    stale = Job.objects.filter(pk__in=job_ids, vocabulary_revision__lt=vocab.revision)
    jobs = stale.in_bulk()
    if not jobs:
        return
    mentions = {pk: count_mentions(job, vocab) for pk, job in jobs.items()}
    versions = {(pk, job.revision) for pk, job in jobs.items()}
    with transaction.atomic():
        revision = revisions.advance(revisions.JOBS)
        # The slow part was done outside the lock, so a job may have been edited since.
        versions &= set(stale.values_list("pk", "revision"))
        unedited = sorted(pk for pk, _ in versions)
        changed = store_skills({pk: mentions[pk] for pk in unedited}, {})
        changed |= {pk for pk in unedited if jobs[pk].vocabulary_revision == NEEDS_INDEXING}
        Job.objects.filter(pk__in=unedited).update(vocabulary_revision=vocab.revision)
        Job.objects.filter(pk__in=changed).update(revision=revision)


@receiver(skill_merging)
def move_to_merged_skill(source: Skill, target: Skill, **kwargs: Any) -> None:
    old = JobSkill.objects.filter(skill=source)
    new = JobSkill.objects.filter(skill=target)
    if not old.exists():
        return
    revision = revisions.advance(revisions.JOBS)
    Job.objects.filter(pk__in=old.values("job")).update(revision=revision)
    new.filter(job__in=old.filter(tagged=True).values("job")).update(tagged=True)
    old_mentions = Subquery(old.filter(job=OuterRef("job")).values("mentions"))
    new.filter(job__in=old.values("job")).update(mentions=F("mentions") + old_mentions)
    old.exclude(job__in=new.values("job")).update(skill=target)
