"""The database, a job that has been read, and the engine's arrays agree on which jobs may be listed."""

import time
from datetime import UTC, datetime, timedelta

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from core.records.batch import write
from core.work import Level, Workplace
from jobs.filters import JobFilters
from jobs.models import Job, Place
from jobs.places.locating import relocate
from jobs.records import JOBS
from jobs.rows import job_summaries
from recommender.serving.jobs import JobService
from recommender.serving.users import Requester

pytestmark = pytest.mark.django_db
NOW = datetime(2026, 6, 15, 12, tzinfo=UTC)

# They differ by case, accent, separator or a part of a word, or mean something to LIKE.
PLACES = ["York", "New York, NY", "Yorkshire", "São Paulo", "SAO PAULO", "Köln", "東京", "100%", "?"]
PLACES += ["Leeds", "Bradford; London", "England", "Near York, somewhere", "Islandwide", "東京都", "京都", "Łódź"]
COMPANIES = ["Acme", "ACME.", "Acme Ltd", "Ácme", "?", "!"]
DAYS = [NOW - timedelta(days=1, milliseconds=1), NOW - timedelta(days=1), NOW - timedelta(days=400)]
NAMES = ["Full-time", "full time", "time", "C++", "C#", "a_b", "a|b", "a%", "ab", "a\\b", "É", "c=ab"]
SALARIES = [None, 0, 0.1, 25, 2_500, 2_500.01, 30_000]
names = st.lists(st.sampled_from(NAMES), max_size=2)
jobs = st.fixed_dictionaries(
    {
        "location": st.sampled_from(["", *PLACES]),
        "latitude": st.sampled_from([None, None, None, 53.8, -90]),
        "longitude": st.sampled_from([None, -1.55, 180]),
        "company": st.sampled_from(["", *COMPANIES]),
        "workplace": st.sampled_from(["", *Workplace.values]),
        "level": st.sampled_from(["", *Level.values]),
        "posted_at": st.sampled_from(DAYS),
        "category": names,
        "employment_type": names,
        "salary_max": st.sampled_from(SALARIES),
        "salary_period": st.sampled_from(Job.Period.values),
    }
)
places = st.lists(st.sampled_from(PLACES), min_size=1, max_size=2)
values = {"location": places, "category": names, "employment_type": names, "salary_min": st.sampled_from(SALARIES)}
values |= {
    "company": st.lists(st.sampled_from(COMPANIES), max_size=2),
    "workplace": st.lists(st.sampled_from(Workplace.values), max_size=2),
    "level": st.lists(st.sampled_from(Level.values), max_size=2),
    "posted_after": st.sampled_from(DAYS),
}
near = {
    "near": st.lists(st.sampled_from([*PLACES, "53.8,-1.55", "-90,0"]), min_size=1, max_size=2),
    "radius_km": st.sampled_from([None, 0, 14, 400, 20_000]),
}
singly = [st.fixed_dictionaries({name: value}) for name, value in values.items()]
filters = st.one_of(*singly, st.fixed_dictionaries({}, optional=values | near))


def store(records):
    write(JOBS, [{"id": f"j{n}", "title": f"Job {n}", **job} for n, job in enumerate(records)])


def offered(**options):
    """By the engine alone, before the database's check."""
    return {item.job for item in JobService(Requester(), "ranker", **options).recommend(100)}


@settings(max_examples=25)
@given(
    st.lists(jobs, min_size=8, max_size=16),
    st.lists(filters, min_size=10, max_size=10),
    st.lists(st.fixed_dictionaries(near), min_size=4, max_size=4),
)
def test_filters_pass_the_same_jobs_in_the_database_and_in_the_engine(records, searches, distances):
    with transaction.atomic():
        store(records)
        Place.objects.filter(name="Islandwide").update(everywhere=True, is_corrected=True)
        relocate(Place.objects.filter(everywhere=True).values_list("pk", flat=True))
        for search in map(JobFilters.of, searches + distances):
            assert offered(filters=search) == set(Job.objects.filter(search.condition()).ids())
        transaction.set_rollback(True)


@pytest.mark.parametrize(
    ("posted", "expires", "status", "is_open", "is_scheduled"),
    [
        (-60, None, "open", True, False),
        (-60, 1, "open", True, False),
        (-60, 0, "open", False, False),
        (-60, None, "closed", False, False),
        (2, None, "open", True, False),
        (3, None, "open", False, True),
        (3, None, "closed", False, False),
        (60, -1, "open", False, False),
    ],
)
def test_every_reader_agrees_on_whether_a_job_is_open(monkeypatch, posted, expires, status, is_open, is_scheduled):
    monkeypatch.setattr(timezone, "now", lambda: NOW)
    monkeypatch.setattr(time, "time", NOW.timestamp)
    expires_at = None if expires is None else NOW + timedelta(seconds=expires)
    store([{"posted_at": NOW + timedelta(seconds=posted), "expires_at": expires_at, "status": status}])
    job = Job.objects.get()

    assert job.is_open == job_summaries([job.pk])[job.pk].is_open == is_open
    assert Job.objects.open().exists() == bool(offered()) == is_open
    assert Job.objects.scheduled().exists() == job.is_scheduled == is_scheduled
