"""How common each skill is, on profiles and in jobs."""

import math
import time
from collections import Counter

from django.db import models
from django.db.models import Count, IntegerField, Max, OuterRef, Subquery

from core.db import sql
from skills.models import Skill

SAMPLE = 100_000  # The latest rows of each table that are counted, so that the cost does not grow with the site.
GROWTH = 1.1  # Counts are taken again when a table has grown by this factor,
LIFETIME = 3600  # or after this many seconds.

_USES = ("holdings", "job_skills")


def _table(use: str) -> type[models.Model]:
    # By the name of the relation, since the app that holds jobs is above this one.
    return next(link.related_model for link in Skill._meta.related_objects if link.name == use)


class _RowCount(Subquery):
    template = "(SELECT COUNT(*) FROM (%(subquery)s) AS counted)"


def count_of(use: str, most: int | None) -> Subquery:
    """An annotation for skills: the number of their `holdings` or `job_skills`, counted up to `most`."""
    rows = _table(use)._default_manager.filter(skill=OuterRef("pk")).values("skill")
    return _RowCount(rows[:most], output_field=IntegerField())


def recent_counts() -> Counter[int]:
    """How many of the latest profiles and jobs have each skill."""
    counts: Counter[int] = Counter()
    for use in _USES:
        rows = _table(use)._default_manager
        latest = rows.aggregate(latest=Max("pk"))["latest"] or 0
        counts.update(dict(rows.filter(pk__gt=latest - SAMPLE).values_list("skill").annotate(Count("pk"))))
    return counts


def stamp() -> tuple[int, ...]:
    """Stays the same for as long as `recent_counts` may be kept."""
    sizes = sql.rows("SELECT " + ", ".join(f"(SELECT MAX(id) FROM {_table(use)._meta.db_table})" for use in _USES))[0]
    return int(time.time() // LIFETIME), *(int(math.log((size or 0) + 1, GROWTH)) for size in sizes)
