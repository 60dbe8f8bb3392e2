"""What a load did, or would have done, in words."""

from dataclasses import dataclass, field

from core.records.batch import SaveCounts
from ingest.columns import listed
from ingest.errors import RowError


@dataclass
class Summary:
    kind: str
    valid: int = 0
    invalid: int = 0
    repeats: int = 0  # records that a later one with the same id overrode
    counts: SaveCounts | None = None  # None until something may be stored
    withdrawn: int = 0
    restored: int = 0
    spared: int = 0  # records that a full feed lacks, but that stay since it seems incomplete
    changes: dict[str, list[tuple[str, str]]] = field(default_factory=dict)  # see `JobFeed.changes`
    ignored_columns: dict[str, None] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    warnings: dict[str, tuple[int, RowError]] = field(default_factory=dict)  # by field: a count, and the first

    def add_warning(self, warning: RowError) -> None:
        count, first = self.warnings.get(warning.field, (0, warning))
        self.warnings[warning.field] = count + 1, first

    @property
    def changed(self) -> bool:
        counts = self.counts
        return bool(counts and (counts.created or counts.updated or self.withdrawn or self.restored))

    def lines(self) -> list[str]:
        gone, back = ("unlisted", "listed again") if self.kind == "projects" else ("closed", "reopened")
        if counts := self.counts:
            always = {"created": counts.created, "updated": counts.updated, "unchanged": counts.unchanged}
            sometimes = self._skipped(counts) | {gone: self.withdrawn, back: self.restored}
        else:
            always = {"valid": self.valid}
            sometimes = {"invalid": self.invalid, f"would be {gone}": self.withdrawn}
        shown = always | {words: count for words, count in sometimes.items() if count}
        parts = ", ".join(f"{count:,} {words}" for words, count in shown.items())
        ending = "" if counts else " This dry run stored nothing."
        lines = [f"{self.kind.capitalize()}: {parts}.{ending}"]
        if self.kind == "profiles" and counts and counts.dropped:
            lines.append("If an erased user has asked to return, load their profile with --readmit.")
        if self.ignored_columns:
            lines.append(f"Ignored columns: {listed(self.ignored_columns)}.")
        for name, (count, first) in self.warnings.items():
            lines.append(f"Left {name} empty in {count:,} of the records, first in {first}.")
        return lines + self.notes

    def _skipped(self, counts: SaveCounts) -> dict[str, int]:
        return {
            "repeated": self.repeats,
            "dropped because their users were erased": counts.dropped - counts.opted_out,
            "dropped because their users turned personalisation off": counts.opted_out,
            "kept without their erased authors": counts.erased_authors,
            "skipped as invalid": self.invalid,
        }
