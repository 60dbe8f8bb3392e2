"""A job's skills: those that the employer tagged, and those that its text names."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import F, OuterRef, Subquery
from django.dispatch import receiver

from core import revisions
from core.db import bulk, sql
from jobs import search
from jobs.models import Job, JobSkill
from skills import vocabulary
from skills.extraction.postings import posting_text
from skills.models import Skill, skill_merging

REREAD_BATCH = 500


class Link(NamedTuple):
    skill: int
    tagged: bool
    mentions: int


def links_of(job_ids: Collection[int]) -> dict[int, list[Link]]:
    """Each job's skills: the tags in the employer's order, then the rest in order of mention."""
    links: dict[int, list[Link]] = defaultdict(list)
    query = "SELECT job_id, skill_id, tagged, mentions FROM jobs_jobskill WHERE job_id IN ({}) ORDER BY id"
    for job, skill, tagged, mentions in sql.rows_in(query, job_ids):
        links[job].append(Link(skill, bool(tagged), mentions))
    return links


def tags_among(links: Sequence[Link]) -> list[int]:
    return [link.skill for link in links if link.tagged]


def mentions_in(job: Job, words: vocabulary.Vocabulary) -> dict[int, int]:
    return words.extractor.count(posting_text(job.title, job.description))


def store_links(mentions: Mapping[int, Mapping[int, int]], tags: Mapping[int, Sequence[int]]) -> set[int]:
    """Stores skills by job id, and says which jobs' skills changed. A job that `tags` lacks keeps its tags."""
    stored = links_of(mentions)
    changed = {}
    for job, counts in mentions.items():
        tagged = tags.get(job, tags_among(stored[job]))
        links = [Link(pk, pk in tagged, counts.get(pk, 0)) for pk in dict.fromkeys([*tagged, *counts])]
        if links != stored[job]:
            changed[job] = links
    JobSkill.objects.filter(job__in=changed).delete()
    rows = [(job, *link) for job, links in changed.items() for link in links]
    bulk.insert_many("jobs_jobskill", ("job_id", "skill_id", "tagged", "mentions"), rows)
    return set(changed)


def stale_batches() -> list[list[int]]:
    """The ids of the open and scheduled jobs that were read with an older vocabulary."""
    stale = Job.objects.not_ended().filter(vocabulary_revision__lt=revisions.current()[revisions.VOCABULARY])
    return list(sql.chunks(sorted(stale.values_list("pk", flat=True)), REREAD_BATCH))


def reread(job_ids: Collection[int]) -> None:
    """Reads a batch of jobs with today's vocabulary, unless that has been done."""
    words = vocabulary.current()
    stale = Job.objects.filter(pk__in=job_ids, vocabulary_revision__lt=words.revision)
    jobs = stale.in_bulk()
    mentions = {pk: mentions_in(job, words) for pk, job in jobs.items()}
    if not jobs:
        return
    with transaction.atomic():
        revision = revisions.advance(revisions.JOBS)
        # The slow reading was done outside the lock, so a job may have been edited in the meantime.
        unedited = [pk for pk, at in stale.values_list("pk", "revision") if pk in jobs and jobs[pk].revision == at]
        changed = store_links({pk: mentions[pk] for pk in unedited}, {})
        Job.objects.filter(pk__in=unedited).update(vocabulary_revision=words.revision)
        Job.objects.filter(pk__in=changed).update(revision=revision)
        search.index([jobs[pk] for pk in changed])


@receiver(skill_merging)
def move_to_merged_skill(source: Skill, target: Skill, **kwargs: Any) -> None:
    moving = JobSkill.objects.filter(skill=source)
    if not moving.exists():
        return
    Job.objects.filter(pk__in=moving.values("job")).update(revision=revisions.advance(revisions.JOBS))
    holding_both = JobSkill.objects.filter(skill=target, job__in=moving.values("job"))
    holding_both.filter(job__in=moving.filter(tagged=True).values("job")).update(tagged=True)
    holding_both.update(mentions=F("mentions") + Subquery(moving.filter(job=OuterRef("job")).values("mentions")))
    moving.exclude(job__in=JobSkill.objects.filter(skill=target).values("job")).update(skill=target)
    search.index_by_id(JobSkill.objects.filter(skill=target).values_list("job", flat=True))
