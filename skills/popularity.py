"""How common each skill is, on profiles and in jobs."""

import math
import time
from collections import Counter
from typing import Any

from django.db.models import Count, Exists, IntegerField, Max, Model, OuterRef, QuerySet, Subquery

from core.db import sql
from skills.models import Skill

SAMPLE = 100_000  # The latest rows of each table that are counted, to bound the cost.
GROWTH = 1.1  # Counts are taken again when a table has grown by this factor,
LIFETIME = 3600  # or after this many seconds.


def _tables() -> list[type[Model]]:
    """Users' skills and jobs' skills, by their relations: the jobs app is above this one."""
    related = {link.name: link.related_model for link in Skill._meta.related_objects}
    return [related["user_skills"], related["job_skills"]]


class _RowCount(Subquery):
    template = "(SELECT COUNT(*) FROM (%(subquery)s) AS counted)"
    output_field = IntegerField()


def with_counts(skills: QuerySet[Skill], limit: int | None = None) -> QuerySet[Any]:
    """Annotates the number of `people` and of `jobs` that have each, up to `limit`."""
    rows = (table._default_manager.filter(skill=OuterRef("pk")) for table in _tables())
    people, jobs = (_RowCount(own.values("skill")[:limit]) for own in rows)
    return skills.annotate(people=people, jobs=jobs)


def tagged(skills: QuerySet[Skill]) -> QuerySet[Skill]:
    """Those that an employer has tagged a job with."""
    _, job_skills = _tables()
    return skills.filter(Exists(job_skills._default_manager.filter(skill=OuterRef("pk"), tagged=True)))


def recent_counts() -> Counter[int]:
    """How many of the latest profiles and jobs have each skill."""
    counts: Counter[int] = Counter()
    for rows in (table._default_manager for table in _tables()):
        latest = rows.aggregate(latest=Max("pk"))["latest"] or 0
        recent = rows.filter(pk__gt=latest - SAMPLE)
        counts.update(dict(recent.values_list("skill").annotate(Count("pk"))))
    return counts


def cache_key() -> tuple[int, ...]:
    """Stays the same while `recent_counts` may be kept. In SQL: every keystroke asks."""
    latest = (f"(SELECT MAX(id) FROM {table._meta.db_table})" for table in _tables())
    [sizes] = sql.rows(f"SELECT {', '.join(latest)}")
    magnitudes = (int(math.log((size or 0) + 1, GROWTH)) for size in sizes)
    return int(time.time() // LIFETIME), *magnitudes
