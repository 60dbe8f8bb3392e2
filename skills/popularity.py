"""How common each skill is, on profiles and in jobs."""

import math
import time
from collections import Counter

from django.db import models
from django.db.models import Count, IntegerField, Max, OuterRef, Subquery

from core.db import sql
from skills.models import Skill

SAMPLE = 100_000  # The latest rows of each table that are counted, to bound the cost.
GROWTH = 1.1  # Counts are taken again when a table has grown by this factor,
LIFETIME = 3600  # or after this many seconds.

_RELATIONS = ("user_skills", "job_skills")


def _model(relation: str) -> type[models.Model]:
    # By the name of the relation, since the app that holds jobs is above this one.
    return next(link.related_model for link in Skill._meta.related_objects if link.name == relation)


class _RowCount(Subquery):
    template = "(SELECT COUNT(*) FROM (%(subquery)s) AS counted)"


def count_of(relation: str, limit: int | None) -> Subquery:
    """An annotation for skills: the number of their `user_skills` or `job_skills`, counted up to `limit`."""
    rows = _model(relation)._default_manager.filter(skill=OuterRef("pk")).values("skill")
    return _RowCount(rows[:limit], output_field=IntegerField())


def recent_counts() -> Counter[int]:
    """How many of the latest profiles and jobs have each skill."""
    counts: Counter[int] = Counter()
    for relation in _RELATIONS:
        rows = _model(relation)._default_manager
        latest = rows.aggregate(latest=Max("pk"))["latest"] or 0
        counts.update(dict(rows.filter(pk__gt=latest - SAMPLE).values_list("skill").annotate(Count("pk"))))
    return counts


def cache_key() -> tuple[int, ...]:
    """Stays the same for as long as `recent_counts` may be kept."""
    tables = (_model(relation)._meta.db_table for relation in _RELATIONS)
    [sizes] = sql.rows("SELECT " + ", ".join(f"(SELECT MAX(id) FROM {t})" for t in tables))
    magnitudes = (int(math.log((size or 0) + 1, GROWTH)) for size in sizes)
    return int(time.time() // LIFETIME), *magnitudes
