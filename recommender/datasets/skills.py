"""Profiles and postings from the database, as the skill models take them."""

import numpy as np
from django.db.models import IntegerField
from django.db.models.functions import Cast
from scipy.sparse import csr_array

from accounts.models import User
from core.db.arrays import read_columns
from jobs.models import Job, JobSkill
from recommender.engine.arrays import Ints
from recommender.engine.skills.data import SkillData, basket_matrix
from skills.models import Skill, UserSkill
from skills.resumes.titles import is_occupation
from text.encoder import Encoder

MIN_TAGS = 3  # With fewer, the skills extracted from a posting's text count too.
MAX_POSTINGS = 200_000  # Bounds a build's memory on a site with millions of jobs.


def skill_data(
    max_profiles: int | None = None, max_postings: int = MAX_POSTINGS, encoder: Encoder | None = None
) -> SkillData:
    """Every skill, and the newest profiles and postings, closed ones included."""
    skills = list(Skill.objects.order_by("pk").values_list("pk", "name", "category", "status"))
    ids = np.array([pk for pk, *_ in skills], np.int64)
    users = User.objects.filter(personalise=True).order_by("-pk")[:max_profiles]
    newest = Job.objects.existing().order_by("-pk")[:max_postings]
    jobs = list(newest.values_list("pk", "title"))[::-1]
    postings, mentions = _postings(np.array([pk for pk, _ in jobs], np.int64), ids)
    return SkillData(
        ids=ids,
        # A name that is not approved may be one user's own words, so no build has it.
        names=[name if status == Skill.Status.ACTIVE else "" for _, name, _, status in skills],
        categories=[category for _, _, category, _ in skills],
        profiles=_profiles(np.sort(read_columns(users, "id")[0].astype(np.int64)), ids),
        postings=postings,
        titles=[title for _, title in jobs],
        mentions=mentions,
        occupations=[pk for pk, name, *_ in skills if _names_a_job(name)],
        encoder=encoder,
    )


def _names_a_job(name: str) -> bool:
    """As "Auditor" and "Actuaries" do."""
    last = name.rpartition(" ")[2]
    return is_occupation(last.removesuffix("ies") + "y" if last.endswith("ies") else last.removesuffix("s"))


def _profiles(user_ids: Ints, skill_ids: Ints) -> csr_array:
    rows = UserSkill.objects.filter(user__gte=user_ids.item(0) if len(user_ids) else 0)
    users, skills = read_columns(rows, "user_id", "skill_id")
    baskets = basket_matrix(users, skills, user_ids, skill_ids)
    return baskets[np.diff(baskets.indptr) > 0]


def _postings(job_ids: Ints, skill_ids: Ints) -> tuple[csr_array, csr_array]:
    """Their baskets, and the skills that their text names."""
    rows = JobSkill.objects.filter(job__gte=job_ids.item(0) if len(job_ids) else 0)
    rows = rows.annotate(is_tag=Cast("tagged", IntegerField()))
    jobs, skills, is_tag, mentions = read_columns(rows, "job_id", "skill_id", "is_tag", "mentions")
    _, owners = np.unique(jobs, return_inverse=True)
    kept = (is_tag > 0) | (np.bincount(owners, is_tag)[owners] < MIN_TAGS)
    baskets = basket_matrix(jobs[kept], skills[kept], job_ids, skill_ids)
    return baskets, basket_matrix(jobs[mentions > 0], skills[mentions > 0], job_ids, skill_ids)
