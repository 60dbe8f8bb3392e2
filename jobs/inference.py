"""What Kindred works out about a job where its record is silent: level, workplace and coordinates."""

from collections.abc import Sequence

from core.records.batch import Record
from core.records.markup import plain_text
from jobs import levels, workplaces
from jobs.models import Job
from jobs.places import locating
from jobs.places.geometry import coordinates_of, stated_point

# Raise it when a rule changes: `jobs.records.refresh_derived` then reads stored jobs again.
VERSION = 1
COLUMNS = "level_key", "level_basis", "workplace_key", "inference_version", *locating.JOB_COLUMNS


def infer(jobs: Sequence[Job]) -> None:
    """Sets their `COLUMNS`. Call it under the lock of the jobs' revision."""
    locating.locate(jobs)
    for job in jobs:
        text = plain_text(job.description)
        job.level_key, job.level_basis = _level(job, text)
        job.workplace_key = job.workplace or _workplace(job, text)
        job.inference_version = VERSION


def as_record(job: Job) -> Record:
    """What was inferred. A value that the job's record states is null here."""
    is_stated = stated_point(job.latitude, job.longitude)
    latitude, longitude = coordinates_of(job.point) if job.point and not is_stated else (None, None)
    return {
        "workplace": None if job.workplace else job.workplace_key or None,
        "level": None if job.level else job.level_key or None,
        "country": None if job.country else locating.country_in(job.area_key) or None,
        "latitude": latitude,
        "longitude": longitude,
    }


def _level(job: Job, text: str) -> tuple[str, str]:
    if job.level:
        return job.level, Job.Basis.STATED
    if level := levels.level_of_title(job.title):
        return level, Job.Basis.TITLE
    if levels.is_traineeship(job.employment_types):
        return levels.ENTRY, Job.Basis.TITLE
    if level := levels.level_of_experience(text):
        return level, Job.Basis.EXPERIENCE
    if job.level_basis == Job.Basis.PAY and job.yearly_salary:
        return job.level_key, Job.Basis.PAY  # until the next build compares it again
    return levels.usual_level(job.title), Job.Basis.USUAL


def _workplace(job: Job, text: str) -> str:
    labelled = workplaces.workplace_of_labels([job.title, job.location, *job.employment_types])
    if labelled in (workplaces.HYBRID, workplaces.ONSITE):
        return labelled
    described = workplaces.workplace_of_text(text)
    # Boards list a job as remote that its own text then says is not.
    return described or labelled or workplaces.ONSITE
