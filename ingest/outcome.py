"""What a load did, or would have done, in words."""

from dataclasses import dataclass, field
from typing import NamedTuple

from core.records.batch import SaveCounts
from ingest.columns import listed

MOST_SHOWN = 1_000


class Fault(NamedTuple):
    file: str
    place: str  # such as "line 7"
    field: str
    cause: str

    def __str__(self) -> str:
        return f"{self.file}, {self.place}: {self.field} {self.cause}"


@dataclass
class Outcome:
    kind: str
    valid: int = 0
    invalid: int = 0
    repeats: int = 0  # records that a later one with the same id overrode
    tally: SaveCounts | None = None  # None until something may be stored
    withdrawn: int = 0
    restored: int = 0
    ignored_columns: dict[str, None] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def summary(self) -> list[str]:
        lines = [self._stored(self.tally) if self.tally else self._checked()]
        if self.kind == "profiles" and self.tally and self.tally.dropped:
            lines.append("If an erased user has asked to return, load their profile with --readmit.")
        if self.ignored_columns:
            lines.append(f"Ignored columns: {listed(self.ignored_columns)}.")
        return lines + self.notes

    def _stored(self, tally: SaveCounts) -> str:
        gone, back = self._feed_words()
        always = {"created": tally.created, "updated": tally.updated, "unchanged": tally.unchanged}
        sometimes = {
            "repeated": self.repeats,
            "dropped because their users were erased": tally.dropped - tally.opted_out,
            "dropped because their users turned personalisation off": tally.opted_out,
            "kept without their erased authors": tally.erased_authors,
            "skipped as invalid": self.invalid,
            gone: self.withdrawn,
            back: self.restored,
        }
        counts = always | {words: count for words, count in sometimes.items() if count}
        return f"{self.kind.capitalize()}: {', '.join(f'{count:,} {words}' for words, count in counts.items())}."

    def _checked(self) -> str:
        invalid = f", {self.invalid:,} invalid" if self.invalid else ""
        withdrawn = f", {self.withdrawn:,} would be {self._feed_words()[0]}" if self.withdrawn else ""
        return f"{self.kind.capitalize()}: {self.valid:,} valid{invalid}{withdrawn}. This dry run stored nothing."

    def _feed_words(self) -> tuple[str, str]:
        return ("unlisted", "listed again") if self.kind == "projects" else ("closed", "reopened")
