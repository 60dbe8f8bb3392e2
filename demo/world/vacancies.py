"""Which jobs there are and when each was open. `adverts` puts them into words."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.sparse import csr_array

from demo.world.calendar import DAY, HISTORY, HOUR
from demo.world.market import JobAttributes, Market
from demo.world.sampling import draw_within, zipf_weights
from demo.world.vocabulary import JOB_MIX, Vocabulary
from recommender.engine.arrays import Floats, Ints, Mask

ENDED = 0.4  # closed and expired jobs for each open one
REPOSTED = 0.04  # of the open jobs
NEVER_EXPIRING = 0.4  # of the open jobs, so that a demo that is left for months still has some
JOBS_PER_COMPANY = 8


class Vacancies(NamedTuple):
    """One row for each job, oldest first. Row `n` has the id `job_id(n)`."""

    attributes: JobAttributes
    companies: Ints  # numbered within the field
    skills: csr_array  # (jobs, skills): all that it asks for, in its tags or its description
    adverts: Ints  # equal for a job and its repost
    popularity: Floats  # how much more often than others it is opened
    posted_at: Floats
    ends_at: Floats  # when it closed, expired or will expire; infinity for never
    closed: Mask  # by the employer, as against by its expiry date


def job_id(row: int) -> str:
    return f"job-{row + 1}"


def generate_vacancies(rng: Generator, market: Market, vocabulary: Vocabulary, open_jobs: int, now: float) -> Vacancies:
    posted_at, ends_at = _lifetimes(rng, open_jobs, now)
    count = len(posted_at)
    adverts = _adverts(rng, ends_at > now)
    attributes = market.draw(rng, count)
    sizes = np.bincount(attributes.fields, minlength=len(market.fields)) // JOBS_PER_COMPANY + 2
    return Vacancies(
        attributes=JobAttributes(*(column[adverts] for column in attributes)),
        companies=draw_within(rng, [zipf_weights(size) for size in sizes], attributes.fields)[adverts],
        skills=vocabulary.draw(rng, attributes.roles, JOB_MIX)[adverts],
        adverts=adverts,
        popularity=rng.lognormal(sigma=0.9, size=count)[adverts],
        posted_at=posted_at,
        ends_at=ends_at,
        closed=(ends_at <= now) & (rng.random(count) < 0.5),
    )


def _lifetimes(rng: Generator, open_jobs: int, now: float) -> tuple[Floats, Floats]:
    """When each job was posted and when it ends, in order of posting."""
    ages = rng.triangular(HOUR, HOUR, HISTORY + 14 * DAY, open_jobs)
    ages[0] = HISTORY + 14 * DAY  # every visit finds at least this job open
    expiries = np.where(rng.random(open_jobs) < NEVER_EXPIRING, np.inf, now + rng.uniform(7, 60, open_jobs) * DAY)
    ended = round(open_jobs * ENDED)
    ended_at = now - rng.uniform(HOUR, HISTORY - 7 * DAY, ended)
    posted_at = np.concatenate([now - ages, ended_at - rng.uniform(10, 30, ended) * DAY]).round()
    order = np.argsort(posted_at, kind="stable")
    return posted_at[order], np.concatenate([expiries, ended_at]).round()[order]


def _adverts(rng: Generator, is_open: Mask) -> Ints:
    """The row whose advert each job carries: its own or, for a repost, an earlier job's."""
    adverts = np.arange(len(is_open))
    repost = is_open & (rng.random(len(is_open)) < REPOSTED)
    repost[0] = False
    originals = adverts[~repost]
    adverts[repost] = originals[rng.integers(np.searchsorted(originals, adverts[repost]))]
    return adverts
