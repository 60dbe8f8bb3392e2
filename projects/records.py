"""Projects as records: their rules, and the one function that saves them."""

import hashlib
import zlib
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import orjson
from django.db import transaction

from accounts.erasure import erased_among
from accounts.locks import Lock, UserErased, lock_ids
from core import revisions
from core.db import sql
from core.records import fields
from core.records.batch import BATCH_SIZE, FieldSpec, Record, RecordKind, SaveCounts, merged_by_id
from projects import copies
from projects.circuit_features import circuit_features
from projects.circuits import BadCircuit, read_circuit
from projects.models import MAX_NAME, Deletion, Project, ProjectQuerySet, StoredCircuit
from projects.schematic import thumbnail

MAX_DESCRIPTION = 100_000
MAX_TAGS = 50
_COLUMNS = [field.name for field in Project._meta.fields if field.name not in ("id", "ref", "popularity")]


def checked_circuit(value: Any) -> dict[str, Any]:
    """A `StoredCircuit`'s fields. They are derived here, before any lock is taken."""
    try:
        circuit = read_circuit(value)
    except BadCircuit as cause:
        raise fields.Invalid(str(cause)) from None
    return circuit_features(circuit) | {
        "digest": hashlib.blake2b(circuit.source, digest_size=16).hexdigest(),
        "thumbnail": thumbnail(circuit.sheets[0]) if circuit.sheets else "",
        "packed": zlib.compress(circuit.source),
    }


def save_projects(records: Sequence[Record], *, create: bool = True) -> SaveCounts:
    """Beside a record's fields this takes `owner_id` and `feed`, which no rule lets in from outside."""
    merged = merged_by_id(records)
    owners = {record["owner_id"] for record in merged.values() if record.get("owner_id")}
    if lock_ids(owners, Lock.ADD) != owners:
        raise UserErased
    erased = _drop_erased_authors(merged)
    if not _changes(merged, Project.objects.all(), create):
        return SaveCounts(unchanged=len(merged), erased_authors=erased)
    # The counter's lock puts writers in line, and the rows' locks hold back visits, which do not take it.
    revision = revisions.advance(revisions.PROJECTS)
    # An author may have no user's row to lock, so an erasure takes the counter's lock too.
    erased += _drop_erased_authors(merged)
    projects = _changes(merged, Project.objects.select_for_update(), create)
    created = sum(project.pk is None for project in projects)
    _store(projects, merged, revision)
    updated, unchanged = len(projects) - created, len(merged) - len(projects)
    return SaveCounts(created=created, updated=updated, unchanged=unchanged, erased_authors=erased)


def _drop_erased_authors(records: dict[str, Record]) -> int:
    """Says how many of the records named one."""
    erased = erased_among({record["author"] for record in records.values() if record.get("author")})
    theirs = [record for record in records.values() if record.get("author") in erased]
    for record in theirs:
        record["author"] = ""
    return len(theirs)


def _changes(records: dict[str, Record], among: ProjectQuerySet, create: bool) -> list[Project]:
    """The projects that these records change, as they will be."""
    stored = among.in_bulk(records, field_name="ref")
    circuits = StoredCircuit.objects.filter(project__ref__in=records)
    digests = dict(circuits.values_list("project__ref", "digest"))
    changed = []
    for ref, record in records.items():
        if ref not in stored and not (create and "access" in record):
            continue  # an edit of a project that was deleted after the edit was checked
        project = stored.get(ref) or Project(ref=ref)
        values = {name: value for name, value in record.items() if name not in ("id", "circuit")}
        if "access" in values and project.feed == Project.Feed.WITHDRAWN:
            values["feed"] = Project.Feed.LISTED
        redrawn = "circuit" in record and (record["circuit"] or {}).get("digest") != digests.get(ref)
        edited = any(getattr(project, name) != value for name, value in values.items())
        if project.pk is None or redrawn or edited:
            vars(project).update(values)
            changed.append(project)
    return changed


def _store(projects: list[Project], records: dict[str, Record], revision: int) -> None:
    stored_ids = [project.pk for project in projects if project.pk]
    stored = StoredCircuit.objects.only("fingerprint").in_bulk(stored_ids)
    designs = {project.design for project in projects}
    replaced, added = [], []
    for project in projects:
        record, circuit = records[project.ref], stored.get(project.pk)
        if "circuit" in record:
            replaced += [circuit.pk] if circuit else []
            circuit = record["circuit"] and StoredCircuit(project=project, **record["circuit"])
            added += [circuit] if circuit else []
        project.design, project.revision = copies.design_of(project, circuit), revision
        designs.add(project.design)
    Project.objects.bulk_create(projects, update_conflicts=True, update_fields=_COLUMNS, unique_fields=["ref"])
    StoredCircuit.objects.filter(pk__in=replaced).delete()
    StoredCircuit.objects.bulk_create(added)
    copies.relist(designs, revision)


@transaction.atomic
def delete_projects(projects: ProjectQuerySet) -> None:
    revision = revisions.advance(revisions.PROJECTS)
    # The rows' locks keep a star from arriving between the deletion of the stars and of their project.
    locked = projects.select_for_update().values_list("pk", "design")
    for chunk in sql.chunks(locked, BATCH_SIZE):
        ids, designs = zip(*chunk, strict=True)
        Project.objects.filter(pk__in=ids).delete()
        Deletion.objects.bulk_create(Deletion(project_id=pk, revision=revision) for pk in ids)
        copies.relist(designs, revision)


def _stored_among(refs: Sequence[str]) -> set[str]:
    return set(Project.objects.filter(ref__in=refs).values_list("ref", flat=True))


PROJECTS = RecordKind(
    "projects",
    {
        "id": FieldSpec(fields.identifier, required=True),
        "access": FieldSpec(fields.choice(Project.Access.values), required=True),
        "name": FieldSpec(fields.line(MAX_NAME), empty=""),
        "description": FieldSpec(fields.description(MAX_DESCRIPTION), empty=""),
        "author": FieldSpec(fields.identifier, empty=""),
        "tags": FieldSpec(fields.names(MAX_TAGS), "list"),
        "stars": FieldSpec(fields.count, "count", empty=0),
        "views": FieldSpec(fields.count, "count", empty=0),
        "url": FieldSpec(fields.web_address, empty=""),
        "forked_from": FieldSpec(fields.identifier, empty=""),
        "circuit": FieldSpec(checked_circuit, "json"),
    },
    save_projects,
    stored_among=_stored_among,
    update=partial(save_projects, create=False),
)
# What an unsaved project is judged by. It is checked, and never stored.
DRAFTS = replace(
    PROJECTS,
    fields={name: PROJECTS.fields[name] for name in ("name", "description", "tags", "circuit")},
    always=(),
    stored_among=None,
)


def project_summary(project: Project) -> Record:
    """The project as a search gives it: its record without the circuit."""
    return {"id": project.ref} | {name: getattr(project, name) for name in PROJECTS.fields if name in _COLUMNS}


def project_record(project: Project) -> Record:
    circuit = getattr(project, "circuit", None)
    return project_summary(project) | {"circuit": orjson.loads(circuit.source) if circuit else None}
