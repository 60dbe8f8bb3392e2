"""A job's skills: those that the employer tagged, and those extracted from its text."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from django.db.models import F, OuterRef, Subquery
from django.dispatch import receiver

from core import revisions
from core.db import bulk, sql
from jobs.models import Job, JobSkill
from skills import vocabulary
from skills.extraction.postings import posting_text
from skills.models import Skill, skill_merging
from skills.resumes.titles import titles_in
from skills.trades import with_trades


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


def skill_names_by_job(job_ids: Collection[int]) -> dict[int, list[list[str]]]:
    """Each job's tags in the employer's order, and its extracted skills."""
    source = "jobs_jobskill js JOIN skills_skill s ON s.id = skill_id WHERE job_id = j.id AND {} ORDER BY js.id"
    lists = (sql.spaced("name", source.format(kind), "\n") for kind in ("tagged", "mentions > 0"))
    query = f"SELECT id, {', '.join(lists)} FROM jobs_job j WHERE id IN ({{}})"
    return {pk: [text.split("\n") if text else [] for text in texts] for pk, *texts in sql.rows_in(query, job_ids)}


def tags_among(skills: Sequence[SkillRow]) -> list[int]:
    return [row.skill_id for row in skills if row.tagged]


def count_mentions(job: Job, vocab: vocabulary.Vocabulary) -> dict[int, int]:
    """By the rules alone, which is quick enough for a load. `jobs.reextraction` refines it."""
    counts = vocab.extractor.count(posting_text(job.title, job.description))
    return with_trades(counts, titles_in(job.title), vocab)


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
