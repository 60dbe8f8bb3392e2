"""Every open job that passes some filters, reposts too, in pages straight from the database."""

from datetime import UTC, datetime
from typing import Any

from django.db.models import F, FloatField, Q, Value
from django.db.models.functions import Coalesce, Least

from jobs.filters import JobFilters, squared_distance
from jobs.models import Job, JobQuerySet
from recommender.engine.jobs.search.searcher import NO_DISTANCE, Sort
from recommender.engine.search.paging import Hit


def open_jobs(filters: JobFilters) -> JobQuerySet:
    return Job.objects.open().filter(filters.condition())


def listed(filters: JobFilters, sort: Sort, after: Hit | None, start: int, stop: int) -> list[Hit]:
    """By keyset pagination."""
    jobs = open_jobs(filters).annotate(key=_key(filters, sort))
    if after:
        bound = datetime.fromtimestamp(after.key, UTC) if sort == "date" else after.key
        jobs = jobs.filter(Q(key__lt=bound) | Q(pk__lt=after.id), key__lte=bound)
    rows = jobs.order_by("-key", "-pk").values_list("key", "pk")[start:stop]
    return [Hit(True, key.timestamp() if sort == "date" else key, pk) for key, pk in rows]


def _key(filters: JobFilters, sort: Sort) -> Any:
    if sort == "distance" and filters.near:
        farthest = Value(NO_DISTANCE, FloatField())
        return -Coalesce(Least(*map(squared_distance, filters.near.points), farthest), farthest)
    return F("yearly_salary" if sort == "salary" else "posted_at")
