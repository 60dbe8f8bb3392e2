"""What a load did, or would have done, in words."""

from dataclasses import dataclass, field

from core.records.batch import SaveCounts
from ingest.columns import listed


@dataclass
class Summary:
    kind: str
    valid: int = 0
    invalid: int = 0
    repeats: int = 0  # records that a later one with the same id overrode
    counts: SaveCounts | None = None  # None until something may be stored
    withdrawn: int = 0
    restored: int = 0
    ignored_columns: dict[str, None] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        lines = [self._stored(self.counts) if self.counts else self._checked()]
        if self.kind == "profiles" and self.counts and self.counts.dropped:
            lines.append("If an erased user has asked to return, load their profile with --readmit.")
        if self.ignored_columns:
            lines.append(f"Ignored columns: {listed(self.ignored_columns)}.")
        return lines + self.notes

    def _stored(self, counts: SaveCounts) -> str:
        withdrawn, restored = self._feed_words()
        always = {"created": counts.created, "updated": counts.updated, "unchanged": counts.unchanged}
        sometimes = {
            "repeated": self.repeats,
            "dropped because their users were erased": counts.dropped - counts.opted_out,
            "dropped because their users turned personalisation off": counts.opted_out,
            "kept without their erased authors": counts.erased_authors,
            "skipped as invalid": self.invalid,
            withdrawn: self.withdrawn,
            restored: self.restored,
        }
        shown = always | {words: count for words, count in sometimes.items() if count}
        parts = ", ".join(f"{count:,} {words}" for words, count in shown.items())
        return f"{self.kind.capitalize()}: {parts}."

    def _checked(self) -> str:
        invalid = f", {self.invalid:,} invalid" if self.invalid else ""
        withdrawn = f", {self.withdrawn:,} would be {self._feed_words()[0]}" if self.withdrawn else ""
        return f"{self.kind.capitalize()}: {self.valid:,} valid{invalid}{withdrawn}. This dry run stored nothing."

    def _feed_words(self) -> tuple[str, str]:
        return ("unlisted", "listed again") if self.kind == "projects" else ("closed", "reopened")
