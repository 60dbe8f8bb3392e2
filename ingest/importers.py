"""How each kind of record is loaded, and what other systems call its fields."""

from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any

from django.conf import settings

from core.records.batch import BATCH_SIZE, Feed, Record, RecordKind
from ingest.job_notes import job_notes
from ingest.parsers import jobs as job_values
from ingest.parsers.pay import check_wanted_pay
from jobs.events import EVENTS
from jobs.feed import JobFeed
from jobs.records import JOBS, admit_tags
from projects.feed import PROJECT_FEED
from projects.models import Project
from projects.records import PROJECTS, project_summary
from skills.profiles import PROFILES, READMITTED_PROFILES
from skills.records import SKILLS
from text.normalise import fold


@dataclass(frozen=True)
class Importer:
    kind: RecordKind
    feature: str = "jobs"
    recommenders: tuple[str, ...] = ("skills", "jobs")  # those that learn from it
    # Records with equal keys are one record. None where the database finds repeats.
    key: Callable[[Record], str] | None = itemgetter("id")
    # Fields by another name that is as good as their own.
    aliases: Mapping[str, str] = field(default_factory=dict)
    # Fields by a publisher's name. Such a column yields to one with the field's own.
    publisher_names: Mapping[str, str] = field(default_factory=dict)
    # By field: turns a publisher's way of writing a value into Kindred's.
    converters: Mapping[str, Callable[[Any], Any]] = field(default_factory=dict)
    # The fields whose text may have been escaped for a web page.
    escaped: tuple[str, ...] = ()
    # These change a record in place. The second is told whether the file is in a publisher's format.
    before_parsing: Callable[[Record], None] | None = None
    after_parsing: Callable[[Record, bool], None] | None = None
    title_field: str = ""  # names a record in an error. Never one that names a person.
    feed: Feed | None = None
    readmit_kind: RecordKind | None = None  # replaces `kind` under --readmit
    # The stored record with an id, by which to judge a file that may be cut short.
    get_stored: Callable[[str], Record | None] = lambda ref: None
    user_field: str = ""  # the one that holds a user's id
    # Adjusts a record, given the keys of all the records in its load.
    adjust: Callable[[Record, Container[str]], Record] | None = None
    # Sees every record, a batch at a time, before the first is saved.
    prepare: Callable[[list[Record]], object] | None = None
    # What the summary should say of the site once the records are stored.
    notes: Callable[[], list[str]] = list
    # Records in a transaction. Fewer where each is slow, since SQLite's writers wait.
    batch_size: int = BATCH_SIZE
    # Records that differ in this field may be stored in parallel.
    partition_by: str = ""


def _stored_project(ref: str) -> Record | None:
    project = Project.objects.filter(ref=ref).first()
    return project_summary(project) if project else None


def _without_others_names(skill: Record, names: Container[str]) -> Record:
    """ESCO lists some skills as others' aliases, which would swallow them."""
    if "aliases" not in skill:
        return skill
    aliases = [alias for alias in skill["aliases"] if fold(alias) not in names]
    return skill | {"aliases": aliases}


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

IMPORTERS = {
    "skills": Importer(
        SKILLS,
        key=lambda record: fold(record["name"]),
        publisher_names=_ESCO | _ONET,
        escaped=("name", "aliases", "category"),
        title_field="name",
        adjust=_without_others_names,
        converters={"category": _first_category},
    ),
    "profiles": Importer(
        PROFILES,
        aliases={"user_id": "id"},
        escaped=("skills", "location", "titles", "hidden_companies"),
        before_parsing=check_wanted_pay,
        readmit_kind=READMITTED_PROFILES,
        user_field="id",
    ),
    "jobs": Importer(
        JOBS,
        aliases={"job_id": "id"},
        escaped=("title", "company", "location", "skills", "category", "employment_type", "salary"),
        before_parsing=job_values.before_parsing,
        after_parsing=job_values.after_parsing,
        title_field="title",
        feed=JobFeed().feed,  # a load has its own, for its source
        prepare=admit_tags,  # so that every job is read with one vocabulary
        notes=job_notes,
        batch_size=250,
    ),
    "events": Importer(
        EVENTS,
        recommenders=("jobs",),
        key=None,
        aliases={"user_id": "user", "job_id": "job"},
        partition_by="user",
        user_field="user",
    ),
    "projects": Importer(
        PROJECTS,
        feature="projects",
        recommenders=("projects",),
        aliases={"project_id": "id", "author_id": "author"},
        publisher_names=_CIRCUITVERSE,
        converters={"access": _access},
        escaped=("name", "tags"),
        title_field="name",
        feed=PROJECT_FEED,
        get_stored=_stored_project,
        user_field="author",
        batch_size=250,
    ),
}


def enabled_kinds() -> list[str]:
    features = settings.KINDRED_FEATURES
    return [name for name in IMPORTERS if IMPORTERS[name].feature in features]
