"""Validating and storing records from a file, the API, a form or the admin."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from core.db.retries import atomically
from core.records.fields import Invalid, Rule, quoted

BATCH_SIZE = 1_000
# As a field's `empty`: an empty value is taken as left out, so the stored one stays.
KEEP = object()

Record = dict[str, Any]
Positioned = tuple[int, Record]  # with its line in a file, or its index in a batch
Shape = Literal["text", "list", "number", "count", "time", "flag", "json"]


class FieldSpec(NamedTuple):
    rule: Rule
    shape: Shape = "text"  # tells file readers and the API's schema what the rule expects
    required: bool = False  # on a new record; such a field is never empty
    empty: Any = None  # what an empty value stands for; lists are always []
    lenient: bool = False  # a value that breaks the rule is left empty, with a warning


class RecordError(NamedTuple):
    position: int  # a line in a file, or an index in a batch
    field: str
    cause: str


@dataclass
class SaveCounts:
    created: int = 0
    updated: int = 0
    unchanged: int = 0
    dropped: int = 0  # profiles and events that are not stored, for their users' sake
    opted_out: int = 0  # of those, the views and searches of users with personalisation off
    erased_authors: int = 0  # projects that are stored without their author

    def add(self, other: "SaveCounts") -> None:
        for name, value in vars(other).items():
            setattr(self, name, getattr(self, name) + value)


@dataclass(frozen=True)
class RecordKind:
    name: str
    fields: Mapping[str, FieldSpec]
    # Stores up to BATCH_SIZE valid records, in the caller's transaction. Idempotent.
    save: Callable[[Sequence[Record]], SaveCounts]
    # The fields that every record needs, stored or new.
    always: tuple[str, ...] = ("id",)
    # Which of these ids are stored, for kinds with fields that only a new record needs.
    stored_among: Callable[[Sequence[str]], set[str]] | None = None
    # Errors that take several fields or the database to see, by the records' indexes.
    conflicts: Callable[[Sequence[Record]], Iterable[RecordError]] = lambda records: ()
    # As `save`, but skips ids that are not stored. For kinds whose deleted ids can return.
    update: Callable[[Sequence[Record]], SaveCounts] | None = None

    # Fills some of a clean record's fields from its others.
    derive: Callable[[Record], Record] | None = None

    def for_edits(self) -> "RecordKind":
        """The kind for changes to stored records, which must not undo a deletion."""
        return replace(self, save=self.update or self.save, stored_among=None)


@dataclass(frozen=True)
class Feed:
    """What `ingest --full` needs of a kind. The writes take up to a batch of ids."""

    listed: Callable[[], set[str]]  # the ids that earlier files brought, if still shown
    brought: Callable[[Collection[str]], None]  # notes that any file brought these
    restore: Callable[[Collection[str]], int]  # shows again those that were withdrawn
    withdraw: Callable[[Collection[str]], int]  # closes or unlists these


class Written(NamedTuple):
    counts: SaveCounts
    errors: list[RecordError]  # of the records that were skipped
    warnings: list[RecordError]  # of the values that were left empty


class InvalidRecords(Exception):
    def __init__(self, errors: list[RecordError]) -> None:
        super().__init__("; ".join(f"{e.field} {e.cause}" for e in errors[:10]))
        self.errors = errors


class RecordValidator:
    """Validates one file or request, a batch at a time, and gathers its errors and warnings."""

    def __init__(self, kind: RecordKind) -> None:
        self.kind = kind
        self.errors: list[RecordError] = []
        self.warnings: list[RecordError] = []
        self._partly_valid: list[Positioned] = []  # checked for conflicts too, to tell all faults at once
        self._valid_ids: set[str] = set()
        self._names: tuple[str, ...] | None = None
        self._specs: list[tuple[Any, ...]] = []

    def validate(self, batch: Iterable[tuple[int, Any]]) -> list[Record]:
        """The clean form of each valid (position, record). Absent fields stay out."""
        start = len(self.errors)
        cleaned = [(position, record) for position, raw in batch if (record := self._clean(position, raw)) is not None]
        if self._partly_valid:
            self._drop_conflicts(self._partly_valid)
            self._partly_valid = []
        records = self._drop_incomplete(self._drop_conflicts(cleaned))
        self.errors[start:] = sorted(self.errors[start:])
        return records

    def _add_error(self, position: int, field: str, cause: str) -> None:
        self.errors.append(RecordError(position, field, cause))

    def _clean(self, position: int, raw: Any) -> Record | None:
        if not isinstance(raw, (dict, Mapping)):  # `dict` alone is quick to test
            self._add_error(position, "record", f"must be an object, not {quoted(raw)}")
            return None
        record: Record = {}
        errors_before = len(self.errors)
        for name, rule, shape, required, empty, lenient in self._specs_for(tuple(raw)):
            value = raw.get(name)
            if value is not None and not (isinstance(value, str) and not value.strip()):
                try:
                    if type(value) is Invalid:  # a file's reader has found the fault
                        raise value
                    record[name] = rule(value)
                    continue
                except Invalid as cause:
                    faults = self.warnings if lenient else self.errors
                    faults.append(RecordError(position, name, str(cause)))
            elif required:
                self._add_error(position, name, "is required")
            if empty is not KEEP:
                record[name] = [] if shape == "list" else empty
        if len(self.errors) > errors_before:
            if self.kind.stored_among and record.get("id"):
                self._partly_valid.append((position, record))
            return None
        return self.kind.derive(record) if self.kind.derive else record

    def _specs_for(self, names: tuple[str, ...]) -> list[tuple[Any, ...]]:
        """The fields to check. Cached, since a file's records mostly give the same."""
        if names != self._names:
            wanted = {*names, *self.kind.always}
            specs = self.kind.fields.items()
            self._specs = [(name, *spec) for name, spec in specs if name in wanted]
            self._names = names
        return self._specs

    def _drop_conflicts(self, cleaned: list[Positioned]) -> list[Positioned]:
        in_conflict = set()
        records = [record for _, record in cleaned]
        for index, field, cause in self.kind.conflicts(records):
            self._add_error(cleaned[index][0], field, cause)
            in_conflict.add(index)
        return [pair for index, pair in enumerate(cleaned) if index not in in_conflict]

    def _drop_incomplete(self, cleaned: list[Positioned]) -> list[Record]:
        """Only a record that is stored, or came earlier, may lack required fields."""
        if self.kind.stored_among is None:
            return [record for _, record in cleaned]
        required = {name for name, spec in self.kind.fields.items() if spec.required}
        partial_ids = [record["id"] for _, record in cleaned if required - record.keys()]
        self._valid_ids |= self.kind.stored_among(partial_ids)
        complete = []
        for position, record in cleaned:
            missing = required - record.keys()
            if missing and record["id"] not in self._valid_ids:
                for name in missing:
                    self._add_error(position, name, "is required on a new record")
            else:
                self._valid_ids.add(record["id"])
                complete.append(record)
        return complete


def merged_by_id(records: Iterable[Record]) -> dict[str, Record]:
    """One record for each id, as if they had been saved in turn."""
    merged: dict[str, Record] = {}
    for record in records:
        merged.setdefault(record["id"], {}).update(record)
    return merged


def write(kind: RecordKind, raws: Iterable[Any], *, skip_invalid: bool = False) -> Written:
    """Validates and stores one batch, or raises `InvalidRecords` and stores nothing."""
    validator = RecordValidator(kind)
    records = validator.validate(enumerate(raws))
    if validator.errors and not skip_invalid:
        raise InvalidRecords(validator.errors)
    counts = atomically(lambda: kind.save(records))
    return Written(counts, validator.errors, validator.warnings)
