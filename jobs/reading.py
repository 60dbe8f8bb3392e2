"""A job's skills: those that the employer tagged, and those that its text names."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import F, OuterRef, QuerySet, Subquery
from django.dispatch import receiver

from accounts.records import revisions, sql
from jobs import search
from jobs.models import Job, JobSkill
from skills import vocabulary
from skills.extraction.postings import posting_text
from skills.models import Skill, skill_merging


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


def read_jobs(
    jobs: Sequence[Job], tags: Mapping[int, Sequence[int]], words: vocabulary.Vocabulary
) -> dict[int, list[Link]]:
    """Finds the jobs' skills, and stores and returns those of the jobs where they changed."""
    stored = links_of([job.pk for job in jobs])
    changed = {}
    for job in jobs:
        tagged = tags.get(job.pk, tags_among(stored[job.pk]))
        mentions = words.extractor.count(posting_text(job.title, job.description))
        links = [Link(pk, pk in tagged, mentions.get(pk, 0)) for pk in dict.fromkeys([*tagged, *mentions])]
        if links != stored[job.pk]:
            changed[job.pk] = links
    JobSkill.objects.filter(job__in=changed).delete()
    rows = [(job, *link) for job, links in changed.items() for link in links]
    sql.insert_new("jobs_jobskill", ("job_id", "skill_id", "tagged", "mentions"), rows)
    return changed


def stale_jobs() -> QuerySet[Job]:
    """The jobs that were read with an older vocabulary."""
    return Job.objects.filter(vocabulary_revision__lt=revisions.current()[revisions.VOCABULARY])


@transaction.atomic
def reread(job_ids: Collection[int]) -> None:
    """Reads up to a batch of jobs with today's vocabulary, unless that has been done."""
    words = vocabulary.current()
    # Taken first, as in `save_jobs`: it keeps an edit from slipping in between the read and the write.
    revision = revisions.advance(revisions.JOBS)
    jobs = list(Job.objects.filter(pk__in=job_ids, vocabulary_revision__lt=words.revision))
    changed = read_jobs(jobs, {}, words)
    Job.objects.filter(pk__in=[job.pk for job in jobs]).update(vocabulary_revision=words.revision)
    Job.objects.filter(pk__in=changed).update(revision=revision)
    search.index([job for job in jobs if job.pk in changed])


@receiver(skill_merging)
def move_to_merged_skill(source: Skill, target: Skill, **kwargs: Any) -> None:
    moving = JobSkill.objects.filter(skill=source)
    Job.objects.filter(pk__in=moving.values("job")).update(revision=revisions.advance(revisions.JOBS))
    holding_both = JobSkill.objects.filter(skill=target, job__in=moving.values("job"))
    holding_both.filter(job__in=moving.filter(tagged=True).values("job")).update(tagged=True)
    holding_both.update(mentions=F("mentions") + Subquery(moving.filter(job=OuterRef("job")).values("mentions")))
    moving.exclude(job__in=JobSkill.objects.filter(skill=target).values("job")).update(skill=target)
    search.index_by_id(JobSkill.objects.filter(skill=target).values_list("job", flat=True))
