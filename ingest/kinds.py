"""The kinds of record that files can hold, and the names that other systems give their fields."""

from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field
from typing import Any

from django.conf import settings

from core.records.batch import BATCH_SIZE, Record, RecordKind
from core.records.feeds import Feed
from jobs.events import EVENTS
from jobs.feed import JOB_FEED
from jobs.models import Job
from jobs.records import JOBS, admit_tags, job_records
from projects.feed import PROJECT_FEED
from projects.models import Project
from projects.records import PROJECTS, project_summary
from skills.profiles import PROFILES, READMITTED_PROFILES
from skills.records import SKILLS
from text.normalise import fold


@dataclass(frozen=True)
class Kind:
    records: RecordKind
    feature: str
    recommenders: tuple[str, ...]  # those that learn from it
    # Records with equal keys are one record. None where the database tells repeats apart.
    key: Callable[[Record], str] | None
    # Fields by another name that is as good as their own.
    stand_ins: Mapping[str, str] = field(default_factory=dict)
    # Fields by the name that a known publisher uses. Such a column yields to one with the field's own name.
    foreign: Mapping[str, str] = field(default_factory=dict)
    # By field: turns a publisher's way of writing a value into Kindred's.
    translations: Mapping[str, Callable[[Any], Any]] = field(default_factory=dict)
    feed: Feed | None = None
    # Takes the place of `records` under --readmit.
    readmitting: RecordKind | None = None
    # The stored record with an id, by which to judge a file that may be cut short.
    stored: Callable[[str], Record | None] | None = None
    user_field: str = ""  # the one that holds a user's id
    # Adjusts a record, given the keys of all the records in its load.
    among: Callable[[Record, Container[str]], Record] | None = None
    # Sees every record, a batch at a time, before the first is saved.
    prepare: Callable[[list[Record]], object] | None = None
    # What the summary should say of the site once the records are stored.
    notes: Callable[[], list[str]] = list
    # Records in a transaction. Fewer where each is slow to save, since on SQLite the site's writes wait for it.
    batch_size: int = BATCH_SIZE
    # Records that differ in this field may be stored side by side, in any order.
    independent_by: str = ""

    @property
    def name(self) -> str:
        return self.records.name


def _id(record: Record) -> str:
    return str(record["id"])


def _stored_job(ref: str) -> Record | None:
    job = Job.objects.existing().filter(ref=ref).first()
    return job_records([job])[0] if job else None


def _scheduled_jobs() -> list[str]:
    """A wrong year, or a local time without its offset, would otherwise hide jobs without a word."""
    count = Job.objects.scheduled().count()
    return [f"Not listed yet, since posted_at is in the future: {count:,} of the site's jobs."] if count else []


def _stored_project(ref: str) -> Record | None:
    project = Project.objects.filter(ref=ref).first()
    return project_summary(project) if project else None


def _without_others_names(skill: Record, names: Container[str]) -> Record:
    """Or a skill that an earlier batch lists as an alias, as happens in ESCO, would be swallowed by that skill."""
    if "aliases" not in skill:
        return skill
    return skill | {"aliases": [alias for alias in skill["aliases"] if fold(alias) not in names]}


def _first_category(value: Any) -> Any:
    """ESCO lists every broader concept of a skill."""
    return value.partition(" | ")[0] if isinstance(value, str) else value


def _access(value: Any) -> Any:
    return "limited" if isinstance(value, str) and fold(value) == "limited access" else value


_ESCO = {"preferredLabel": "name", "altLabels": "aliases", "broaderConceptPT": "category"}
_ONET = {"Example": "name", "Commodity Title": "category", "Workplace Example": "name", "Element Name": "category"}
_CIRCUITVERSE = {
    "view": "views",
    "stars_count": "stars",
    "project_access_type": "access",
    "forked_project_id": "forked_from",
    "tag_names": "tags",
}

KINDS = {
    kind.name: kind
    for kind in (
        Kind(
            SKILLS,
            "jobs",
            ("skills", "jobs"),
            key=lambda record: fold(record["name"]),
            foreign=_ESCO | _ONET,
            among=_without_others_names,
            translations={"category": _first_category},
        ),
        Kind(
            PROFILES,
            "jobs",
            ("skills", "jobs"),
            key=_id,
            stand_ins={"user_id": "id"},
            readmitting=READMITTED_PROFILES,
            user_field="id",
        ),
        Kind(
            JOBS,
            "jobs",
            ("skills", "jobs"),
            key=_id,
            stand_ins={"job_id": "id"},
            feed=JOB_FEED,
            stored=_stored_job,
            # All jobs are then read with one vocabulary, and the first are not stale by the time the last are in.
            prepare=admit_tags,
            notes=_scheduled_jobs,
            batch_size=250,
        ),
        Kind(
            EVENTS,
            "jobs",
            ("jobs",),
            key=None,
            stand_ins={"user_id": "user", "job_id": "job"},
            independent_by="user",
            user_field="user",
        ),
        Kind(
            PROJECTS,
            "projects",
            ("projects",),
            key=_id,
            stand_ins={"project_id": "id", "author_id": "author"},
            foreign=_CIRCUITVERSE,
            translations={"access": _access},
            feed=PROJECT_FEED,
            stored=_stored_project,
            user_field="author",
            batch_size=250,
        ),
    )
}


def switched_on() -> dict[str, Kind]:
    return {name: kind for name, kind in KINDS.items() if kind.feature in settings.KINDRED_FEATURES}
