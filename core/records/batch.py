"""How records are checked and stored, whether they come from a file, the API, a form or the admin."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from core.db.retries import atomically
from core.records.fields import Invalid, Rule, shown

BATCH_SIZE = 1_000
# As a field's `empty`: an empty value is taken as left out, so the stored one stays.
KEEP = object()

Record = dict[str, Any]
Shape = Literal["text", "list", "number", "count", "time", "flag", "json"]


class Field(NamedTuple):
    rule: Rule
    shape: Shape = "text"  # tells file readers and the API's schema what the rule expects
    required: bool = False  # on a new record; such a field is never empty
    empty: Any = None  # what an empty value stands for; lists are always []


class Problem(NamedTuple):
    position: int  # a line in a file, or an index in a batch
    field: str
    cause: str


@dataclass
class Tally:
    created: int = 0
    updated: int = 0
    unchanged: int = 0
    dropped: int = 0  # profiles and events that are not stored, for their users' sake
    opted_out: int = 0  # of those, the views and searches of users with personalisation off
    erased_authors: int = 0  # projects that are stored without their author

    def add(self, other: "Tally") -> None:
        for name, value in vars(other).items():
            setattr(self, name, getattr(self, name) + value)


def _no_conflicts(records: Sequence[Record]) -> Iterable[Problem]:
    return ()


@dataclass(frozen=True)
class RecordKind:
    name: str
    fields: Mapping[str, Field]
    # Stores up to BATCH_SIZE checked records, inside the caller's transaction. Running it again changes nothing.
    save: Callable[[Sequence[Record]], Tally]
    # The fields that every record needs, stored or new.
    always: tuple[str, ...] = ("id",)
    # Which of these ids are stored already, for kinds with fields that only a new record needs.
    stored_among: Callable[[Sequence[str]], set[str]] | None = None
    # Problems that take several fields or the database to see, by index among the records given.
    conflicts: Callable[[Sequence[Record]], Iterable[Problem]] = _no_conflicts


class Refused(Exception):
    def __init__(self, problems: list[Problem]) -> None:
        super().__init__("; ".join(f"{problem.field} {problem.cause}" for problem in problems[:10]))
        self.problems = problems


@dataclass
class Checker:
    """Checks one file or request, a batch at a time, and gathers its problems."""

    kind: RecordKind
    problems: list[Problem] = field(default_factory=list)
    _introduced: set[str] = field(default_factory=set)
    _given: tuple[str, ...] | None = None
    _rules: list[tuple[Any, ...]] = field(default_factory=list)

    def valid(self, batch: Iterable[tuple[int, Any]]) -> list[Record]:
        """The clean form of each valid (position, record) pair. A field that was left out stays out."""
        first_problem = len(self.problems)
        cleaned = [(at, record) for at, raw in batch if (record := self._cleaned(at, raw)) is not None]
        conflicts = list(self.kind.conflicts([record for _, record in cleaned]))
        self.problems += [problem._replace(position=cleaned[problem.position][0]) for problem in conflicts]
        in_conflict = {problem.position for problem in conflicts}
        complete = list(self._complete([pair for index, pair in enumerate(cleaned) if index not in in_conflict]))
        self.problems[first_problem:] = sorted(self.problems[first_problem:])
        return complete

    def _cleaned(self, position: int, raw: Any) -> Record | None:
        if not isinstance(raw, dict) and not isinstance(raw, Mapping):  # the first test is the quick one
            self.problems.append(Problem(position, "record", f"must be an object, not {shown(raw)}"))
            return None
        record: Record = {}
        before = len(self.problems)
        for name, rule, shape, required, empty in self._rules_for(tuple(raw)):
            value = raw.get(name)
            if value is not None and not (isinstance(value, str) and not value.strip()):
                try:
                    record[name] = rule(value)
                except Invalid as cause:
                    self.problems.append(Problem(position, name, str(cause)))
            elif required:
                self.problems.append(Problem(position, name, "is required"))
            elif empty is not KEEP:
                record[name] = [] if shape == "list" else empty
        return record if len(self.problems) == before else None

    def _rules_for(self, given: tuple[str, ...]) -> list[tuple[Any, ...]]:
        """The names and rules of the fields to check. A file's records mostly give the same ones."""
        if given != self._given:
            wanted = {*given, *self.kind.always}
            self._given = given
            self._rules = [(name, *rule) for name, rule in self.kind.fields.items() if name in wanted]
        return self._rules

    def _complete(self, cleaned: list[tuple[int, Record]]) -> Iterator[Record]:
        if self.kind.stored_among is None:
            yield from (record for _, record in cleaned)
            return
        needed = {name for name, rule in self.kind.fields.items() if rule.required}
        stored = self.kind.stored_among([record["id"] for _, record in cleaned if not needed <= record.keys()])
        for position, record in cleaned:
            missing = needed - record.keys()
            if missing and record["id"] not in stored and record["id"] not in self._introduced:
                self.problems += [Problem(position, name, "is required on a new record") for name in missing]
            else:
                self._introduced.add(record["id"])
                yield record


def merged_by_id(records: Iterable[Record]) -> dict[str, Record]:
    """One record for each id, as if they had been saved in turn."""
    merged: dict[str, Record] = {}
    for record in records:
        merged.setdefault(record["id"], {}).update(record)
    return merged


def write(kind: RecordKind, raws: Iterable[Any], *, skip_invalid: bool = False) -> tuple[Tally, list[Problem]]:
    """Checks and stores one batch. Raises `Refused`, with nothing stored, unless the invalid may be skipped."""
    checker = Checker(kind)
    records = checker.valid(enumerate(raws))
    if checker.problems and not skip_invalid:
        raise Refused(checker.problems)
    return atomically(lambda: kind.save(records)), checker.problems
