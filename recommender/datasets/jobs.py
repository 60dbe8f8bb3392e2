"""Jobs and events as the engine takes them, for a build and for a request alike."""

from collections.abc import Collection, Sequence
from datetime import datetime

import numpy as np
from django.utils import timezone
from scipy.sparse import csr_array

from core.db import sql
from core.records.markup import plain_text
from jobs.filters import JobFilters
from jobs.models import posted_by
from jobs.rows import job_rows, job_skill_rows
from recommender.engine.arrays import Ints
from recommender.engine.jobs.data import EventKind, Filters, JobTable

KIND_CODES = {kind.name.lower(): kind.value for kind in EventKind}
# What an advert is about is said early; the rest would only take memory.
DESCRIPTION_READ = 10_000
_BLOCK = 5_000
_NEVER = 2e11


def engine_filters(filters: JobFilters) -> Filters:
    return Filters(*filters)


def preferences_of(locations: Sequence[str], employment_types: Sequence[str]) -> Filters:
    return engine_filters(JobFilters.of(location=locations, employment_type=employment_types))


def job_table(job_ids: Collection[int], now: datetime | None = None) -> JobTable:
    """The models know only the past and present, so a job that is scheduled is given as having closed by `now`."""
    now = now or timezone.now()
    rows, links = [], [np.empty((0, 4), np.int64)]
    for block in sql.chunks(sorted(job_ids), _BLOCK):
        rows += [(*row[:-1], plain_text(row[-1])[:DESCRIPTION_READ]) for row in job_rows(block)]
        links.append(job_skill_rows(block))
    ids, titles, companies, places, kinds, salaries, adverts, posted_at, ends_at, descriptions = (
        [row[column] for row in rows] for column in range(10)
    )
    job_column, ends, all_links = np.array(ids, np.int64), np.array(ends_at, float), np.concatenate(links)
    posted = np.array(posted_at, float)
    # SQLite gives times to the nearest millisecond.
    is_scheduled = posted > posted_by(now).timestamp() + 0.001
    ends[is_scheduled] = np.minimum(ends[is_scheduled], now.timestamp())
    return JobTable(
        ids=job_column,
        titles=titles,
        companies=companies,
        descriptions=descriptions,
        places=places,
        kinds=kinds,
        salaries=np.array(salaries, float),
        adverts=np.array(adverts, np.int64),
        posted_at=np.minimum(posted, now.timestamp()),
        closes_at=np.where(ends > _NEVER, np.inf, ends),
        tags=_by_job(job_column, all_links, all_links[:, 2]),
        mentions=_by_job(job_column, all_links, all_links[:, 3]),
    )


def _by_job(ids: Ints, links: Ints, values: Ints) -> csr_array:
    kept = values > 0
    cells = np.searchsorted(ids, links[kept, 0]).astype(np.int32), links[kept, 1].astype(np.int32)
    return csr_array((values[kept].astype(np.float32), cells), shape=(len(ids), int(links[:, 1].max(initial=0)) + 1))
