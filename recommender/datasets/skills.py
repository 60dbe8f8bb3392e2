"""Profiles and postings from the database, as the skill models take them."""

import numpy as np
from scipy.sparse import csr_array

from accounts.models import User
from core.db.arrays import read_numbers
from jobs.models import Job
from recommender.engine.arrays import Ints
from recommender.engine.skills.data import SkillData, basket_matrix
from skills.models import Skill

MIN_TAGS = 3  # With fewer, the skills extracted from a posting's text count too.
MAX_POSTINGS = 200_000  # Bounds a build's memory on a site with millions of closed jobs.


def skill_data(max_profiles: int | None = None, max_postings: int = MAX_POSTINGS) -> SkillData:
    """Every skill, and the newest profiles and postings. Closed jobs still say which skills go together."""
    skills = list(Skill.objects.order_by("pk").values_list("pk", "name", "category", "status"))
    ids = np.array([pk for pk, *_ in skills], np.int64)
    users = User.objects.filter(personalise=True).order_by("-pk").values_list("pk", flat=True)[:max_profiles]
    jobs = list(Job.objects.existing().order_by("-pk").values_list("pk", "title")[:max_postings])[::-1]
    return SkillData(
        ids=ids,
        # A name that is not approved may be one person's own words, so it stays out of the build's files.
        names=[name if status == Skill.Status.ACTIVE else "" for _, name, _, status in skills],
        categories=[category for _, _, category, _ in skills],
        profiles=_profiles(np.fromiter(users.iterator(), np.int64)[::-1].copy(), ids),
        postings=_postings(np.array([pk for pk, _ in jobs], np.int64), ids),
        titles=[title for _, title in jobs],
    )


def _profiles(user_ids: Ints, skill_ids: Ints) -> csr_array:
    users, skills = _columns("skills_userskill", user_ids, "user_id", "skill_id")
    baskets = basket_matrix(users, skills, user_ids, skill_ids)
    return baskets[np.diff(baskets.indptr) > 0]


def _postings(job_ids: Ints, skill_ids: Ints) -> csr_array:
    jobs, skills, tagged = _columns("jobs_jobskill", job_ids, "job_id", "skill_id", "CAST(tagged AS integer)")
    _, places = np.unique(jobs, return_inverse=True)
    kept = (tagged > 0) | (np.bincount(places, tagged)[places] < MIN_TAGS)
    return basket_matrix(jobs[kept], skills[kept], job_ids, skill_ids)


def _columns(table: str, owners: Ints, *columns: str) -> Ints:
    """(columns, rows) of those owners and any later ones. The first column holds the owner."""
    if not len(owners):
        return np.empty((len(columns), 0), np.int64)
    return read_numbers(columns, f"{table} WHERE {columns[0]} >= %s", [owners.item(0)]).astype(np.int64)
